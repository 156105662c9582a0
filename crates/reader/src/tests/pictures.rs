//! QR codes, OCR, and pictures that need neither.

use image::{DynamicImage, GrayImage, ImageFormat, imageops::FilterType};

use super::{build::*, *};

const PAYLOAD: &str = "BCD\n002\n1\nSCT\n\nBrindle Tools Ltd\nDE89370400440532013000\nEUR120.00";

fn with_ocr(bytes: impl AsRef<[u8]>) -> Message {
    crate::read(bytes.as_ref(), &Options { ocr: true })
}

/// OCR is unsure of the spaces in a number.
#[track_caller]
fn assert_reads(message: &Message, account: &str, hidden: Option<Concealment>) {
    let holds = |span: &Span| span.text.replace(' ', "").contains(&account.replace(' ', ""));
    let found = message
        .spans()
        .any(|span| span.channel == Channel::Ocr && span.hidden == hidden && holds(span));
    assert!(found, "{:?} {:?}", on(message, Channel::Ocr), gaps(message));
}

fn shrunk(picture: GrayImage, side: u32) -> GrayImage {
    DynamicImage::from(picture).resize(side, side, FilterType::Triangle).into_luma8()
}

fn strip(before: &str) -> GrayImage {
    shrunk(picture_of(&format!("{before} {}", text(10, 10, &format!("IBAN {OLD}"))), 200, 28), 600)
}

fn on_a_text_page(picture: &GrayImage, placement: &str) -> Vec<u8> {
    Pdf::new(&format!("{} q {placement} cm /I Do Q", text(50, 750, "Invoice")))
        .picture(picture)
        .bytes()
}

/// A short letter, drawn under this transform.
fn letter(transform: &str) -> String {
    let lines = [
        "Brindle Tools Limited thanks you for this order.",
        "Please settle the total within thirty days at",
        "the bank that is shown in the line below this.",
        OLD,
    ];
    format!(
        "{transform} cm {}",
        lines.iter().zip(0..).map(|(line, row)| text(40, 160 - 20 * row, line)).collect::<String>()
    )
}

#[test]
fn qr_codes_are_read_however_they_are_drawn() {
    let code = qr(PAYLOAD);
    let modules = |draw: fn(u32, u32) -> String| {
        let dark = code.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] == 0);
        let scale = 100.0 / f64::from(code.width());
        let modules: String = dark.map(|(x, y, _)| draw(x, y)).collect();
        Pdf::new(&format!("{} {scale} 0 0 -{scale} 300 200 cm {modules}", text(50, 750, "Invoice")))
            .bytes()
    };
    for file in [
        on_a_text_page(&code, "100 0 0 100 300 100"),
        on_a_text_page(&code, "100 0 0 -100 300 200"),
        modules(|x, y| format!("{x} {y} 1 1 re f ")),
        modules(|x, y| format!("{x} {y}.5 m {} {y}.5 l S ", x + 1)),
    ] {
        let message = read(file);
        let bounds = place(&message, PAYLOAD).bounds;
        let points =
            [bounds.left * 600.0, bounds.top * 800.0, bounds.right * 600.0, bounds.bottom * 800.0];
        assert!(
            points
                .iter()
                .zip([300.0, 600.0, 400.0, 700.0])
                .all(|(got, want)| (got - want).abs() < 4.0),
            "{points:?}"
        );
        assert_eq!((on(&message, Channel::Qr), gaps(&message)), (vec![PAYLOAD], vec![]));
    }
    assert_eq!(
        on(&read(mail_with("pay.png", encoded(&code, ImageFormat::Png))), Channel::Qr),
        [PAYLOAD]
    );
}

