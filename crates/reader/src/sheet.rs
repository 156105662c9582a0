//! Places text on a page, whether it was drawn there or read from its pixels.

use countersign_agents::message::{Bounds, Channel, OnPage, PageSize, Place, Span, Word};
use hayro::kurbo::Rect;

use crate::text::push_word;

/// A gap wider than this many ems ends a phrase.
pub(crate) const PHRASE_GAP: f64 = 0.9;

/// One page of a document.
#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    pub number: u32,
    pub size: PageSize,
}

/// Words on one baseline, with their boxes in points.
pub(crate) struct Phrase {
    pub words: Vec<(String, Rect)>,
    pub size: f64,
    pub bold: bool,
}

impl Sheet {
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
