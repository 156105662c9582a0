//! Builds small files, byte by byte.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use base64::prelude::*;
use image::{GrayImage, ImageFormat};
use rxing::{BarcodeFormat, EncodeHints, Writer, qrcode::QRCodeWriter};
use zip::{ZipWriter, write::SimpleFileOptions};

pub(super) const CONTENT: u32 = 4;
pub(super) const UBL: &str = r#"<Invoice xmlns="urn:ubl"><ID>7</ID></Invoice>"#;

/// A PDF of one page of 600 by 800 points. Objects from 10 are the test's own.
#[derive(Clone, Default)]
pub(crate) struct Pdf {
    pub catalog: String,
    pub page: String,
    pub resources: String,
    pub trailer: String,
    pub objects: BTreeMap<u32, Vec<u8>>,
}

/// Operators that write in black 10-point Helvetica, unless the state says otherwise.
pub(crate) fn text(x: i32, y: i32, words: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({words}) Tj ET\n")
}

pub(super) fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"]
        .concat()
}

impl Pdf {
    pub(crate) fn new(content: &str) -> Self {
        Self::default().object(CONTENT, stream("", content.as_bytes()))
    }

    pub(super) fn object(mut self, number: u32, body: impl Into<Vec<u8>>) -> Self {
        self.objects.insert(number, body.into());
        self
    }

    /// Makes a picture available as `/I`.
    pub(super) fn picture(self, picture: &GrayImage) -> Self {
        let (width, height) = picture.dimensions();
        let entries = format!(
            "/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"
        );
        Self { resources: "/XObject<</I 20 0 R>>".into(), ..self }
            .object(20, stream(&entries, picture))
    }

    pub(super) fn annotations(self, annotations: &str) -> Self {
        Self { page: format!("/Annots[{annotations}]"), ..self }
    }

