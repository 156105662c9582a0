//! Groups glyphs into words and phrases. Distances are in ems.
//!
//! The order of painting decides first and position second, so that text painted over other text
//! stays apart from it.

use countersign_domain::message::{Channel, Concealment, Span};
use foldhash::HashSet;
use kurbo::Rect;
use unicode_normalization::char::compose;

use super::glyph::{Glyph, UNMAPPED};
use crate::canvas::{Canvas, PHRASE_GAP, Phrase};

const WORD_GAP: f64 = 0.15;
/// Some programs draw a space and then step back over it.
const NARROWEST_SPACE: f64 = 0.04;
/// Kerning pulls a glyph back into its neighbour by no more than this.
const KERNING: f64 = 0.25;
const BASELINE_DRIFT: f64 = 0.25;
/// A second impression this close to the first makes it look bold.
const OVERPRINT: f64 = 0.12;
const WIDEST_TRACKING: f64 = 0.6;
/// This many single letters in a row are one spaced-out word.
const SPACED_LETTERS: usize = 4;
/// How many overlapping phrases on one line a word may choose between.
const OPEN_PHRASES: usize = 4;
/// Type that differs in size by more than this belongs to another phrase.
const SIZE_RATIO: f64 = 1.6;
/// This many unmapped glyphs in a run are text, and not bullets or icons.
const UNMAPPED_LETTERS: usize = 6;
/// Accents that TeX draws as glyphs of their own, with their combining forms.
const ACCENTS: [(char, char); 7] = [
    ('¨', '\u{308}'),
    ('´', '\u{301}'),
    ('`', '\u{300}'),
    ('ˆ', '\u{302}'),
    ('˜', '\u{303}'),
    ('¸', '\u{327}'),
    ('˙', '\u{307}'),
];

/// Glyphs painted one after another with no gap: a word, or part of one.
struct Piece<'a> {
    glyphs: &'a [Glyph],
    /// The run that it was painted in, and its place there.
    run: usize,
    index: usize,
    /// The run's direction in degrees, and its distance across that direction.
    angle: i32,
    baseline: f64,
    start: f64,
    end: f64,
    /// Where the next piece of the run starts.
    next: Option<f64>,
}

/// The phrases of a page, in reading order.
pub(super) fn spans(glyphs: Vec<Glyph>, canvas: Canvas) -> Vec<Span> {
    let mut glyphs = without_overprint(glyphs);
    glyphs.dedup_by(join_accent);
    let originals = take_patched_numbers(&mut glyphs);
    let runs = glyphs.chunk_by(|a, b| manner(a) == manner(b)).flat_map(runs);
    let runs = runs.chain(originals.iter().map(Vec::as_slice));
    let mut pieces: Vec<_> = runs.enumerate().flat_map(|(index, run)| pieces(run, index)).collect();
    pieces.sort_by(|a, b| a.group().cmp(&b.group()).then(a.baseline.total_cmp(&b.baseline)));

    let (mut spans, mut seen) = (Vec::new(), HashSet::default());
    let mut rest = pieces.as_mut_slice();
    while let Some(first) = rest.first() {
        let (group, lowest) = (first.group(), first.baseline + BASELINE_DRIFT * first.size());
        let count = rest
            .iter()
            .take_while(|piece| piece.group() == group && piece.baseline <= lowest)
            .count();
        let (line, after) = rest.split_at_mut(count.max(1));
        line.sort_by(|a, b| a.start.total_cmp(&b.start));
        seen.clear();
        for phrase in phrases(line) {
            let place = (phrase[0].start / phrase[0].size()).round() as i64;
            spans.extend(
                span(&phrase, canvas).filter(|span| seen.insert((place, span.text.clone()))),
            );
        }
        rest = after;
    }
    spans
}

/// Removes the visible runs that cannot be spelt out, and says where they are.
pub(super) fn take_unmapped(glyphs: &mut Vec<Glyph>) -> Option<Rect> {
    let is_unmapped = |glyph: &&Glyph| {
        glyph.character == UNMAPPED && glyph.hidden.is_none() && glyph.channel != Channel::TextLayer
    };
    glyphs.iter().find(is_unmapped)?;
    let all = std::mem::take(glyphs);
    let count = |run: &[Glyph]| run.iter().filter(is_unmapped).count();
    // Once a font is known to be unmapped, its short runs are text as well.
    let least =
        if runs(&all).any(|run| count(run) >= UNMAPPED_LETTERS) { 1 } else { UNMAPPED_LETTERS };
    let (lost, kept): (Vec<_>, Vec<_>) = runs(&all).partition(|run| count(run) >= least);
    *glyphs = kept.concat();
    lost.into_iter().flatten().map(Glyph::bounds).reduce(|a, b| a.union(b))
}

fn manner(glyph: &Glyph) -> impl Ord + use<> {
    (glyph.channel, glyph.hidden.map(|why| why as u8))
}

