//! The embedded fonts, and breaking text into lines.

use std::sync::LazyLock;

use skrifa::{
    FontRef, MetadataProvider, Tag,
    charmap::Charmap,
    instance::{LocationRef, Size},
    metrics::{GlyphMetrics, Metrics},
};
use subsetter::GlyphRemapper;

use crate::WriteError;

/// Stands for a character that the fonts lack, so that the reader sees that something is there.
const MISSING: char = '□';

pub(crate) static REGULAR: LazyLock<Typeface> =
    LazyLock::new(|| Typeface::load("Inter-Regular", include_bytes!("../fonts/Inter-Regular.otf")));
pub(crate) static BOLD: LazyLock<Typeface> = LazyLock::new(|| {
    Typeface::load("Inter-SemiBold", include_bytes!("../fonts/Inter-SemiBold.otf"))
});

pub(crate) struct Typeface {
    pub(crate) name: &'static str,
    font: FontRef<'static>,
    glyphs: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
    units_per_em: f32,
}

impl Typeface {
    fn load(name: &'static str, bytes: &'static [u8]) -> Self {
        let font = FontRef::new(bytes).expect("the font is built in");
        Self {
            name,
            glyphs: font.charmap(),
            metrics: font.glyph_metrics(Size::unscaled(), LocationRef::default()),
            units_per_em: font
                .metrics(Size::unscaled(), LocationRef::default())
                .units_per_em
                .into(),
            font,
        }
    }

    pub(crate) fn glyph(&self, letter: char) -> u16 {
        self.glyphs.map(letter).and_then(|glyph| glyph.to_u32().try_into().ok()).unwrap_or_default()
    }

    /// How far the letters reach at this size.
    pub(crate) fn extent(&self, size: f32) -> Metrics {
        self.font.metrics(Size::new(size), LocationRef::default())
    }

    /// These glyphs alone, under their new numbers, in the Compact Font Format.
    pub(crate) fn outlines(&self, glyphs: &GlyphRemapper) -> Result<Vec<u8>, WriteError> {
        let subset = subsetter::subset(self.font.data().as_bytes(), 0, glyphs)
            .map_err(|error| WriteError(error.to_string()))?;
        let table = FontRef::new(&subset).ok().and_then(|font| font.table_data(Tag::new(b"CFF ")));
        let table = table.ok_or_else(|| WriteError(format!("{} has no outlines", self.name)))?;
        Ok(table.as_bytes().to_vec())
    }

    /// In ems. The fonts have no kerning or ligatures, so advances simply add up.
    pub(crate) fn advance(&self, letter: char) -> f32 {
        let units = self.glyphs.map(letter).and_then(|glyph| self.metrics.advance_width(glyph));
        units.unwrap_or_default() / self.units_per_em
    }

    pub(crate) fn ems(&self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    /// At most `limit` lines of `ems` each. A word longer than a line is split, and text that is
    /// left over becomes an ellipsis.
    pub(crate) fn wrap(&self, text: &str, ems: f32, limit: usize) -> Vec<String> {
        let words = text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars()));
        let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0.0);
        for letter in words.skip(1) {
            let letter = if self.glyphs.map(letter).is_some() { letter } else { MISSING };
            if letter != ' ' && used + self.advance(letter) > ems {
                if lines.len() + 1 >= limit {
                    while self.ems(&line) + self.advance('…') > ems && line.pop().is_some() {}
                    line.push('…');
                    break;
                }
                let (full, carried) = line.rsplit_once(' ').unwrap_or((&line, ""));
                lines.push(full.to_owned());
                line = carried.to_owned();
                used = self.ems(&line);
            }
            line.push(letter);
            used += self.advance(letter);
        }
        lines.push(line);
        lines
    }
}
