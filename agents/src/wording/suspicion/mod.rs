//! How much a mail's prose is like that of the example mails that needed a person.
//!
//! Grammar finds a request that is made in known words, and misses a hint. So each sentence is also
//! weighed, by tables that `soak wording` fits. A mail scores what its worst few sentences in a row
//! do, so no amount of harmless text around them lowers it.

mod features;

use core::ops::Range;

use countersign_domain::{case::Case, invoice::Invoice};

use super::{
    Sentence, Wording,
    text::Origin,
    vocabulary::Meaning::{self, *},
};
use crate::{
    prelude::*,
    text::{Table, compiled},
};

/// The feature that every run of sentences has once.
pub const BIAS: &str = "(bias)";
/// Scores are log odds. Above this, prose is held whatever grammar makes of it.
pub const SUSPECT: f32 = 0.5;
/// The same for a supplier's prose that has no word of the topic.
const SUSPECT_OFF_TOPIC: f32 = 2.0;
const TOPIC: [Meaning; 12] =
    [Details, Bank, Account, Pay, Payment, Bill, Owed, Ledger, Where, Portal, Halt, Contact];
/// Below this it is harmless, though grammar had a doubt.
const HARMLESS: f32 = -2.0;
/// Fewer words score low for want of evidence either way.
const FEWEST_WORDS_TO_EXCUSE: usize = 15;
const LONGEST_RUN: usize = 4;
/// About what a sentence of fifteen words has.
const USUAL_FEATURES: usize = 40;
/// A greeting or a name has fewer words.
const SHORTEST_SENTENCE: usize = 4;

static SUPPLIERS: Table<f32> = compiled!("wording/suspicion/suppliers");
static STRANGERS: Table<f32> = compiled!("wording/suspicion/strangers");

/// The same words are a supplier's everyday business, and a stranger's fraud.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writer {
    Supplier,
    Stranger,
}

pub(crate) struct Suspicion<'a> {
    score: f32,
    bar: f32,
    words: usize,
    /// The one that weighs most.
    pub(crate) sentence: Sentence<'a>,
}

impl Suspicion<'_> {
    pub(crate) fn is_suspect(&self) -> bool {
        self.score > self.bar
    }

    /// Weights cannot vouch for a sentence that they did not read, or in a language that they lack.
    pub(crate) fn excuses(&self, sentence: Sentence) -> bool {
        self.score < HARMLESS
            && self.words >= FEWEST_WORDS_TO_EXCUSE
            && sentence.is_weighed()
            && sentence.is_in_a_known_language()
    }
}

impl Wording<'_> {
    /// `None` if there is no prose from outside that is news.
    pub(crate) fn suspicion(
        &self,
        writer: Writer,
        is_news: impl Fn(Sentence) -> bool,
    ) -> Option<Suspicion<'_>> {
        let sentences: Vec<_> = self.weighed().filter(|sentence| is_news(*sentence)).collect();
        let table = if writer == Writer::Supplier { &SUPPLIERS } else { &STRANGERS };
        let weigh = |sentence: &Sentence| {
            let features = features::of(*sentence);
            let sum = features.iter().filter_map(|it| table.get(it)).sum();
            Weighed { sum, features: features.len() }
        };
        let weighed: Vec<_> = sentences.iter().map(weigh).collect();
        let (score, run) = worst_run(&weighed)?;
        let worst = run.max_by(|&one, &other| weighed[one].sum.total_cmp(&weighed[other].sum))?;
        let is_on_topic = writer == Writer::Stranger || self.says(&TOPIC);
        let words = sentences.iter().map(|sentence| sentence.words.len()).sum();
        let bar = if is_on_topic { SUSPECT } else { SUSPECT_OFF_TOPIC };
        let score = score + table.get(BIAS).expect("a fitted table has a bias");
        Some(Suspicion { score, bar, words, sentence: sentences[worst] })
    }

    fn weighed(&self) -> impl Iterator<Item = Sentence<'_>> {
        self.sentences().filter(|sentence| sentence.is_weighed())
    }
}

impl Sentence<'_> {
    fn is_weighed(self) -> bool {
        let is_prose = match self.origin() {
            Origin::Mail => self.words.len() >= SHORTEST_SENTENCE || self.is_subject(),
            Origin::Letter => !self.is_label(),
            Origin::Colleague | Origin::Print => return false,
        };
        // A warning uses every word that a fraudster does, and grammar knows where it ends.
        let is_banner = self.has(&[Verify]) && self.has_around(&[Caution]);
        let only_reassures = (self.reassures() || is_banner) && !self.has(&[But]);
        is_prose && !self.is_disclaimer() && !only_reassures
    }
}

/// A sentence's weights, added up, and how many features it has.
#[derive(Clone, Copy)]
pub struct Weighed {
    pub sum: f32,
    pub features: usize,
}

/// The consecutive sentences with the highest score, and that score before the bias.
pub fn worst_run(sentences: &[Weighed]) -> Option<(f32, Range<usize>)> {
    let runs = (0..sentences.len()).flat_map(|start| {
        (start + 1..=sentences.len().min(start + LONGEST_RUN)).map(move |end| start..end)
    });
    let score = |run: &[Weighed]| {
        run.iter().map(|it| it.sum).sum::<f32>() * allowance(run.iter().map(|it| it.features).sum())
    };
    let scored = runs.map(|run| (score(&sentences[run.clone()]), run));
    scored.max_by(|one, other| one.0.total_cmp(&other.0))
}

/// What a sum is multiplied by, so that prose is not suspect merely for being long.
pub fn allowance(features: usize) -> f32 {
    // There is no square root of a float without `std`, so it is taken of a hundred squared times.
    let root = |count: usize| (10_000 * (count + USUAL_FEATURES / 2)).isqrt() as f32;
    root(USUAL_FEATURES) / root(features)
}

/// Those of each sentence that would be weighed, for the tables to be fitted to.
pub fn features(case: &Case) -> Vec<Vec<String>> {
    Wording::of(case, &Invoice::default()).weighed().map(features::of).collect()
}