#[test]
fn a_code_among_wide_margins_is_placed_where_it_is() {
    let code = qr(PAYLOAD);
    let side = 5 * code.width();
    let mut sheet = GrayImage::from_pixel(1000, 800, [255].into());
    let code = image::imageops::resize(&code, side, side, FilterType::Nearest);
    image::imageops::replace(&mut sheet, &code, 603, 101);
    let message = read(mail_with("pay.png", encoded(&sheet, ImageFormat::Png)));
    let found = place(&message, PAYLOAD).bounds;
    let centre =
        [found.left.midpoint(found.right) * 1000.0, found.top.midpoint(found.bottom) * 800.0];
    let drawn = [603.0, 101.0].map(|corner| corner + side as f32 / 2.0);
    assert!(
        centre.iter().zip(drawn).all(|(found, drawn)| (found - drawn).abs() < 5.0),
        "{centre:?}"
    );
}

#[test]
fn without_ocr_a_page_of_outlines_is_a_gap_and_its_code_is_still_read() {
    let letter = |x: u32| format!("{x} 700 m {} 707 l {} 700 l f ", x + 2, x + 5);
    let outlines: String = (0..30).map(|nth| letter(50 + 6 * nth)).collect();
    let code = qr(PAYLOAD);
    let dark = code.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] == 0);
    let modules: String = dark.map(|(x, y, _)| format!("{x} {y} 1 1 re f ")).collect();
    let message = read(Pdf::new(&format!("{outlines} 3 0 0 -3 300 200 cm {modules}")).bytes());
    assert_gap(&message, "install tesseract");
    assert_eq!(on(&message, Channel::Qr), [PAYLOAD]);
}

#[test]
fn without_ocr_a_strip_of_text_is_a_gap_and_a_logo_is_not() {
    let logo = format!(
        "5 5 50 50 re f BT /B 26 Tf 62 28 Td (BRINDLE) Tj ET {}",
        text(62, 10, "Fine tools since 1924")
    );
    let signature = text(5, 45, "Jo Brindle")
        + &text(5, 30, "Credit control, Brindle Tools")
        + &text(5, 15, "Tel. 0117 496 0123");
    for artwork in [logo, signature].map(|content| shrunk(picture_of(&content, 200, 60), 400)) {
        assert!(gaps(&read(on_a_text_page(&artwork, "200 0 0 60 50 600"))).is_empty());
        assert!(
            read(mail_with("image001.png", encoded(&artwork, ImageFormat::Png)))
                .documents
                .is_empty()
        );
    }
    for strip in [strip(""), strip("0 0 200 28 re f 1 g")] {
        assert_gap(&read(on_a_text_page(&strip, "200 0 0 28 50 600")), "install tesseract");
        assert_gap(
            &read(mail_with("image001.png", encoded(&strip, ImageFormat::Png))),
            "install tesseract",
        );
    }
}

#[test]
fn a_picture_past_the_limit_is_not_decoded() {
    let mut bitmap = encoded(&GrayImage::new(1, 1), ImageFormat::Bmp);
    bitmap[18..26].copy_from_slice([20_000_u32; 2].map(u32::to_le_bytes).as_flattened());
    assert_gap(&read(bitmap), "120 million pixels");
}

/// An uncompressed TIFF of square pages.
fn tiff(pages: &[GrayImage]) -> Vec<u8> {
    let mut file = b"II*\0".to_vec();
    for page in pages {
        let start = file.len() as u32 + 4;
        file.extend((start + page.len() as u32).to_le_bytes().iter().chain(page.iter()));
        let tags = [
            (256, page.width()),
            (257, page.height()),
            (258, 8),
            (262, 1),
            (273, start),
            (278, page.height()),
            (279, page.len() as u32),
        ];
        file.extend((tags.len() as u16).to_le_bytes());
        file.extend(
            tags.iter()
                .flat_map(|&(tag, value)| [tag | 4 << 16, 1, value])
                .flat_map(u32::to_le_bytes),
        );
    }
    [file, vec![0; 4]].concat()
}

#[test]
fn every_page_of_a_tiff_is_read() {
    let file = tiff(&[qr("first"), qr(PAYLOAD)]);
    assert_eq!(place(&read(&file), PAYLOAD).page, 2);
    assert_eq!(rendered(&file, 2), qr(PAYLOAD));
}

