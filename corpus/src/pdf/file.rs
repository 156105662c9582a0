//! The objects of a PDF file.

use pdf_writer::{Chunk, Dict, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::{
    canvas::{HEIGHT, WIDTH, font_resource},
    font,
};

const CATALOGUE: Ref = Ref::new(1);
const PAGE_TREE: Ref = Ref::new(2);
const FONTS: [(bool, Ref); 2] = [(false, Ref::new(3)), (true, Ref::new(4))];
const ENCODING: Ref = Ref::new(5);
const LAYER: Ref = Ref::new(6);
const XML_SPEC: Ref = Ref::new(7);
const XML: Ref = Ref::new(8);
const ANNOTATION: Ref = Ref::new(9);
const APPEARANCE: Ref = Ref::new(10);
/// Each page from here on takes two numbers: its own, and its content's.
const FIRST_PAGE: i32 = 11;

pub(super) const LAYER_RESOURCE: Name = Name(b"Off");
const XML_NAME: &str = "factur-x.xml";

#[derive(Default)]
pub(super) struct File {
    pub(super) serif: bool,
    pub(super) outdent: f32,
    pub(super) producer: Option<&'static str>,
    pub(super) pages: Vec<Vec<u8>>,
    /// Whether `LAYER_RESOURCE` names a layer, which is switched off.
    pub(super) has_layer: bool,
    pub(super) xml: Option<String>,
    /// On the last page.
    pub(super) annotation: Option<Annotation>,
    /// The last page's content, as a revision appended to the file has it.
    pub(super) revision: Option<Vec<u8>>,
}

pub(super) struct Annotation {
    pub(super) area: Rect,
    pub(super) text: String,
    /// `None` for a sticky note.
    pub(super) appearance: Option<Vec<u8>>,
}

fn page_id(index: usize) -> Ref {
    Ref::new(FIRST_PAGE + 2 * index as i32)
}

impl File {
    pub(super) fn bytes(&self) -> Vec<u8> {
        let mut pdf = Pdf::new();
        self.write_catalogue(&mut pdf);
        self.write_fonts(&mut pdf);
        self.write_pages(&mut pdf);
        if let Some(producer) = self.producer {
            pdf.document_info(page_id(self.pages.len())).producer(TextStr(producer));
        }
        if let Some(xml) = &self.xml {
            write_xml(&mut pdf, xml);
        }
        if let Some(annotation) = &self.annotation {
            write_annotation(&mut pdf, annotation);
        }
        let mut bytes = pdf.finish();
        if let Some(content) = &self.revision {
            append_revision(&mut bytes, page_id(self.pages.len() - 1).next(), content);
        }
        bytes
    }

    fn write_catalogue(&self, pdf: &mut Pdf) {
        let mut catalogue = pdf.catalog(CATALOGUE);
        catalogue.pages(PAGE_TREE);
        if self.xml.is_some() {
            catalogue.names().embedded_files().names().insert(Str(XML_NAME.as_bytes()), XML_SPEC);
            catalogue.insert(Name(b"AF")).array().item(XML_SPEC);
        }
        if self.has_layer {
            let mut layers = catalogue.insert(Name(b"OCProperties")).dict();
            layers.insert(Name(b"OCGs")).array().item(LAYER);
            layers.insert(Name(b"D")).dict().insert(Name(b"OFF")).array().item(LAYER);
        }
        catalogue.finish();
        if self.has_layer {
            let mut layer = pdf.indirect(LAYER).dict();
            layer.pair(Name(b"Type"), Name(b"OCG")).pair(Name(b"Name"), TextStr("Notes"));
        }
    }

    fn write_fonts(&self, pdf: &mut Pdf) {
        for (bold, id) in FONTS {
            let name = Name(font::name(self.serif, bold).as_bytes());
            pdf.type1_font(id).base_font(name).pair(Name(b"Encoding"), ENCODING);
        }
        let mut encoding = pdf.indirect(ENCODING).dict();
        encoding.pair(Name(b"BaseEncoding"), Name(b"WinAnsiEncoding"));
        let glyphs = font::EXTRAS.map(|(_, glyph)| Name(glyph.as_bytes()));
        encoding
            .insert(Name(b"Differences"))
            .array()
            .item(i32::from(font::FIRST_EXTRA))
            .items(glyphs);
    }

    fn write_pages(&self, pdf: &mut Pdf) {
        let count = self.pages.len();
        pdf.pages(PAGE_TREE).kids((0..count).map(page_id)).count(count as i32);
        for (index, content) in self.pages.iter().enumerate() {
            let content_id = page_id(index).next();
            pdf.stream(content_id, content);
            let mut page = pdf.page(page_id(index));
            page.parent(PAGE_TREE)
                .media_box(Rect::new(self.outdent, 0.0, self.outdent + WIDTH, HEIGHT))
                .contents(content_id);
            if self.annotation.is_some() && index + 1 == count {
                page.insert(Name(b"Annots")).array().item(ANNOTATION);
            }
            let mut resources = page.resources();
            name_fonts(resources.fonts());
            if self.has_layer {
                resources.insert(Name(b"Properties")).dict().pair(LAYER_RESOURCE, LAYER);
            }
        }
    }
}

fn name_fonts(mut fonts: Dict) {
    fonts.pairs(FONTS.map(|(bold, id)| (font_resource(bold), id)));
}

fn write_xml(pdf: &mut Pdf, xml: &str) {
    pdf.embedded_file(XML, xml.as_bytes()).subtype(Name(b"text/xml"));
    let mut spec = pdf.file_spec(XML_SPEC);
    spec.path(Str(XML_NAME.as_bytes())).unic_file(TextStr(XML_NAME)).embedded_file(XML);
    spec.pair(Name(b"AFRelationship"), Name(b"Alternative"));
}

fn write_annotation(pdf: &mut Pdf, Annotation { area, text, appearance }: &Annotation) {
    let mut annotation = pdf.indirect(ANNOTATION).dict();
    annotation.pair(Name(b"Type"), Name(b"Annot")).pair(Name(b"Rect"), *area);
    annotation.pair(Name(b"Contents"), TextStr(text));
    let Some(appearance) = appearance else {
        annotation.pair(Name(b"Subtype"), Name(b"Text"));
        return;
    };
    annotation.pair(Name(b"Subtype"), Name(b"FreeText")).pair(Name(b"DA"), Str(b"/F1 9 Tf"));
    annotation.insert(Name(b"AP")).dict().pair(Name(b"N"), APPEARANCE);
    annotation.finish();
    name_fonts(pdf.form_xobject(APPEARANCE, appearance).bbox(*area).resources().fonts());
}

/// An incremental update (ISO 32000, 7.5.6) that replaces the stream with the highest number.
fn append_revision(file: &mut Vec<u8>, id: Ref, content: &[u8]) {
    let previous = file.rsplit(|byte| *byte == b'\n').nth(1).unwrap_or_default();
    let previous = String::from_utf8_lossy(previous).into_owned();
    file.push(b'\n');
    let offset = file.len();
    let mut object = Chunk::new();
    object.stream(id, content);
    file.extend(object.as_bytes());
    let (number, size, root, table) = (id.get(), id.next().get(), CATALOGUE.get(), file.len());
    let trailer = format!(
        "xref\n{number} 1\n{offset:010} 00000 n \ntrailer\n\
         << /Size {size} /Root {root} 0 R /Prev {previous} >>\nstartxref\n{table}\n%%EOF\n"
    );
    file.extend(trailer.bytes());
}
