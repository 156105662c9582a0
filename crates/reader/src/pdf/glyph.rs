//! One character as a page draws it. Lengths are in points, from the top left of the page as shown.

use countersign_domain::message::{Channel, Concealment};
use foldhash::HashMap;
use hayro::hayro_interpret::{
    font::{self, GlyphIdentifier, GlyphRun, OutlineGlyph},
    hayro_cmap::BfString,
};
use kurbo::{Affine, CubicBez, Line, PathSeg, Point, Rect, Vec2};
use unicode_normalization::UnicodeNormalization;

/// Stands for a glyph whose font does not say which character it is.
pub(super) const UNMAPPED: char = char::REPLACEMENT_CHARACTER;

const UNITS_PER_EM: f64 = 1000.0;
/// The width, in ems, of a glyph whose font gives none.
const USUAL_ADVANCE: f64 = 0.5;
const ASCENT: f64 = 0.8;
const DESCENT: f64 = 0.2;
/// Below the crossbars of most letters and above their serifs, in font units.
const STEM_HEIGHT: f64 = 171.0;
/// Regular faces have stems of 70 to 105 font units, and bold ones from 125.
const BOLD_STEM: f64 = 120.0;
/// How many of a run's codes are remembered.
const MOST_KNOWN: usize = 48;

#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub character: char,
    pub origin: Point,
    /// One unit along the baseline.
    pub direction: Vec2,
    /// One em, from the baseline upwards.
    pub up: Vec2,
    pub advance: f64,
    /// The height of the type, and the width of its em.
    pub size: f64,
    pub em: f64,
    pub bold: bool,
    /// Whether the font has no shape for it.
    pub blank: bool,
    /// Its place in the order of painting, shared by the glyphs of one operator.
    pub order: usize,
    pub channel: Channel,
    pub hidden: Option<Concealment>,
}

impl Glyph {
    /// A ligature gives a glyph for each of its letters.
    pub(super) fn append_run(
        glyphs: &mut Vec<Self>,
        run: &GlyphRun,
        transform: Affine,
        order: usize,
        channel: Channel,
        stems: &mut Stems,
    ) {
        let start = glyphs.len();
        let mut letters = String::new();
        let mut known: Vec<(u32, Letter)> = Vec::with_capacity(run.glyphs().len().min(MOST_KNOWN));
        for drawn in run.glyphs() {
            // A run has one font, in which a look-up is slow.
            let code = drawn.char_code();
            let Letter { advance, stem, mapped } = match known.iter().find(|it| it.0 == code) {
                Some((_, letter)) => letter.clone(),
                None => {
                    let letter = Letter::of(drawn, stems);
                    known.extend((known.len() < MOST_KNOWN).then(|| (code, letter.clone())));
                    letter
                }
            };
            let [a, b, c, d, x, y] = (transform * drawn.transform()).as_coeffs();
            let (along, up) = (Vec2::new(a, b) * UNITS_PER_EM, Vec2::new(c, d) * UNITS_PER_EM);
            let (origin, em) = (Point::new(x, y), along.length());
            if !(origin.is_finite() && up.is_finite() && em.is_finite()) {
                continue;
            }
            let direction = if em > 0.0 { along / em } else { Vec2::new(1.0, 0.0) };
            spell(mapped, stem.is_none(), advance != Some(0.0), &mut letters);
            let ems = advance.map_or(USUAL_ADVANCE, |units| f64::from(units) / UNITS_PER_EM);
            let advance = ems * em / letters.chars().count() as f64;
            glyphs.extend(letters.chars().zip(0..).map(|(character, index)| Self {
                character,
                origin: origin + direction * advance * f64::from(index),
                direction,
                up,
                advance,
                size: direction.cross(up).abs(),
                em,
                bold: stem.is_some_and(|stem| stem >= BOLD_STEM),
                blank: stem.is_none(),
                order,
                channel,
                hidden: None,
            }));
        }
        if run.glyphs().first().is_some_and(|first| matches!(**first, font::Glyph::Type3(_))) {
            size_by_advance(&mut glyphs[start..]);
        }
    }

