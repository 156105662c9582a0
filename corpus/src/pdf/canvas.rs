//! Drawing on an A4 page, in points from its top left corner.

use pdf_writer::{Content, Name, Str};

use super::font;

pub(super) const WIDTH: f32 = 595.0;
pub(super) const HEIGHT: f32 = 842.0;
pub(super) const LEFT: f32 = 56.0;
pub(super) const RIGHT: f32 = WIDTH - LEFT;

pub(super) const INK: u32 = 0x212529;
pub(super) const GREY: u32 = 0x666e76;
pub(super) const RULE: u32 = 0xd0d4d9;
pub(super) const WHITE: u32 = 0xffffff;

pub(super) const BODY: Pen = Pen { size: 9.5, bold: false, colour: INK, anchor: 0.0 };
pub(super) const SMALL: Pen = Pen { size: 8.0, colour: GREY, ..BODY };

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) size: f32,
    bold: bool,
    colour: u32,
    /// The share of the text that lies left of its position.
    anchor: f32,
}

impl Pen {
    pub(super) fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub(super) fn sized(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub(super) fn coloured(self, colour: u32) -> Self {
        Self { colour, ..self }
    }

    pub(super) fn right(self) -> Self {
        Self { anchor: 1.0, ..self }
    }

    pub(super) fn centred(self) -> Self {
        Self { anchor: 0.5, ..self }
    }
}

pub(super) fn font_resource(bold: bool) -> Name<'static> {
    Name(if bold { b"F2" } else { b"F1" })
}

pub(super) struct Canvas {
    pub(super) content: Content,
    serif: bool,
}

impl Canvas {
    pub(super) fn new(serif: bool) -> Self {
        Self { content: Content::new(), serif }
    }

    pub(super) fn width(&self, pen: Pen, text: &str) -> f32 {
        font::ems(font::name(self.serif, pen.bold), text) * pen.size
    }

    pub(super) fn text(&mut self, x: f32, baseline: f32, pen: Pen, text: &str) {
        let left = if pen.anchor > 0.0 { x - self.width(pen, text) * pen.anchor } else { x };
        self.colour(pen.colour).begin_text().set_font(font_resource(pen.bold), pen.size);
        self.content.next_line(left, HEIGHT - baseline).show(Str(&font::encode(text))).end_text();
    }

    pub(super) fn lines(&mut self, x: f32, first: f32, pen: Pen, lines: &[&str]) {
        for (nth, line) in lines.iter().filter(|line| !line.is_empty()).enumerate() {
            self.text(x, first + nth as f32 * pen.size * 1.4, pen, line);
        }
    }

    pub(super) fn fill(&mut self, left: f32, top: f32, width: f32, height: f32, colour: u32) {
        self.colour(colour).rect(left, HEIGHT - top - height, width, height).fill_nonzero();
    }

    pub(super) fn rule(&mut self, left: f32, top: f32, colour: u32) {
        self.fill(left, top, RIGHT - left, 0.6, colour);
    }

    pub(super) fn colour(&mut self, colour: u32) -> &mut Content {
        let [_, red, green, blue] =
            colour.to_be_bytes().map(|part| (f32::from(part) / 2.55).round() / 100.0);
        self.content.set_fill_rgb(red, green, blue)
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.content.finish().into_vec()
    }
}
