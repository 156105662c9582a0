//! How one domain relates to another.

use serde::Serialize;

use super::{
    Host,
    distance::{SIMILAR, SLIP, TWIN, TYPO, distance},
    vocabulary::VOCABULARY,
};
use crate::{
    prelude::*,
    text::glyphs::{latin, letters, outline},
};

/// From this many letters on, a name does not turn up as a word of someone else's by chance.
const DISTINCT_WORD: usize = 5;
/// The same, where nothing marks off the word: `apple` is in `pineapple`.
const DISTINCT_RUN: usize = 10;

/// What `domain compare` prints, beside the two names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Comparison {
    pub relation: Relation,
    /// How a lookalike is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub technique: Option<Technique>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Same,
    Subdomain,
    Sibling,
    Lookalike,
    Unrelated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Technique {
    Homoglyph,
    Hyphenation,
    InsertedDot,
    Typo,
    AddedWord,
    SuffixInName,
    NameAsSubdomain,
}

impl Technique {
    /// Completes "it imitates the domain …".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Homoglyph => "with letters that look alike",
            Self::Hyphenation => "with a hyphen added or dropped",
            Self::InsertedDot => "with a dot moved or put in",
            Self::Typo => "with a small change of spelling",
            Self::AddedWord => "with a word added or changed",
            Self::SuffixInName => "with its ending worked into the name",
            Self::NameAsSubdomain => "by putting that name in front of someone else's domain",
        }
    }
}

/// What else ties the candidate to the official name's owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// Nothing, so the likeness has to be beyond chance.
    Unprompted,
    /// It writes in the owner's name, so a looser likeness is no accident.
    Claimed,
}

/// Takes Unicode or punycode, in any case. What is not a domain is unrelated to everything.
pub fn compare(official: &str, candidate: &str) -> Comparison {
    match (Host::parse(official), Host::parse(candidate)) {
        (Some(official), Some(candidate)) => relate(&official, &candidate, Context::Unprompted),
        _ => Comparison { relation: Relation::Unrelated, technique: None },
    }
}

pub fn relate(official: &Host, candidate: &Host, context: Context) -> Comparison {
    let plain = |relation| Comparison { relation, technique: None };
    if official == candidate || official.registrable() == candidate.as_str() {
        plain(Relation::Same)
    } else if official.same_owner(candidate) {
        plain(Relation::Subdomain)
    } else if official.name() == candidate.name() {
        plain(Relation::Sibling)
    } else if let technique @ Some(_) = technique(official, candidate, context) {
        Comparison { relation: Relation::Lookalike, technique }
    } else {
        plain(Relation::Unrelated)
    }
}

fn technique(official: &Host, candidate: &Host, context: Context) -> Option<Technique> {
    let (name, other) = (official.name(), candidate.name());
    if name.replace('-', "") == other.replace('-', "") {
        return Some(Technique::Hyphenation);
    }
    let in_full = outline(&format!("{name}{}", official.suffix()));
    let labels = candidate.labels();
    let joined = outline(&labels.concat());
    let is_dotted = labels.len() > 1 && joined == outline(&name)
        || in_full == format!("{joined}{}", outline(candidate.suffix()));
    if outline(&other) == in_full {
        Some(Technique::SuffixInName)
    } else if is_dotted && outline(&other) != outline(&name) {
        Some(Technique::InsertedDot)
    } else {
        respelling(&name, &other, context)
            .or_else(|| adds_words(&name, &other, context).then_some(Technique::AddedWord))
            .or_else(|| is_subdomain_lure(official, &labels).then_some(Technique::NameAsSubdomain))
    }
}

pub fn respelling(name: &str, other: &str, context: Context) -> Option<Technique> {
    let (name_letters, other_letters) = (letters(name), letters(other));
    let length = name_letters.chars().count();
    // A hyphen may be the letter that was mistyped, or may have come and gone beside the typo.
    let without_hyphens = distance(&name_letters, &other_letters);
    let has_hyphen = name.contains('-') || other.contains('-');
    let with_hyphens = has_hyphen.then(|| distance(&latin(name), &latin(other))).flatten();
    let cost = without_hyphens.into_iter().chain(with_hyphens).min()?;
    // Nobody reaches for another alphabet by accident.
    let context = if name.is_ascii() && !other.is_ascii() { Context::Claimed } else { context };
    let technique = if cost < SIMILAR { Technique::Homoglyph } else { Technique::Typo };
    (cost <= tolerance(length, context)).then_some(technique)
}

