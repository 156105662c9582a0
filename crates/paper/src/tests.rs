use countersign_domain::account::Account;

use super::*;
use crate::{
    form::TEXT,
    page::{HEIGHT, Page},
    typeface::REGULAR,
};

const HEADING: Heading = Heading {
    case_id: "496d4f3a5db6d62bb9530bd3-1",
    organisation: Some("Harbourline Foods Ltd"),
    invoice_number: Some("FV/2026/0412"),
    reason: "The invoice asks for payment to an account that is not on the supplier’s file.",
};

fn account(written: &str) -> Account {
    written.parse().unwrap()
}

fn sheet() -> CallbackSheet {
    CallbackSheet {
        supplier_id: Some("V7".into()),
        supplier_name: Some("Żółw Chłodnie, Ψυγεία, Холод".into()),
        phones_on_file: vec!["+44 20 7946 0321".into()],
        accounts_on_file: vec![account("uk:200000:55779911")],
        unverified_accounts: vec![account("DE89370400440532013000")],
    }
}

fn envelope() -> Envelope {
    Envelope {
        supplier_id: "V7".into(),
        supplier_version: 3,
        payee: "Brindle Tools Ltd".into(),
        account: Some(account("uk:200000:55779911")),
        invoice_number: Some("INV-1042".into()),
        amount: "1840.50".parse().ok(),
        currency: Some("GBP".into()),
    }
}

fn assert_says(page: &Page, phrases: &[&str]) {
    let lines: Vec<_> = page.lines.iter().map(|line| line.text.as_str()).collect();
    let text = lines.join(" ");
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase} is not in {text}");
    }
}

#[test]
fn the_callback_sheet_has_the_number_on_file_both_accounts_and_room_for_the_record() {
    let expected = [
        HEADING.case_id,
        "Żółw Chłodnie, Ψυγεία, Холод",
        "+44 20 7946 0321",
        "DE89 3704 0044 0532 0130 00",
        "20-00-00 55779911",
        "Who answered",
        "Second person",
    ];
    assert_says(&callback::lay_out(&HEADING, &sheet()), &expected);
    assert!(callback_sheet(&HEADING, &sheet()).unwrap().starts_with(b"%PDF-"));
}

#[test]
fn without_a_number_on_file_the_sheet_says_where_to_find_one() {
    let mut sheet = CallbackSheet { phones_on_file: Vec::new(), ..sheet() };
    assert_says(&callback::lay_out(&HEADING, &sheet), &["no telephone number", "signed contract"]);
    sheet.supplier_id = None;
    assert_says(&callback::lay_out(&HEADING, &sheet), &["not on file yet", "setting you up"]);
}

#[test]
fn the_authorisation_names_payee_amount_and_account_or_says_what_is_missing() {
    let expected = ["Brindle Tools Ltd", "INV-1042", "GBP 1840.50", "20-00-00 55779911"];
    assert_says(&authorisation::lay_out(&HEADING, &envelope()), &expected);
    let open = Envelope { account: None, amount: None, ..envelope() };
    assert_says(&authorisation::lay_out(&HEADING, &open), &["Not read", "No account chosen"]);
    assert!(payment_authorisation(&HEADING, &open).unwrap().starts_with(b"%PDF-"));
}

#[test]
fn a_reader_of_pdfs_finds_every_line_in_view_in_a_small_file() {
    let payee = "Żółw Chłodnie, Ψυγεία, Холод €".into();
    let pages = [
        callback::lay_out(&HEADING, &sheet()),
        authorisation::lay_out(&HEADING, &Envelope { payee, ..envelope() }),
    ];
    for page in pages {
        let file = pdf::write(std::slice::from_ref(&page)).unwrap();
        assert!(file.len() < 20_000, "{} bytes", file.len());
        let message = countersign_reader::read(&file, &countersign_reader::Options { ocr: false });
        let [document] = &message.documents[..] else { panic!("{message:?}") };
        assert!(document.gaps.is_empty(), "{:?}", document.gaps);
        let shown = document.spans.iter().filter(|span| span.hidden.is_none());
        let text = shown.map(|span| span.text.as_str()).collect::<Vec<_>>().join(" ");
        for line in &page.lines {
            assert!(text.contains(&line.text), "{} is not in {text}", line.text);
        }
    }
}

#[test]
fn no_text_leaves_the_page() {
    for unit in ["W", "Щит ", "株式会社", "\u{202e}شركة\0\n", ""] {
        let text = unit.repeat(2000);
        let text = text.as_str();
        let (organisation, invoice_number) = (Some(text), Some(text));
        let heading = Heading { case_id: text, organisation, invoice_number, reason: text };
        let crowded = CallbackSheet {
            supplier_name: Some(text.into()),
            phones_on_file: vec![text.into(); 40],
            unverified_accounts: vec![account("DE89370400440532013000"); 40],
            ..sheet()
        };
        let envelope = Envelope { payee: text.into(), supplier_id: text.into(), ..envelope() };
        let sheet = callback::lay_out(&heading, &crowded);
        assert_says(&sheet, &["And 37 more in the dossier."]);
        for page in [sheet, authorisation::lay_out(&heading, &envelope)] {
            for line in &page.lines {
                let right = line.left + line.style.face.ems(&line.text) * line.style.size;
                assert!(right <= TEXT.left + TEXT.width + 0.1 && line.baseline < HEIGHT);
            }
            pdf::write(std::slice::from_ref(&page)).unwrap();
        }
    }
}

#[test]
fn lines_break_between_words_and_show_what_they_leave_out() {
    let ems = REGULAR.ems("one two") + 0.1;
    assert_eq!(REGULAR.wrap(" one\ttwo  one 株", ems, 3), ["one two", "one □"]);
    assert!(REGULAR.wrap("one two one two", ems, 1)[0].ends_with('…'));
}

#[test]
fn a_long_remittance_advice_keeps_every_row_and_hides_the_account() {
    let row = |number| (format!("Invoice N{number}X"), "GBP 10.00".to_owned());
    let pages = remittance::lay_out(&Remittance {
        payer: "Harbourline Foods Ltd",
        payee: "Brindle Tools Ltd",
        account: &account("uk:200000:55779911"),
        day: "4 Jan 2027".into(),
        run_id: "CS270104-1",
        rows: (1..=90).map(row).collect(),
        totals: vec!["GBP 900.00".into()],
    });
    let lines = || pages.iter().flat_map(|page| &page.lines).map(|line| line.text.as_str());
    assert_eq!(lines().filter(|line| line.starts_with("Invoice N")).count(), 90);
    assert!(lines().all(|line| !line.contains("5577")));
    assert_says(&pages[2], &["Invoice N90X", "GBP 900.00", "Page 3 of 3", "Ending in 9911"]);
}