    pub(super) fn is_space(&self) -> bool {
        self.character == ' '
    }

    pub(super) fn end(&self) -> Point {
        self.origin + self.direction * self.advance
    }

    pub(super) fn bounds(&self) -> Rect {
        let (above, below) = (self.up * ASCENT, self.up * -DESCENT);
        let diagonal = Rect::from_points(self.origin + below, self.end() + above);
        diagonal.union_pt(self.origin + above).union_pt(self.end() + below)
    }
}

/// What a font says of one code.
#[derive(Clone)]
struct Letter {
    advance: Option<f32>,
    stem: Option<f64>,
    mapped: Option<BfString>,
}

impl Letter {
    fn of(drawn: &font::Glyph, stems: &mut Stems) -> Self {
        let (advance, stem) = match drawn {
            font::Glyph::Outline(outline) => (outline.advance_width(), stems.of(outline)),
            font::Glyph::Type3(procedure) => (procedure.advance_width(), Some(0.0)),
        };
        Self { advance, stem, mapped: drawn.as_unicode() }
    }
}

fn spell(mapped: Option<BfString>, blank: bool, is_wide: bool, letters: &mut String) {
    letters.clear();
    let unknown = if blank { ' ' } else { UNMAPPED };
    let mut add = |character: char| match character {
        // A soft hyphen that takes up room is a hyphen.
        '\u{AD}' if is_wide => letters.push('-'),
        '\u{FB00}'..='\u{FB06}' => letters.extend(character.nfkc()),
        '\u{E000}'..='\u{F8FF}' => letters.push(unknown),
        _ if character.is_control() => letters.push(unknown),
        _ if character.is_whitespace() => letters.push(' '),
        _ => letters.push(character),
    };
    match mapped {
        Some(BfString::Char(character)) => add(character),
        Some(BfString::String(string)) if !string.is_empty() => string.chars().for_each(add),
        _ => add(unknown),
    }
}

/// A Type 3 font chooses its own units, so its nominal size may say nothing of how big it looks.
fn size_by_advance(glyphs: &mut [Glyph]) {
    let apparent =
        glyphs.iter().map(|glyph| glyph.advance).sum::<f64>() / glyphs.len() as f64 / USUAL_ADVANCE;
    for glyph in glyphs.iter_mut().filter(|glyph| !(0.3..3.0).contains(&(apparent / glyph.size))) {
        (glyph.size, glyph.em) = (apparent.abs(), apparent.abs());
        glyph.up = Vec2::new(glyph.direction.y, -glyph.direction.x) * glyph.size;
    }
}

/// How thick each glyph's strokes are. Font names are too often `F1` to tell bold by.
#[derive(Default)]
pub(super) struct Stems(HashMap<GlyphIdentifier, Option<f64>>);

impl Stems {
    /// `None` for a glyph with no shape.
    fn of(&mut self, glyph: &OutlineGlyph) -> Option<f64> {
        *self.0.entry(glyph.identifier()).or_insert_with(|| {
            let outline = glyph.outline();
            outline.segments().next()?;
            let cut = Line::new((-UNITS_PER_EM, STEM_HEIGHT), (2.0 * UNITS_PER_EM, STEM_HEIGHT));
            let reaches = |segment: &PathSeg| {
                let CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
                let heights = [p0, p1, p2, p3].map(|point| point.y);
                heights.iter().any(|&y| y <= STEM_HEIGHT)
                    && heights.iter().any(|&y| y >= STEM_HEIGHT)
            };
            let crossings =
                outline.segments().filter(reaches).flat_map(|it| it.intersect_line(cut));
            let mut edges: Vec<_> =
                crossings.map(|crossing| crossing.line_t * cut.length()).collect();
            edges.sort_by(f64::total_cmp);
            Some(edges.chunks_exact(2).map(|stroke| stroke[1] - stroke[0]).fold(0.0, f64::max))
        })
    }
}