/// Keeps one impression of text that is painted twice to look bold, shadowed or outlined.
fn without_overprint(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let twins = |(a, b): (&Glyph, &Glyph)| {
        a.character == b.character
            && a.origin.distance(b.origin) <= (OVERPRINT * a.size).min(a.advance / 2.0)
    };
    let (mut previous, mut start, mut repeats) = (0..0, 0, HashSet::default());
    while let Some(&Glyph { order, .. }) = glyphs.get(start) {
        let (before, rest) = glyphs.split_at_mut(start);
        let length = rest.iter().take_while(|glyph| glyph.order == order).count();
        let (kept, impression) = (&mut before[previous.clone()], &rest[..length]);
        if kept.len() == length && kept.iter().zip(impression).all(twins) {
            for (first, second) in kept.iter_mut().zip(impression) {
                first.bold |= first.hidden.is_none() && second.hidden.is_none();
                if second.hidden.is_none() && first.hidden.is_some() {
                    *first = second.clone();
                }
            }
            repeats.extend(start..start + length);
        } else {
            previous = start..start + length;
        }
        start += length;
    }
    let mut places = 0..;
    glyphs.retain(|_| places.next().is_some_and(|place| !repeats.contains(&place)));
    glyphs
}

fn join_accent(second: &mut Glyph, first: &mut Glyph) -> bool {
    let composed = |letter: &Glyph, accent: &Glyph| {
        let (_, combining) = ACCENTS.iter().find(|(spacing, _)| *spacing == accent.character)?;
        let stacked = letter.origin.distance(accent.origin) < letter.size / 2.0
            && gap(first, second) < -WORD_GAP;
        Some(Glyph {
            character: compose(letter.character, *combining).filter(|_| stacked)?,
            ..letter.clone()
        })
    };
    composed(first, second)
        .or_else(|| composed(second, first))
        .map(|letter| *first = letter)
        .is_some()
}

/// Where a patch covers only some digits of a number, the whole line as it first stood.
fn take_patched_numbers(glyphs: &mut Vec<Glyph>) -> Vec<Vec<Glyph>> {
    let is_covered = |glyph: &Glyph| glyph.hidden == Some(Concealment::Covered);
    let is_digit = |glyph: &Glyph| glyph.character.is_ascii_digit();
    if !glyphs.iter().any(is_covered) {
        return Vec::new();
    }
    let is_patched = |run: &[Glyph]| {
        run.iter().any(|glyph| is_digit(glyph) && is_covered(glyph))
            && run.iter().any(|glyph| is_digit(glyph) && glyph.hidden.is_none())
    };
    let covered = |glyph: &Glyph| Glyph { hidden: Some(Concealment::Covered), ..glyph.clone() };
    let mut originals = Vec::new();
    for run in runs(&std::mem::take(glyphs)) {
        let patched = is_patched(run);
        originals.extend(patched.then(|| run.iter().map(covered).collect()));
        glyphs.extend(run.iter().filter(|glyph| !(patched && is_covered(glyph))).cloned());
    }
    originals
}

/// Stretches of glyphs that follow one another along a baseline.
fn runs(glyphs: &[Glyph]) -> impl Iterator<Item = &[Glyph]> {
    glyphs.chunk_by(|a, b| {
        let step = b.origin - a.origin;
        a.direction.dot(b.direction) > 0.99
            && a.direction.cross(step).abs() <= BASELINE_DRIFT * a.size.max(b.size)
            && a.direction.dot(step) >= -NARROWEST_SPACE * a.size
            && (a.is_space() || gap(a, b) >= -KERNING)
            && gap(a, b) <= PHRASE_GAP
    })
}

fn gap(a: &Glyph, b: &Glyph) -> f64 {
    a.direction.dot(b.origin - a.end()) / a.size.max(b.size).max(f64::EPSILON)
}

fn pieces(run: &[Glyph], number: usize) -> Vec<Piece<'_>> {
    let word_gap = WORD_GAP + tracking(run);
    let (direction, origin) = (run[0].direction, run[0].origin.to_vec2());
    let words =
        run.split(Glyph::is_space).flat_map(|word| word.chunk_by(|a, b| gap(a, b) <= word_gap));
    let angle = (direction.atan2().to_degrees().round() as i32).rem_euclid(360);
    let piece = |(index, glyphs): (usize, _)| {
        let glyphs: &[Glyph] = glyphs;
        let end = glyphs
            .iter()
            .map(|glyph| direction.dot(glyph.end().to_vec2()))
            .fold(f64::MIN, f64::max);
        let start = direction.dot(glyphs[0].origin.to_vec2());
        Piece {
            glyphs,
            run: number,
            index,
            angle,
            baseline: direction.cross(origin),
            start,
            end,
            next: None,
        }
    };
    let mut pieces: Vec<_> = words.enumerate().map(piece).collect();
    for index in 1..pieces.len() {
        pieces[index - 1].next = Some(pieces[index].start);
    }
    pieces
}