/// Short names are one letter from many honest ones: `gm` does not imitate `ge`.
fn tolerance(length: usize, context: Context) -> u8 {
    match (length, context) {
        (..=3, _) => 2 * TWIN,
        (4, Context::Unprompted) => SIMILAR - TWIN,
        (5, Context::Unprompted) => SLIP,
        (..=8, _) | (_, Context::Unprompted) => TYPO + 2 * TWIN,
        (_, Context::Claimed) => 2 * TYPO + 2 * TWIN,
    }
}

fn adds_words(name: &str, other: &str, context: Context) -> bool {
    let wanted = outline(name);
    let length = wanted.chars().count();
    let is_a_word = || word_runs(other).iter().any(|run| outline(run) == wanted);
    let is_distinct =
        length >= DISTINCT_RUN || context == Context::Claimed && length > DISTINCT_WORD;
    let is_baited = |core: &String| {
        outline(core) == wanted
            || length >= DISTINCT_RUN && respelling(name, core, Context::Unprompted).is_some()
    };
    is_distinct && outline(other).contains(&wanted)
        || length >= DISTINCT_WORD && is_a_word()
        || cores(other, length).iter().any(is_baited)
        || swaps_last_word(name, other)
}

/// `brindle-billing` for `brindle-tools`.
fn swaps_last_word(name: &str, other: &str) -> bool {
    let split = name.rsplit_once('-').zip(other.rsplit_once('-'));
    split.is_some_and(|((first, _), (other_first, last))| {
        first == other_first && first.len() >= DISTINCT_WORD && VOCABULARY.lures.contains(last)
    })
}

/// What is left of a label once lure words are taken off either end. Two letters glued to a short
/// name make another word too often (`visa` and `visage`), so they need a hyphen.
fn cores(label: &str, name_length: usize) -> Vec<String> {
    let label = latin(label);
    let is_bait = |part: &str| {
        let glued = !part.contains('-');
        let shortest = match name_length {
            ..=3 if glued => 5,
            4..=DISTINCT_WORD if glued => 3,
            _ => 2,
        };
        let words: Vec<_> = part.split('-').filter(|word| !word.is_empty()).collect();
        part.is_empty()
            || part.len() >= shortest && words.iter().all(|word| VOCABULARY.lures.contains(word))
    };
    let cuts = || label.char_indices().map(|(at, _)| at).chain([label.len()]);
    let ends: Vec<_> = cuts().filter(|&end| is_bait(&label[end..])).collect();
    let starts = cuts().filter(|&start| is_bait(&label[..start]));
    let spans = starts.flat_map(|start| ends.iter().map(move |&end| start..end));
    let inner = spans.filter(|span| !span.is_empty() && span.len() < label.len());
    inner.map(|span| label[span].to_owned()).collect()
}

/// Every run of up to four consecutive words, where hyphens and dots part the words.
fn word_runs(text: &str) -> Vec<String> {
    let words: Vec<_> = text.split(['-', '.']).collect();
    (1..=4).flat_map(|count| words.windows(count).map(<[_]>::concat)).collect()
}

/// `brindle.com.remit.net`, and for a distinct name `brindle.remit.net`.
fn is_subdomain_lure(official: &Host, labels: &[String]) -> bool {
    let name = outline(&official.name());
    let in_full = format!("{name}{}", outline(official.suffix()));
    let is_distinct = name.chars().count() >= DISTINCT_WORD && !is_lure(&official.name());
    let runs = word_runs(&labels.join("."));
    runs.iter().map(|run| outline(run)).any(|run| run == in_full || is_distinct && run == name)
}

fn is_lure(word: &str) -> bool {
    VOCABULARY.lures.contains(word)
}

/// The outlines of the names that this host could be built around, by adding words or labels.
pub(crate) fn embedded_names(host: &Host) -> Vec<String> {
    let runs = word_runs(&host.labels().join("."));
    let all = runs.into_iter().chain(cores(&host.name(), DISTINCT_RUN));
    all.filter(|name| !is_lure(name)).map(|name| outline(&name)).collect()
}
