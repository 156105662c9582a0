//! An A4 page of text and rectangles, in points from its top left corner.

use std::sync::LazyLock;

use crate::typeface::Typeface;

pub(crate) const WIDTH: f32 = 595.0;
pub(crate) const HEIGHT: f32 = 842.0;
const LEADING: f32 = 1.38;

pub(crate) type Colour = [u8; 3];

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) face: &'static LazyLock<Typeface>,
    pub(crate) size: f32,
    pub(crate) colour: Colour,
}

/// A vertical strip of the page.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub(crate) left: f32,
    pub(crate) width: f32,
}

impl Column {
    pub(crate) fn inset(self, by: f32) -> Self {
        Self { left: self.left + by, width: self.width - 2.0 * by }
    }

    pub(crate) fn indent(self, by: f32) -> Self {
        Self { left: self.left + by, width: self.width - by }
    }

    pub(crate) fn split<const N: usize>(self, gap: f32) -> [Self; N] {
        let step = (self.width + gap) / N as f32;
        std::array::from_fn(|at| Self { left: self.left + step * at as f32, width: step - gap })
    }
}

pub(crate) struct Rectangle {
    pub(crate) column: Column,
    pub(crate) top: f32,
    pub(crate) height: f32,
    pub(crate) colour: Colour,
}

pub(crate) struct Line {
    pub(crate) text: String,
    pub(crate) left: f32,
    pub(crate) baseline: f32,
    pub(crate) style: Style,
}

pub(crate) struct Page {
    pub(crate) title: &'static str,
    /// Painted before any text, so that a panel can be sized after what it holds.
    pub(crate) rectangles: Vec<Rectangle>,
    pub(crate) lines: Vec<Line>,
}

impl Page {
    pub(crate) fn new(title: &'static str) -> Self {
        Self { title, rectangles: Vec::new(), lines: Vec::new() }
    }

    pub(crate) fn fill(&mut self, column: Column, top: f32, height: f32, colour: Colour) {
        self.rectangles.push(Rectangle { column, top, height, colour });
    }

    /// Sets at most `limit` lines, and returns where they end.
    pub(crate) fn write(
        &mut self,
        column: Column,
        mut top: f32,
        style: Style,
        limit: usize,
        text: &str,
    ) -> f32 {
        for text in style.face.wrap(text, column.width / style.size, limit) {
            self.lines.push(Line { text, left: column.left, baseline: top + style.size, style });
            top += style.size * LEADING;
        }
        top
    }
}
