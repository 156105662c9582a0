use std::io::{Cursor, Write};

use proptest::{prelude::*, test_runner::RngSeed};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::*;

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = format!("name,iban\nMüller GmbH,{GERMAN}\n");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let files = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\n{}", clean.replace(',', ";")).into_bytes(),
        format!("Suppliers, all\n\n{}\n,\nTotal: 1\n", clean.replace("name,iban", " NAME , Iban "))
            .into_bytes(),
        clean.replace(',', "|").replace('\n', "\r").into_bytes(),
        format!("{clean}{clean}").into_bytes(),
        utf16(&format!("\u{feff}{}", clean.replace(',', "\t"))),
        encoding_rs::WINDOWS_1252.encode(&clean).0.into_owned(),
    ];
    for file in files {
        let export = read_suppliers(&[&file], &Options::default()).unwrap();
        assert_eq!(accounts(&export), [format!("müller-gmbh, Müller GmbH, {GERMAN}")]);
        assert_eq!(problems(&export), [""; 0]);
    }
}

#[test]
fn what_is_no_table_is_refused_with_the_cause() {
    for (file, cause) in [
        (&b""[..], "empty"),
        (b"%PDF-1.7", "neither CSV nor"),
        (b"\xd0\xcf\x11\xe0", "save it as xlsx"),
        (b"PK\x03\x04", "not a readable xlsx"),
        (b"name,iban\n\"Brindle,\nOrrin,\n", "row 2: a quote is never closed"),
    ] {
        assert!(
            read_suppliers(&[file], &Options::default()).unwrap_err().0.contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn a_message_names_the_file_that_it_is_about() {
    let file_names = vec!["list.csv".into(), "banks.csv".into()];
    let options = Options { file_names, ..Options::default() };
    let read = |banks: &[u8]| read_suppliers(&[b"vendor_id,name\n1,Brindle\n", banks], &options);
    assert_eq!(read(b"").unwrap_err().0, "the file is empty (in banks.csv)");
    assert_eq!(
        problems(&read(b"vendor_id,iban\n1,soon\n").unwrap()),
        ["row 2: `soon` under `iban` is not an IBAN (in banks.csv)"]
    );
}

/// A sheet of these rows, and one of notes. A cell that begins with `#` is a number, and one with
/// `@` a date's serial number.
fn workbook(rows: &[&[&str]]) -> Vec<u8> {
    let cell = |text: &&str| match text.split_at(1) {
        ("#", number) => format!("<c><v>{number}</v></c>"),
        ("@", serial) => format!("<c s='1'><v>{serial}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let rows =
        rows.iter().map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>()));
    let relation = |id: &str, kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationship Id='{id}' Type='{kind}' Target='{target}'/>")
    };
    let relations = |all: &[String]| format!("<Relationships>{}</Relationships>", all.concat());
    let sheet = |rows: &str| format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let parts = [
        ("_rels/.rels", relations(&[relation("w", "officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            "<workbook><sheets><sheet name='A' r:id='a'/><sheet name='Notes' r:id='b'/></sheets></workbook>".into(),
        ),
        ("xl/_rels/workbook.xml.rels", relations(&["a", "b"].map(|id| relation(id, "worksheet", &format!("worksheets/{id}.xml"))))),
        (
            "xl/styles.xml",
            "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>"
                .into(),
        ),
        ("xl/worksheets/a.xml", sheet(&rows.collect::<String>())),
        ("xl/worksheets/b.xml", sheet("<row><c><v>1</v></c></row>")),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_workbooks_numbers_and_dates_are_never_ambiguous() {
    let file = workbook(&[
        &["Paid bills"],
        &["supplier", "invoice_number", "issue_date", "total"],
        &["A", "#4711", "@46054", "#1.234"],
        &["A", "#12345678901234500", "@46054", "#0.30000000000000004"],
    ]);
    let export = read_history(&file, &Options::default()).unwrap();
    assert_eq!(invoices(&export), ["A, 4711, 2026-02-01, 1.234", "A, ?, 2026-02-01, 0.3"]);
    assert!(problems(&export)[0].ends_with("was not read (in sheet `Notes`)"));
    assert!(problems(&export)[1].starts_with("row 4: `1.23456789012345E+16`"));
}

#[test]
fn a_workbook_that_unfolds_past_the_limit_is_refused() {
    let file = workbook(&[&["name"], &[&"A".repeat(1 << 20)]]);
    let refusal = read_suppliers(&[&file], &Options::default()).unwrap_err().0;
    assert!(refusal.contains("save it as CSV"), "{refusal}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_cell_panics_or_loses_its_row(cells in prop::collection::vec("[0-9A-Fé€@:,./+*() '-]{0,16}", 8)) {
        let file = format!(
            "name;invoice_number;date;total;iban;bank_code;account_number;email;phone;website\nA;7;{}\n",
            cells.join(";"),
        );
        let options = Options { day_first: Some(true), decimal_comma: Some(true), ..Options::default() };
        prop_assert_eq!(read_suppliers(&[file.as_bytes()], &options).unwrap().records.len(), 1);
        prop_assert_eq!(read_history(file.as_bytes(), &options).unwrap().records.len(), 1);
        prop_assert_eq!(read_payments(file.as_bytes(), &options).unwrap().records.len(), 1);
    }
}