    pub(super) fn embedding(self, file: &[u8]) -> Self {
        let catalog =
            "/Names<</EmbeddedFiles<</Kids[<</Names[(a)<</EF<</F 21 0 R/UF 21 0 R>>>>]>>]>>>>"
                .into();
        Self { catalog, ..self }.object(21, stream("", file))
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let Self { catalog, page, resources, trailer, .. } = self;
        let font = |name| {
            format!(
                "<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>>>"
            )
        };
        let resources = format!(
            "/Font<</F{}/B{}/U 30 0 R>>/ExtGState<</Clear<</ca 0>>/Half<</ca 0.4>>/Marker<</BM/Multiply>>>>{resources}",
            font("Helvetica"),
            font("Helvetica-Bold"),
        );
        let mut objects = BTreeMap::from([
            (1, format!("<</Type/Catalog/Pages 2 0 R{catalog}>>").into_bytes()),
            (2, "<</Type/Pages/Count 1/Kids[3 0 R]>>".into()),
            (3, format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<<{resources}>>{page}>>").into()),
        ]);
        objects.extend(self.objects.clone());
        save(b"%PDF-1.7\n".to_vec(), objects, trailer)
    }
}

fn save(mut file: Vec<u8>, objects: BTreeMap<u32, Vec<u8>>, trailer: &str) -> Vec<u8> {
    let mut table = "xref\n0 1\n0000000000 65535 f \n".to_owned();
    for (number, body) in objects {
        table += &format!("{number} 1\n{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &body, b"\nendobj\n"].concat());
    }
    let end = format!(
        "{table}trailer\n<</Size 9999/Root 1 0 R{trailer}>>\nstartxref\n{}\n%%EOF\n",
        file.len()
    );
    [file, end.into()].concat()
}

/// Saves the file again, with new content appended as an editor would.
pub(super) fn revised(file: Vec<u8>, content: &str) -> Vec<u8> {
    let previous = String::from_utf8_lossy(&file).lines().nth_back(1).unwrap().to_owned();
    save(file, [(CONTENT, stream("", content.as_bytes()))].into(), &format!("/Prev {previous}"))
}

/// What these operators draw on a page of this size, as the reviewer would see it.
pub(crate) fn picture_of(content: &str, width: u32, height: u32) -> GrayImage {
    let file = Pdf { page: format!("/CropBox[0 0 {width} {height}]"), ..Pdf::new(content) }.bytes();
    rendered(&file, 1)
}

pub(super) fn rendered(file: &[u8], page: u32) -> GrayImage {
    let png = crate::render(file, &crate::unpack::digest(file), page).unwrap();
    image::load_from_memory(&png).unwrap().into_luma8()
}

pub(crate) fn encoded(picture: &GrayImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// One pixel to a module, with no border.
pub(super) fn qr(payload: &str) -> GrayImage {
    let hints = EncodeHints { Margin: Some("0".into()), ..EncodeHints::default() };
    let modules =
        QRCodeWriter.encode_with_hints(payload, &BarcodeFormat::QR_CODE, 0, 0, &hints).unwrap();
    GrayImage::from_fn(modules.width(), modules.height(), |x, y| {
        [if modules.get(x, y) { 0 } else { 255 }].into()
    })
}

pub(super) fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A MIME part. Whatever follows the type, such as a name, is part of its header.
pub(super) fn part(content_type: &str, bytes: impl AsRef<[u8]>) -> String {
    format!(
        "Content-Type: {content_type}\r\nContent-Transfer-Encoding: base64\r\n\r\n{}\r\n",
        BASE64_STANDARD.encode(bytes)
    )
}

pub(super) fn multipart(kind: &str, parts: &[String]) -> String {
    let boundary = format!("{kind}{}", parts.concat().len());
    let parts: String = parts.iter().map(|part| format!("--{boundary}\r\n{part}")).collect();
    format!("Content-Type: multipart/{kind}; boundary={boundary}\r\n\r\n{parts}--{boundary}--\r\n")
}

pub(super) fn mail(subject: &str, content: &str) -> String {
    format!("From: Jo <jo@brindle.example>\r\nSubject: {subject}\r\n{content}")
}

pub(super) fn mail_with(name: &str, file: impl AsRef<[u8]>) -> String {
    let attachment = part(&format!("application/octet-stream; name=\"{name}\""), file);
    mail("Invoice", &multipart("mixed", &[part("text/plain", "Attached."), attachment]))
}

/// An Outlook file with these streams, each named by its path.
pub(super) fn compound(streams: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (path, bytes) in streams {
        let path = format!("/{}", path.replace('$', "__substg1.0_"));
        file.create_storage_all(std::path::Path::new(&path).parent().unwrap()).unwrap();
        file.create_stream(path).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

pub(super) fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A winmail.dat with a body in RTF and one file.
pub(super) fn tnef(rtf: &str, name: &str, file: &[u8]) -> Vec<u8> {
    let number = |number: usize| (number as u32).to_le_bytes();
    let attribute = |level: u8, id, data: &[u8]| {
        [&[level][..], &number(id), &number(data.len()), data, &[0, 0]].concat()
    };
    let property = |tag, value: &[u8]| {
        let padding = vec![0; value.len().next_multiple_of(4) - value.len()];
        [[2, 0x0E07_0003, 1, tag, 1, value.len()].map(number).as_flattened(), value, &padding]
            .concat()
    };
    [
        vec![0x78, 0x9F, 0x3E, 0x22, 1, 0],
        attribute(
            1,
            0x0006_9003,
            &property(0x1009_0102, &compressed_rtf::compress_rtf(rtf).unwrap()),
        ),
        attribute(2, 0x0006_9002, &[0; 14]),
        attribute(2, 0x0006_800F, file),
        attribute(2, 0x0006_9005, &property(0x3707_001F, &utf16(name))),
    ]
    .concat()
}

/// A PKCS #7 message of this kind (2 is signed, 3 is encrypted), in the streaming form.
pub(super) fn pkcs7(kind: u8, content: &[u8]) -> Vec<u8> {
    let value = |tag: u8, inner: &[u8]| [&[tag, 0x80], inner, &[0, 0]].concat();
    let identifier = |last: u8| [b"\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07", &[last][..]].concat();
    let chunks: Vec<u8> =
        content.chunks(100).flat_map(|chunk| [&[4, chunk.len() as u8], chunk].concat()).collect();
    let wrapped = if content.is_empty() { Vec::new() } else { value(0xA0, &value(0x24, &chunks)) };
    let data =
        [vec![2, 1, 1, 0x31, 0], value(0x30, &[identifier(1), wrapped].concat()), vec![0x31, 0]]
            .concat();
    value(0x30, &[identifier(kind), value(0xA0, &value(0x30, &data))].concat())
}
