//! Files and mails, written by hand so that they share no code with the reader.

use std::{
    fmt::Write as _,
    io::{Cursor, Write as _},
};

use base64::prelude::{BASE64_STANDARD, Engine};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{NAME_LTD, NAME_SENDER};

/// The text of an invoice from Name Tools, for so many euros with tax at a quarter.
pub(crate) fn invoice_page(number: &str, total: u32, account: &str) -> String {
    let (net, tax) = (total / 5 * 4, total / 5);
    format!(
        "{NAME_LTD}\nINVOICE\nInvoice number: {number}\nInvoice date: 3 March 2026\n\
         Subtotal: EUR {net}.00\nVAT: EUR {tax}.00\nTotal: EUR {total}.00\nIBAN: {account}"
    )
}

/// A page for each text, and these files embedded.
pub(crate) fn pdf(pages: &[&str], embedded: &[&[u8]]) -> Vec<u8> {
    let stream = |entries: &str, data: &str| {
        format!("<</Length {}{entries}>>\nstream\n{data}\nendstream", data.len())
    };
    let mut objects = vec![String::new(), String::new()];
    let (mut kids, mut files) = (String::new(), String::new());
    for page in pages {
        let lines = page.lines().map(|line| format!("({line}) '")).collect::<Vec<_>>().join("\n");
        objects.push(stream("", &format!("BT /F 11 Tf 18 TL 60 790 Td {lines} ET")));
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {} 0 R\
             /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            objects.len()
        ));
        write!(kids, "{} 0 R ", objects.len()).unwrap();
    }
    for file in embedded {
        objects.push(stream("/Filter/ASCIIHexDecode", &format!("{}>", hex::encode(file))));
        write!(files, "<</EF<</F {} 0 R>>>>", objects.len()).unwrap();
    }
    objects[0] = format!("<</Type/Catalog/Pages 2 0 R/AF[{files}]>>");
    objects[1] = format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len());

    let size = objects.len() + 1;
    let (mut file, mut table) = ("%PDF-1.7\n".to_owned(), format!("xref\n0 {size}\n"));
    table.push_str("0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        writeln!(table, "{:010} 00000 n ", file.len()).unwrap();
        writeln!(file, "{number} 0 obj\n{object}\nendobj").unwrap();
    }
    let start = file.len();
    format!("{file}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n").into()
}

pub(super) fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub(super) fn base64(file: &[u8]) -> String {
    file.chunks(57).map(|line| BASE64_STANDARD.encode(line) + "\r\n").collect()
}

pub(super) fn uuencoded(file: &[u8]) -> String {
    let character = |bits: u32| if bits == 0 { '`' } else { char::from(b' ' + bits as u8) };
    let mut text = "begin 644 file\n".to_owned();
    for line in file.chunks(45) {
        text.push(character(line.len() as u32));
        for group in line.chunks(3) {
            let bits =
                (0..3).fold(0, |bits, at| bits << 8 | u32::from(*group.get(at).unwrap_or(&0)));
            text.extend([18, 12, 6, 0].map(|shift| character(bits >> shift & 63)));
        }
        text.push('\n');
    }
    text + "`\nend\n"
}

/// A PKCS #7 signature around the file, with no signer.
pub(super) fn signed(file: &[u8]) -> Vec<u8> {
    let value = |tag: u8, parts: &[&[u8]]| {
        let content = parts.concat();
        [&[tag, 0x84][..], &(content.len() as u32).to_be_bytes(), &content].concat()
    };
    let kind = |number: u8| [&b"\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07"[..], &[number]].concat();
    let content = value(0x30, &[&kind(1), &value(0xA0, &[&value(0x04, &[file])])]);
    value(0x30, &[&kind(2), &value(0xA0, &[&value(0x30, &[b"\x02\x01\x01\x31\x00", &content])])])
}

/// From the supplier's own address.
pub(crate) fn mail_with(body: &str, files: &[&[u8]]) -> Vec<u8> {
    let mut mail = format!(
        "From: {NAME_LTD} <{NAME_SENDER}>\r\nSubject: Invoice\r\n\
         Content-Type: multipart/mixed; boundary=\"=part\"\r\n\r\n\
         --=part\r\nContent-Type: text/plain\r\n\r\n{body}\r\n"
    );
    for file in files {
        mail.push_str("--=part\r\nContent-Type: application/octet-stream; name=file\r\n");
        write!(mail, "Content-Transfer-Encoding: base64\r\n\r\n{}", base64(file)).unwrap();
    }
    (mail + "--=part--\r\n").into()
}
