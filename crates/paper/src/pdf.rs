//! Writes pages as a PDF, whose points start at the bottom left corner.

use std::collections::BTreeMap;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::{
    Chunk, Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, Stream, TextStr,
    types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap},
};
use subsetter::GlyphRemapper;

use crate::{
    WriteError,
    page::{Colour, HEIGHT, Line, Page, Rectangle, WIDTH},
    typeface::Typeface,
};

/// A PDF measures a font in thousandths of an em.
const EM: f32 = 1000.0;
const UNKNOWN_STEM: f32 = 0.0;
/// The codes in the text are the numbers of the glyphs.
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub(crate) fn write(pages: &[Page]) -> Result<Vec<u8>, WriteError> {
    let mut subsets = Vec::new();
    let contents: Vec<_> = pages.iter().map(|page| paint(page, &mut subsets)).collect();
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, about, tree] = std::array::from_fn(|_| next.bump());
    let mut fonts = Vec::new();
    for subset in &subsets {
        fonts.push((Name(subset.face.name.as_bytes()), subset.embed(&mut pdf, &mut next)?));
    }
    let mut sheets = Vec::new();
    for content in contents {
        let [id, stream] = std::array::from_fn(|_| next.bump());
        let mut sheet = pdf.page(id);
        sheet.parent(tree).media_box(Rect::new(0.0, 0.0, WIDTH, HEIGHT)).contents(stream);
        sheet.resources().fonts().pairs(fonts.iter().copied());
        sheet.finish();
        deflated(&mut pdf, stream, &content.finish(), |_| ());
        sheets.push(id);
    }
    let title = pages.first().map_or("", |page| page.title);
    pdf.catalog(catalog).pages(tree).lang(TextStr("en"));
    pdf.document_info(about).title(TextStr(title)).creator(TextStr("Countersign"));
    pdf.pages(tree).count(sheets.len() as i32).kids(sheets);
    Ok(pdf.finish())
}

fn paint(page: &Page, subsets: &mut Vec<Subset>) -> Content {
    let mut content = Content::new();
    for Rectangle { column, top, height, colour } in &page.rectangles {
        set_colour(&mut content, *colour);
        content.rect(column.left, HEIGHT - top - height, column.width, *height).fill_nonzero();
    }
    for Line { text, left, baseline, style } in &page.lines {
        let face: &Typeface = style.face;
        let at = subsets.iter().position(|subset| subset.face.name == face.name);
        let at = at.unwrap_or_else(|| {
            subsets.push(Subset::of(face));
            subsets.len() - 1
        });
        set_colour(&mut content, style.colour);
        content.begin_text().set_font(Name(face.name.as_bytes()), style.size);
        content.next_line(*left, HEIGHT - baseline).show(Str(&subsets[at].encode(text))).end_text();
    }
    content
}

fn set_colour(content: &mut Content, colour: Colour) {
    let [red, green, blue] = colour.map(|part| f32::from(part) / 255.0);
    content.set_fill_rgb(red, green, blue);
}

fn deflated(pdf: &mut Chunk, id: Ref, bytes: &[u8], describe: impl FnOnce(&mut Stream)) {
    describe(pdf.stream(id, &compress_to_vec_zlib(bytes, 6)).filter(Filter::FlateDecode));
}

/// The glyphs of one typeface that the pages use.
struct Subset {
    face: &'static Typeface,
    codes: GlyphRemapper,
    /// The letter that each code stands for, so that the text can be searched and copied.
    letters: BTreeMap<u16, char>,
}

impl Subset {
    fn of(face: &'static Typeface) -> Self {
        Self { face, codes: GlyphRemapper::new(), letters: BTreeMap::new() }
    }

    fn encode(&mut self, text: &str) -> Vec<u8> {
        let encode = |letter| {
            let code = self.codes.remap(self.face.glyph(letter));
            self.letters.entry(code).or_insert(letter);
            code.to_be_bytes()
        };
        text.chars().flat_map(encode).collect()
    }

    fn embed(&self, pdf: &mut Chunk, next: &mut Ref) -> Result<Ref, WriteError> {
        let [font, glyphs, descriptor, file, meanings] = std::array::from_fn(|_| next.bump());
        // Six capitals and a plus tell a viewer that this is not the whole font.
        let name = format!("SUBSET+{}", self.face.name);
        let name = Name(name.as_bytes());
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(meanings);

        let mut glyphs = pdf.cid_font(glyphs);
        glyphs.subtype(CidFontType::Type0).base_font(name).system_info(IDENTITY);
        let widths = self.letters.values().map(|letter| EM * self.face.advance(*letter));
        glyphs.font_descriptor(descriptor).widths().consecutive(1, widths);
        glyphs.finish();

        let extent = self.face.extent(EM);
        let bounds = extent.bounds.unwrap_or_default();
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max))
            .italic_angle(extent.italic_angle)
            .ascent(extent.ascent)
            .descent(extent.descent)
            .cap_height(extent.cap_height.unwrap_or(extent.ascent))
            .stem_v(UNKNOWN_STEM)
            .font_file3(file);

        deflated(pdf, file, &self.face.outlines(&self.codes)?, |file| {
            file.pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
        });
        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.letters.iter().for_each(|(code, letter)| map.pair(*code, *letter));
        deflated(pdf, meanings, &map.finish(), |_| ());
        Ok(font)
    }
}
