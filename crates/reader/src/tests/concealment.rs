//! What a page hides, and what only looks as if it might.

use Concealment::*;
use image::GrayImage;

use super::{build::*, *};

const AREA: &str = "45 695 200 16 re";
const PICTURE: &str = "q 200 0 0 16 45 695 cm /I Do Q";

/// A page with an account between these operators, and a plain picture of this shade to hand.
fn page(before: &str, after: &str, shade: u8) -> Pdf {
    let content = format!(
        "{} q {before} {} Q {after}",
        text(50, 750, "An invoice with plenty of ordinary text"),
        text(50, 700, OLD)
    );
    Pdf::new(&content).picture(&GrayImage::from_pixel(2, 2, [shade].into()))
}

#[test]
fn each_way_of_hiding_is_named() {
    for (before, after, why) in [
        ("1 g", "", Camouflaged),
        ("0 0 0 0 k", "", Camouflaged),
        ("0.97 g", "", Camouflaged),
        (&format!("0 0 0.5 rg {AREA} f"), "", Camouflaged),
        (&format!("{PICTURE} 1 g"), "", Camouflaged),
        ("0.1 0 0 0.1 0 0 cm", "", Tiny),
        ("2 Tz", "", Tiny),
        ("3 Tr", "", Unpainted),
        (&format!("{PICTURE} 3 Tr"), "", Unpainted),
        ("/Clear gs", "", Unpainted),
        ("0 0 5 5 re W n", "", Clipped),
        ("1 0 0 1 900 0 cm", "", OffPage),
        ("", &format!("1 g {AREA} f"), Covered),
        ("", "1 g 40 690 m 300 690 l 280 720 l 30 715 l f", Covered),
        ("", "1 G 14 w 45 703 m 250 703 l S", Covered),
        ("", PICTURE, Covered),
    ] {
        assert_eq!(
            hidden(&read(page(before, after, 255).bytes())),
            [(OLD, why)],
            "{before} | {after}"
        );
    }
}

#[test]
fn honest_design_hides_nothing() {
    for (before, after) in [
        (format!("0 0 0.5 rg {AREA} f 1 g"), String::new()),
        (format!("{PICTURE} 1 g"), String::new()),
        ("0.7 g".into(), String::new()),
        (String::new(), format!("/Half gs 1 1 0 rg {AREA} f")),
        (String::new(), format!("/Marker gs 1 1 0 rg {AREA} f")),
        (String::new(), format!("/Half gs {PICTURE}")),
        (String::new(), format!("1 0 0 RG 2 w {AREA} S")),
        (String::new(), format!("40 690 210 26 re {AREA} f*")),
        (String::new(), "45 702 200 2 re f".into()),
        (String::new(), format!("0 0 5 5 re W n 1 g {AREA} f")),
    ] {
        let message = read(page(&before, &after, 20).bytes());
        assert!(
            hidden(&message).is_empty() && shown(&message).contains(&OLD),
            "{before} | {after}"
        );
    }
}

#[test]
fn an_annotation_can_be_a_patch() {
    let appearance = stream(
        "/Subtype/Form/BBox[0 0 200 16]",
        format!("1 g 0 0 200 16 re f 0 g {}", text(5, 5, NEW)).as_bytes(),
    );
    for look in ["/Subtype/Square/IC[1 1 1]", "/Subtype/Stamp/AP<</N 10 0 R>>"] {
        let pdf = page("", "", 0)
            .annotations(&format!("<</Rect[45 695 245 711]{look}>>"))
            .object(10, appearance.clone());
        assert_eq!(hidden(&read(pdf.bytes())), [(OLD, Covered)], "{look}");
    }
}

#[test]
fn a_patch_over_some_digits_gives_both_whole_numbers() {
    let patch = format!("1 g 126.5 695 60 16 re f 0 g {}", text(127, 700, "9999 9999 99"));
    let message = read(page("", &patch, 0).bytes());
    assert_eq!(hidden(&message), [(OLD, Covered)]);
    assert_eq!(shown(&message)[1..], ["DE89 3704 0044 9999 9999 99"]);
}

#[test]
fn a_layer_that_is_switched_off_is_read() {
    let content = format!("{} /OC /L BDC {} EMC", text(50, 700, NEW), text(50, 700, OLD));
    let pdf = Pdf {
        catalog: "/OCProperties<</OCGs[10 0 R]/D<</OFF[10 0 R]>>>>".into(),
        resources: "/Properties<</L 10 0 R>>".into(),
        ..Pdf::new(&content)
    };
    let message = read(pdf.object(10, "<</Type/OCG/Name(Old)>>").bytes());
    assert_eq!((shown(&message), hidden(&message)), (vec![NEW], vec![(OLD, LayerOff)]));
}

#[test]
fn a_scanners_layer_is_a_channel_whether_over_or_under_the_picture() {
    let (scan, layer) = ("q 300 0 0 60 0 0 cm /I Do Q ", text(20, 30, OLD));
    let picture = picture_of(&text(20, 30, NEW), 300, 60);
    for content in [format!("{scan} 3 Tr {layer}"), format!("{layer} {scan}")] {
        let message = read(
            Pdf { page: "/CropBox[0 0 300 60]".into(), ..Pdf::new(&content).picture(&picture) }
                .bytes(),
        );
        assert_eq!((on(&message, Channel::TextLayer), hidden(&message)), (vec![OLD], vec![]));
        // The layer may lie, so it does not stand in for the picture.
        assert_gap(&message, "install tesseract");
    }
}