/// The space that a letter-spaced run puts between all of its letters.
fn tracking(run: &[Glyph]) -> f64 {
    let pairs = run.windows(2).filter(|pair| !pair.iter().any(Glyph::is_space));
    let mut gaps = Vec::with_capacity(run.len());
    gaps.extend(pairs.map(|pair| gap(&pair[0], &pair[1])));
    if gaps.len() < SPACED_LETTERS - 1 {
        return 0.0;
    }
    let lower_third = gaps.len() / 3;
    let usual = *gaps.select_nth_unstable_by(lower_third, f64::total_cmp).1;
    if usual <= WIDEST_TRACKING { usual.max(0.0) } else { 0.0 }
}

impl Piece<'_> {
    fn size(&self) -> f64 {
        self.glyphs[0].size.max(f64::EPSILON)
    }

    fn group(&self) -> impl Ord + use<> {
        (manner(&self.glyphs[0]), self.angle)
    }

    fn gap_to(&self, next: &Self) -> f64 {
        (next.start - self.end) / self.size().max(next.size())
    }

    fn was_painted_before(&self, next: &Self) -> bool {
        self.run == next.run && self.index + 1 == next.index
    }

    /// Whether a piece painted at another time fits after this one, on top of nothing.
    fn has_room_for(&self, other: &Self) -> bool {
        let similar = (1.0 / SIZE_RATIO..SIZE_RATIO).contains(&(self.size() / other.size()));
        let is_free = self.next.is_none_or(|next| other.end <= next + KERNING * self.size());
        similar && is_free && (-KERNING..=PHRASE_GAP).contains(&self.gap_to(other))
    }

    fn is_one_letter(&self) -> bool {
        matches!(self.glyphs, [only] if only.character.is_alphabetic())
    }
}

fn phrases<'a>(line: &'a [Piece<'a>]) -> Vec<Vec<&'a Piece<'a>>> {
    let mut phrases: Vec<Vec<&Piece>> = Vec::new();
    for piece in line {
        let open = phrases.len().saturating_sub(OPEN_PHRASES)..phrases.len();
        let ending = |fits: &dyn Fn(&Piece) -> bool| {
            open.clone().find(|&index| phrases[index].last().is_some_and(|last| fits(last)))
        };
        let own =
            ending(&|last| last.was_painted_before(piece) && last.gap_to(piece) <= PHRASE_GAP);
        match own.or_else(|| ending(&|last| last.has_room_for(piece))) {
            Some(index) => phrases[index].push(piece),
            None => phrases.push(vec![piece]),
        }
    }
    phrases
}

/// For each piece, whether it continues the word before it.
fn continuations(pieces: &[&Piece]) -> Vec<bool> {
    let touch = |a: &Piece, b: &Piece| {
        a.gap_to(b)
            <= if a.was_painted_before(b) {
                NARROWEST_SPACE * (a.glyphs[0].em / a.size()).min(1.0)
            } else {
                WORD_GAP
            }
    };
    let mut joined: Vec<_> =
        [false].into_iter().chain(pieces.windows(2).map(|pair| touch(pair[0], pair[1]))).collect();
    let mut start = 0;
    for letters in pieces.chunk_by(|a, b| a.is_one_letter() && b.is_one_letter()) {
        if letters.len() >= SPACED_LETTERS {
            let gaps = || letters.windows(2).map(|pair| pair[0].gap_to(pair[1]));
            let widest = gaps().fold(f64::MAX, f64::min) + WORD_GAP;
            gaps().zip(&mut joined[start + 1..]).for_each(|(gap, joined)| *joined |= gap <= widest);
        }
        start += letters.len();
    }
    joined
}

fn span(pieces: &[&Piece], canvas: Canvas) -> Option<Span> {
    let mut words: Vec<(String, Rect)> = Vec::new();
    for (piece, continues) in pieces.iter().zip(continuations(pieces)) {
        let text = piece.glyphs.iter().map(|glyph| glyph.character);
        let bounds = piece.glyphs.iter().map(Glyph::bounds).reduce(|a, b| a.union(b))?;
        match words.last_mut() {
            Some((word, area)) if continues => {
                word.extend(text);
                *area = area.union(bounds);
            }
            _ => words.push((text.collect(), bounds)),
        }
    }
    // A bullet or an icon says nothing, whereas a hole in a word must show.
    words.retain(|(word, _)| word.chars().any(|character| character != UNMAPPED));
    let glyphs = || pieces.iter().flat_map(|piece| piece.glyphs);
    let letters = || glyphs().filter(|glyph| glyph.character.is_alphanumeric());
    let bold = 3 * letters().filter(|glyph| glyph.bold).count() > 2 * letters().count();
    let size = pieces.iter().max_by_key(|piece| piece.glyphs.len())?.size();
    let first = glyphs().next()?;
    Some(Span { hidden: first.hidden, ..canvas.span(Phrase { words, size, bold }, first.channel)? })
}
