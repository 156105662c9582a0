//! Text, annotations, revisions and embedded files.

use base64::prelude::*;
use md5::{Digest, Md5};

use super::{build::*, *};
use crate::{RenderError, limits};

fn page(content: &str) -> Message {
    read(Pdf::new(content).bytes())
}

#[test]
fn words_form_phrases_in_reading_order_whatever_the_order_of_painting() {
    let message = page(
        &[
            text(300, 700, "120.00"),
            text(76, 700, "due"),
            text(50, 720, "Invoice 7"),
            text(50, 700, "Total"),
        ]
        .concat(),
    );
    assert_eq!(shown(&message), ["Invoice 7", "Total due", "120.00"]);
    let heading = place(&message, "Invoice 7");
    assert_eq!((heading.page, heading.size.round(), heading.bold), (1, 10.0, false));
    assert_eq!(heading.words[1].bytes, 8..9);
}

#[test]
fn boxes_are_fractions_of_the_page_as_cropped_and_turned() {
    let content = "BT /F 10 Tf 0 1 -1 0 150 200 Tm (Total) Tj ET";
    let message = read(
        Pdf { page: "/CropBox[100 100 300 500]/Rotate 90".into(), ..Pdf::new(content) }.bytes(),
    );
    let bounds = place(&message, "Total").bounds;
    let points =
        [bounds.left * 400.0, bounds.top * 200.0, bounds.right * 400.0, bounds.bottom * 200.0];
    assert_eq!(points.map(f32::round), [100.0, 42.0, 122.0, 52.0]);
}

#[test]
fn typographic_tricks_read_as_plain_words() {
    for (content, expected, bold) in [
        ("BT /B 10 Tf 50 700 Td (Total) Tj ET".into(), "Total", true),
        (text(50, 700, "Total") + "1 0 0 1 0.3 0 cm " + &text(50, 700, "Total"), "Total", true),
        (format!("3 Tc {}", text(50, 700, "TAX INVOICE")), "TAX INVOICE", false),
        (text(50, 700, "T A X  I N V O I C E"), "TAX INVOICE", false),
        (text(50, 700, "O\\001ce"), "Ofice", false),
        (text(50, 700, "INV\\2557 fill 11"), "INV-7 fill 11", false),
        ("BT /F 10 Tf 50 700 Td [(M\\250) 440 (uller)] TJ ET".into(), "Müller", false),
    ] {
        let message = page(&content);
        assert_eq!(shown(&message), [expected]);
        assert_eq!(place(&message, expected).bold, bold, "{expected}");
    }
}

#[test]
fn text_painted_over_text_stays_apart() {
    for shift in [-1, 0, 1, 28] {
        let message = page(&(text(50, 700, OLD) + &text(50 + shift, 700, NEW)));
        let mut phrases = shown(&message);
        phrases.sort_unstable();
        assert_eq!(phrases, [NEW, OLD]);
    }
}

#[test]
fn only_text_that_is_gone_comes_from_an_earlier_revision() {
    let invoice = |account| text(50, 700, "Invoice") + &text(50, 600, account);
    let original = Pdf::new(&invoice(OLD)).bytes();
    let stamped = revised(original.clone(), &(invoice(OLD) + &text(300, 300, "Received")));
    assert!(on(&read(stamped), Channel::EarlierRevision).is_empty());
    assert_eq!(
        on(&read(revised(original.clone(), &invoice(NEW))), Channel::EarlierRevision),
        [OLD]
    );

    let worn = (0..=limits::REVISIONS).fold(original, |file, _| revised(file, &invoice(OLD)));
    assert_gap(&read(worn), "50 saved revisions");
}

#[test]
fn fields_notes_and_links_are_read() {
    let annotations = format!(
        "<</Subtype/Widget/Rect[50 500 300 515]/Parent<</V({OLD})>>>> <</Subtype/Text/Rect[9 9 29 29]/Contents(Pay soon)>>\
         <</Subtype/Widget/Rect[50 400 300 415]/V({NEW})/AP<</N 10 0 R>>>>\
         <</Subtype/Link/Rect[48 697 100 710]/A<</URI(https://pay.example/7)>>>>"
    );
    let appearance = stream("/Subtype/Form/BBox[0 0 250 15]", text(2, 4, "See below").as_bytes());
    let message = read(
        Pdf::new(&text(50, 700, "Pay online"))
            .annotations(&annotations)
            .object(10, appearance)
            .bytes(),
    );
    assert_eq!(on(&message, Channel::Annotation), ["See below", OLD, "Pay soon", NEW]);
    assert_eq!(hidden(&message), [(NEW, Concealment::Unpainted)]);
    assert_eq!(links(&message), [("https://pay.example/7", Some("Pay online"))]);
}

