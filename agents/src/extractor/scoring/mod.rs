//! The one scorer. A field's module finds its candidates and names their features, `weights.toml`
//! says what each feature is worth, and a [`Ranking`] keeps the losers beside the winner.

mod features;
mod field;
mod weights;

use countersign_domain::evidence::Cited;

pub use self::{
    features::{Feature, Features},
    field::Field,
    weights::{Scale, WEIGHTS, Weights},
};
use crate::prelude::*;

/// A page may have thousands of figures, and those further down never matter.
const MOST_KEPT: usize = 24;

/// A value that could be a field's.
#[derive(Clone, Debug)]
pub struct Candidate<T> {
    pub value: T,
    pub features: Features,
}

/// A field's candidates, best first. Of two with one score, the one that was found first leads.
#[derive(Clone, Debug)]
pub struct Ranking<T> {
    pub field: Field,
    floor: f32,
    margin: f32,
    scored: Vec<(f32, Candidate<T>)>,
}

impl<T> Ranking<T> {
    /// Under the weights that are built in.
    pub(super) fn of(field: Field, candidates: impl IntoIterator<Item = Candidate<T>>) -> Self {
        Self::under(&WEIGHTS, field, candidates)
    }

    pub fn under(
        weights: &Weights,
        field: Field,
        candidates: impl IntoIterator<Item = Candidate<T>>,
    ) -> Self {
        let scale = &weights[&field];
        let mut scored: Vec<_> =
            candidates.into_iter().map(|it| (scale.score(&it.features), it)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.truncate(MOST_KEPT);
        Self { field, floor: scale.floor, margin: scale.margin, scored }
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate<T>> {
        self.scored.iter().map(|(_, candidate)| candidate)
    }

    /// The best, if it scores enough.
    pub fn leader(&self) -> Option<&T> {
        self.scoring(self.floor).next()
    }

    /// Whether the leader scores enough to contradict another reading.
    pub(super) fn is_firm(&self) -> bool {
        WEIGHTS[&self.field].firm.is_some_and(|firm| self.scoring(firm).next().is_some())
    }

    /// Those that score too nearly as well as the leader to be ruled out.
    pub fn close_behind(&self) -> impl Iterator<Item = &T> {
        let lead = self.scored.first().map_or(self.floor, |(score, _)| *score);
        self.scoring(self.floor.max(lead - self.margin)).skip(1)
    }

    fn scoring(&self, least: f32) -> impl Iterator<Item = &T> {
        self.scored.iter().take_while(move |(score, _)| *score >= least).map(|(_, it)| &it.value)
    }

    /// The same ranking of other values, without the candidates that have none.
    pub(super) fn filter_map<U>(&self, change: impl Fn(&T) -> Option<U>) -> Ranking<U> {
        let changed = self.scored.iter().filter_map(|(score, Candidate { value, features })| {
            Some((*score, Candidate { value: change(value)?, features: features.clone() }))
        });
        let Self { field, floor, margin, .. } = *self;
        Ranking { field, floor, margin, scored: changed.collect() }
    }
}

/// A ranking whose values are written out and cited, so that it outlives its page.
pub type Contest = Ranking<Cited<String>>;

impl Contest {
    /// Those close behind the leader that say something else.
    pub fn rivals(&self) -> impl Iterator<Item = &Cited<String>> {
        let differs =
            |value: &str| self.leader().is_some_and(|it| !self.field.agree(&it.value, value));
        self.close_behind().filter(move |other| differs(&other.value))
    }
}
