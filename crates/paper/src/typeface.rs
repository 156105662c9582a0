//! The embedded fonts, and breaking text into lines.

use std::sync::LazyLock;

use krilla::text::Font;
use skrifa::{
    FontRef, MetadataProvider,
    charmap::Charmap,
    instance::{LocationRef, Size},
    metrics::GlyphMetrics,
};

/// Stands for a character that the fonts lack, so that the reader sees that something is there.
const MISSING: char = '□';

pub(crate) static REGULAR: LazyLock<Typeface> =
    LazyLock::new(|| Typeface::load(include_bytes!("../fonts/Inter-Regular.otf")));
pub(crate) static BOLD: LazyLock<Typeface> =
    LazyLock::new(|| Typeface::load(include_bytes!("../fonts/Inter-SemiBold.otf")));

pub(crate) struct Typeface {
    pub(crate) font: Font,
    glyphs: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
}

impl Typeface {
    fn load(bytes: &'static [u8]) -> Self {
        let tables = FontRef::new(bytes).expect("the font is built in");
        Self {
            font: Font::new(bytes.into(), 0).expect("the font is built in"),
            glyphs: tables.charmap(),
            metrics: tables.glyph_metrics(Size::unscaled(), LocationRef::default()),
        }
    }

    /// In ems. The fonts have no kerning or ligatures, so advances simply add up.
    fn advance(&self, letter: char) -> f32 {
        let units = self.glyphs.map(letter).and_then(|glyph| self.metrics.advance_width(glyph));
        units.unwrap_or_default() / self.font.units_per_em()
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
