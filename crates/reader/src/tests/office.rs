//! Word, Excel and OpenDocument files.

use super::{build::*, *};

fn open_xml(members: &[(&str, &str)]) -> Message {
    let members = members.iter().map(|(path, source)| (*path, source.as_bytes()));
    read(zip(&members.chain([("[Content_Types].xml", &b"<Types/>"[..])]).collect::<Vec<_>>()))
}

fn concealed(message: &Message) -> Vec<&str> {
    hidden(message).into_iter().map(|(text, _)| text).collect()
}

fn workbook(first: &str, second: &str, more: &[(&str, &str)]) -> Message {
    let styles = r#"<styleSheet>
        <numFmts><numFmt numFmtId="164" formatCode="[$€-407]\ #,##0.00;[Red]0"/>
        <numFmt numFmtId="165" formatCode="00000000"/><numFmt numFmtId="166" formatCode=";;;"/></numFmts>
        <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs>
        </styleSheet>"#;
    let targets = r#"<Relationships><Relationship Id="a" Target="/xl/a.xml"/>
        <Relationship Id="b" Target="b.xml"/></Relationships>"#;
    let sheets = [first, second].map(|sheet| format!("<worksheet>{sheet}</worksheet>"));
    let members = [
        (
            "xl/workbook.xml",
            r#"<workbook><sheet id="a"/><sheet id="b" state="hidden"/></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", targets),
        ("xl/styles.xml", styles),
        ("xl/sharedStrings.xml", "<sst><si><r><t>Da</t></r><r><t>te</t></r></si></sst>"),
        ("xl/a.xml", &sheets[0]),
        ("xl/b.xml", &sheets[1]),
    ];
    open_xml(&[&members, more].concat())
}

#[test]
fn word_gives_its_header_body_tables_and_comments_and_marks_what_it_hides() {
    let body = r#"<w:document xmlns:w="urn:w"><w:body>
        <w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>DE89 </w:t></w:r>
          <w:r><w:rPr><w:vanish/></w:rPr><w:t>vanished </w:t></w:r>
          <w:del><w:r><w:delText>deleted</w:delText></w:r></w:del><w:r><w:t>3704</w:t></w:r></w:p>
        <w:p><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>white</w:t></w:r></w:p>
        <w:p><w:r><w:rPr><w:rStyle w:val="Heir"/></w:rPr><w:t>styled</w:t></w:r></w:p>
        <w:tbl><w:tr>
          <w:tc><w:p><w:r><w:t>Brindle</w:t></w:r></w:p><w:p><w:r><w:t>Cork</w:t></w:r></w:p></w:tc>
          <w:tc><w:p><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>Invoice</w:t></w:r></w:p>
            <w:p><w:r><w:t>7</w:t></w:r></w:p></w:tc>
        </w:tr></w:tbl></w:body></w:document>"#;
    let styles = r#"<styles><style styleId="Base"><rPr><vanish/></rPr></style>
        <style styleId="Heir"><basedOn val="Base"/></style></styles>"#;
    let message = open_xml(&[
        ("word/comments.xml", "<comments><p><r><t>Remark</t></r></p></comments>"),
        ("word/document.xml", body),
        ("word/header1.xml", "<hdr><p><r><t>Head</t></r></p></hdr>"),
        ("word/styles.xml", styles),
        ("customXml/item1.xml", &format!("<a><b>setting</b><c>{NEW}</c></a>")),
    ]);
    assert_eq!(shown(&message), ["Head", "DE89 3704", "Brindle  Invoice", "Cork     7", "Remark"]);
    assert_eq!(concealed(&message), ["vanished deleted", "white", "styled", NEW]);
    assert!(gaps(&message).is_empty());
}

#[test]
fn a_sheet_is_lines_of_cells_as_excel_shows_them() {
    let sheet = r#"<cols><col min="4" max="4" hidden="1"/></cols>
        <row><c r="A1" t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>Sum</t></is></c></row>
        <row><c s="1"><v>46023</v></c><c s="3"><v>55779</v></c><c s="2"><v>1250.5</v></c><c><v>4</v></c></row>
        <row><c r="C3"><v>9173.280000000001</v></c><c r="E3" s="4"><v>5</v></c></row>
        <row hidden="1"><c><v>6</v></c></row>
        <headerFooter><oddFooter>&amp;L&amp;"Arial,Bold"&amp;8Cork</oddFooter></headerFooter>"#;
    let comment = ("xl/comments1.xml", "<comments><text><r><t>Remark</t></r></text></comments>");
    let message = workbook(sheet, "<row><c><v>7</v></c></row>", &[comment]);
    let expected = [
        "Date                  Sum",
        "2026-01-01  00055779  € 1250.50",
        "                      9173.28",
        "Cork",
        "Remark",
    ];
    assert_eq!(shown(&message), expected);
    assert_eq!(concealed(&message).iter().map(|it| it.trim()).collect::<String>(), "4567");
}

#[test]
fn what_only_a_formula_or_a_macro_would_show_is_a_gap() {
    assert_gap(&workbook(r#"<row><c><f>"DE"&amp;A2</f></c></row>"#, "", &[]), "formulas");
    let with_macro =
        workbook("<row><c><v>7</v></c></row>", "", &[("xl/vbaProject.bin", "\0\0\0\0")]);
    assert_gap(&with_macro, "not a kind of file");
}

#[test]
fn open_document_gives_text_and_tables_and_marks_what_it_hides() {
    let content = r#"<document-content><style name="Off"><table-properties display="false"/></style>
        <body><p>Invoice<s/><span>7</span><span display="none">aside</span></p>
        <table><table-row><table-cell><p>Total</p></table-cell><table-cell number-columns-repeated="900"/>
          <table-cell><p>12,50 €</p></table-cell></table-row></table>
        <table style-name="Off"><table-row><table-cell><p>rates</p></table-cell></table-row></table>
        </body></document-content>"#;
    let footer = b"<document-styles><footer><p>Cork</p></footer></document-styles>";
    let message = read(zip(&[("content.xml", content.as_bytes()), ("styles.xml", footer)]));
    assert_eq!(shown(&message), ["Invoice 7", "Total  12,50 €", "Cork"]);
    assert_eq!(concealed(&message), ["aside", "rates"]);
}