#[test]
fn embedded_invoices_join_their_document() {
    let pdf = Pdf::new(&text(50, 700, "Invoice"));
    assert_eq!(on(&read(pdf.clone().embedding(UBL.as_bytes()).bytes()), Channel::Xml), ["7"]);
    assert_gap(&read(pdf.clone().embedding(b"<Invoice><ID>").bytes()), "XML is damaged");

    let nested = read(pdf.clone().embedding(&Pdf::new(&text(50, 700, OLD)).bytes()).bytes());
    assert_eq!((place(&nested, OLD).page, on(&nested, Channel::EarlierRevision).len()), (2, 0));

    let copy = BASE64_STANDARD.encode(pdf.bytes());
    let ubl = format!(
        "<Invoice><EmbeddedDocumentBinaryObject>\n{copy}\n</EmbeddedDocumentBinaryObject></Invoice>"
    );
    assert_eq!(shown(&read(&ubl)), ["Invoice"]);
    assert_eq!(rendered(ubl.as_bytes(), 1).height(), 1754);
}

fn rc4(key: &[u8], data: &[u8]) -> Vec<u8> {
    let mut state: Vec<u8> = (0..=255).collect();
    let mut j = 0_u8;
    for i in 0..256 {
        j = j.wrapping_add(state[i]).wrapping_add(key[i % key.len()]);
        state.swap(i, j.into());
    }
    j = 0;
    let cipher = |(byte, i): (&u8, usize)| {
        j = j.wrapping_add(state[i % 256]);
        state.swap(i % 256, j.into());
        byte ^ state[usize::from(state[i % 256].wrapping_add(state[usize::from(j)]))]
    };
    data.iter().zip(1..).map(cipher).collect()
}

/// Revision 2 of the standard security handler (ISO 32000-1, 7.6.3).
fn encrypted(user_password: &str) -> Vec<u8> {
    let padding =
        hex::decode("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A").unwrap();
    let (password, owner) = ([user_password.as_bytes(), &padding].concat(), [b'o'; 32]);
    let key = Md5::digest([&password[..32], &owner, &(-4_i32).to_le_bytes(), b"id"].concat());
    let content_key = Md5::digest([&key[..5], &[CONTENT as u8, 0, 0, 0, 0]].concat());
    let (owner, user) = (hex::encode(owner), hex::encode(rc4(&key[..5], &padding)));
    Pdf { trailer: "/Encrypt 10 0 R/ID[(id)(id)]".into(), ..Pdf::default() }
        .object(10, format!("<</Filter/Standard/V 1/R 2/P -4/O<{owner}>/U<{user}>>>"))
        .object(CONTENT, stream("", &rc4(&content_key[..10], text(50, 700, OLD).as_bytes())))
        .bytes()
}

#[test]
fn an_empty_password_opens_and_any_other_is_a_gap() {
    assert_eq!(shown(&read(encrypted(""))), [OLD]);
    assert_gap(&read(encrypted("secret")), "locked with a password");
}

#[test]
fn long_documents_are_read_up_to_the_limit() {
    let pages = |count: usize| {
        let numbers = (100..).take(count);
        let kids: String = numbers.clone().map(|number| format!("{number} 0 R ")).collect();
        let font = "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>";
        let pdf = Pdf::new(&text(50, 700, OLD))
            .object(2, format!("<</Type/Pages/Count {count}/Kids[{kids}]{font}>>"));
        read(
            numbers
                .fold(pdf, |pdf, number| pdf.object(number, "<</Type/Page/Contents 4 0 R>>"))
                .bytes(),
        )
    };
    assert_eq!(shown(&pages(600)).len(), 600);
    assert_gap(&pages(limits::PAGES + 1), "2000 pages");
}

#[test]
fn what_a_viewer_might_show_and_we_cannot_is_a_gap() {
    let pdf = Pdf::new(&text(50, 700, "Please wait"));
    assert_gap(&read(Pdf { catalog: "/NeedsRendering true".into(), ..pdf.clone() }.bytes()), "XFA");
    assert_gap(
        &read(pdf.object(2, "<</Type/Pages/Count 2/Kids[3 0 R 77 0 R]>>").bytes()),
        "pages are missing",
    );
    assert_gap(&read("%PDF-1.7\nnothing"), "damaged PDF");
    assert_gap(&page(""), "no text");
}

#[test]
fn a_font_with_no_unicode_map_needs_ocr() {
    let font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 31 0 R>>";
    let map = "/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00> <FF> endcodespacerange \
               1 beginbfrange <30> <5A> <E000> endbfrange endcmap end end";
    let unmapped = text(50, 700, OLD).replace("/F", "/U");
    for content in [text(50, 720, "Invoice") + &unmapped, unmapped] {
        let file = Pdf::new(&content).object(30, font).object(31, stream("", map.as_bytes()));
        assert_gap(&read(file.bytes()), "install tesseract");
    }
}

#[test]
fn a_wrapped_document_is_found_again_by_its_digest() {
    let pdf = Pdf::new("0 0 300 800 re f").bytes();
    let original = mail_with("all.zip", zip(&[("a.pdf", &pdf)])).into_bytes();
    let digest = &read(&original).documents[0].sha256;
    assert_eq!(crate::attachment(&original, digest), Some(pdf));
    assert_eq!(crate::attachment(&original, "00"), None);

    let page = image::load_from_memory(&crate::render(&original, digest, 1).unwrap())
        .unwrap()
        .into_luma8();
    assert_eq!([page[(100, 100)].0, page[(1000, 100)].0], [[0], [255]]);
    for missing in [0, 2] {
        assert_eq!(crate::render(&original, digest, missing), Err(RenderError::NoSuchPage));
    }
}