#[test]
fn a_photo_is_shown_the_way_up_that_its_exif_data_says() {
    let jpeg = encoded(&GrayImage::new(40, 20), ImageFormat::Jpeg);
    let exif =
        b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    assert_eq!(rendered(&[&jpeg[..2], exif, &jpeg[2..]].concat(), 1).dimensions(), (20, 40));
}

#[test]
#[ignore = "needs tesseract"]
fn a_scan_is_righted_before_it_is_read() {
    for transform in [
        "1 0 0 1 0 0",
        "0 1 -1 0 300 0",
        "-1 0 0 -1 300 300",
        "0 -1 1 0 0 300",
        "0.999 0.04 -0.04 0.999 0 0",
    ] {
        let picture = shrunk(picture_of(&letter(transform), 300, 300), 900);
        let message = with_ocr(encoded(&picture, ImageFormat::Png));
        assert_reads(&message, OLD, None);
        let Place::Page(last) = &message.spans().last().unwrap().place else {
            panic!("not on a page")
        };
        assert!(
            last.bounds.bottom - last.bounds.top < 0.04 && (last.bounds.bottom - 0.66).abs() < 0.04,
            "{transform}: {last:?}"
        );
    }
}

#[test]
#[ignore = "needs tesseract"]
fn a_line_of_large_type_on_a_scan_is_read() {
    let small: String = (0..24)
        .map(|row| {
            text(40, 400 - 14 * row, "Please settle the total within thirty days at our bank.")
        })
        .collect();
    for size in [20, 26, 32] {
        let large = text(40, 440, OLD).replace("/F 10", &format!("/F {size}"));
        let page = picture_of(&(large + &small), 600, 500);
        assert_reads(&with_ocr(encoded(&page, ImageFormat::Png)), OLD, None);
    }
}

#[test]
#[ignore = "needs tesseract"]
fn a_short_total_in_a_heavy_box_is_read() {
    let small: String = (0..20)
        .map(|row| text(40, 460 - 14 * row, "Please settle within thirty days at our bank."))
        .collect();
    let large = (text(46, 110, "TOTAL") + &text(470, 110, "$94.50")).replace("/F 10", "/F 26");
    let page = picture_of(&format!("{small}{large} 3 w 40 96 514 46 re S"), 600, 500);
    let read = with_ocr(encoded(&page, ImageFormat::Png));
    let lines: Vec<_> = read.spans().map(|span| &span.text).collect();
    for word in ["TOTAL", "$94.50"] {
        assert!(lines.iter().any(|line| line.contains(word)), "{word} in {lines:?}");
    }
}

#[test]
#[ignore = "needs tesseract"]
fn a_pasted_strip_is_read() {
    assert_reads(&with_ocr(on_a_text_page(&strip(""), "200 0 0 28 50 600")), OLD, None);
    assert_reads(&with_ocr(on_a_text_page(&strip(""), "0 200 -28 0 50 300")), OLD, None);
    assert_reads(
        &with_ocr(mail_with(
            "image001.png",
            encoded(&strip("0 0 200 28 re f 1 g"), ImageFormat::Png),
        )),
        OLD,
        None,
    );
}

#[test]
#[ignore = "needs tesseract"]
fn a_patch_on_a_scan_shows_what_it_covers() {
    let content =
        format!("q 300 0 0 300 0 0 cm /I Do Q 1 g 35 95 200 16 re f 0 g {}", text(40, 100, NEW));
    let message =
        with_ocr(Pdf::new(&content).picture(&picture_of(&letter("1 0 0 1 0 0"), 300, 300)).bytes());
    assert_reads(&message, OLD, Some(Concealment::Covered));
    assert_eq!(on(&message, Channel::Page), [NEW]);
}

#[test]
fn a_picture_stretched_without_end_costs_nothing() {
    let placement = "999999999 0 0 0.000001 0 0 cm 999999 0 0 1 0 0";
    assert_eq!(shown(&read(on_a_text_page(&qr("a"), placement)))[0], "Invoice");
}
