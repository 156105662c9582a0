//! Places text on a page, whether it was drawn there or read from its pixels.

use countersign_domain::message::{Bounds, Channel, Gap, OnPage, PageSize, Place, Span, Word};
use kurbo::{Affine, Rect, Size};

use crate::text::push_word;

/// A gap wider than this many ems ends a phrase.
pub(crate) const PHRASE_GAP: f64 = 0.9;
/// The size of type given to text that has none, in points.
const BLOCK_TYPE: f32 = 10.0;

/// One page of a document.
#[derive(Clone, Copy)]
pub(crate) struct Canvas {
    pub number: u32,
    pub size: PageSize,
}

/// Words on one baseline, with their boxes in points.
pub(crate) struct Phrase {
    pub words: Vec<(String, Rect)>,
    pub size: f64,
    pub bold: bool,
}

impl Canvas {
    /// `None` for a phrase with no words.
    pub(crate) fn span(self, phrase: Phrase, channel: Channel) -> Option<Span> {
        let mut text = String::new();
        let place = |(word, area): &(String, Rect)| Word {
            bytes: push_word(&mut text, word),
            bounds: self.bounds(*area),
        };
        let words: Vec<_> = phrase.words.iter().map(place).collect();
        let bounds = words.iter().map(|word| word.bounds).reduce(Bounds::union)?;
        let size = (phrase.size as f32).min(f32::MAX);
        Some(Span::new(
            text,
            channel,
            Place::Page(OnPage { page: self.number, bounds, size, bold: phrase.bold, words }),
        ))
    }

    pub(crate) fn new(number: u32, size: Size) -> Self {
        Self { number, size: PageSize { width: size.width as f32, height: size.height as f32 } }
    }

    /// Text that fills an area and has no words of its own there, such as a QR code's.
    pub(crate) fn block(self, text: &str, area: Rect, channel: Channel) -> Span {
        let place = OnPage {
            page: self.number,
            bounds: self.bounds(area),
            size: BLOCK_TYPE,
            bold: false,
            words: Vec::new(),
        };
        Span::new(text, channel, Place::Page(place))
    }

    pub(crate) fn gap(self, why: impl Into<String>) -> Gap {
        Gap { page: Some(self.number), why: why.into() }
    }

    /// What lies outside the page is placed at its edge.
    pub(crate) fn bounds(self, area: Rect) -> Bounds {
        let fraction = |points: f64, whole: f32| {
            let fraction = points as f32 / whole;
            if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) }
        };
        let PageSize { width, height } = self.size;
        Bounds {
            left: fraction(area.x0, width),
            top: fraction(area.y0, height),
            right: fraction(area.x1, width),
            bottom: fraction(area.y1, height),
        }
    }
}

impl Phrase {
    pub(crate) fn moved(&self, by: Affine) -> Self {
        let words =
            self.words.iter().map(|(word, area)| (word.clone(), by.transform_rect_bbox(*area)));
        Self {
            words: words.collect(),
            size: self.size * by.determinant().abs().sqrt(),
            bold: self.bold,
        }
    }
}
