//! Fits the weights by gradient descent, as a logistic model of which candidate is the right one.

use std::collections::BTreeMap;

use countersign_agents::extractor::scoring::{Feature, Scale, Weights};

use super::examples::Example;

const ROUNDS: usize = 400;
const RATE: f32 = 0.02;
/// How hard a weight is pulled back to where it began. A few hundred invoices show most features
/// too seldom to settle them, and the floors and margins are on the old scale.
const PULL: f32 = 1.0;

pub(super) fn fit(start: &Weights, examples: &[Example]) -> Weights {
    let mut fitted = start.clone();
    for (field, scale) in &mut fitted {
        // Where no candidate is right, the fault is in finding them and not in weighing them.
        let can_be_won =
            |it: &&Example| it.contest.candidates().any(|one| it.is_right(&one.value.value));
        let examples: Vec<_> =
            examples.iter().filter(|it| it.contest.field == *field).filter(can_be_won).collect();
        for _ in 0..ROUNDS {
            let mut slopes = BTreeMap::new();
            examples.iter().for_each(|example| add_slopes(scale, example, &mut slopes));
            for ((feature, weight), first) in
                scale.weights.iter_mut().zip(start[field].weights.values())
            {
                *weight += RATE * (slopes.get(feature).unwrap_or(&0.0) - PULL * (*weight - first));
            }
        }
        // What is compared must be what would be written.
        scale.weights.values_mut().for_each(|weight| *weight = (*weight * 100.0).round() / 100.0);
    }
    fitted
}

/// The slope of the log of the chance that a right candidate is chosen. Choosing none scores the floor.
fn add_slopes(scale: &Scale, example: &Example, slopes: &mut BTreeMap<Feature, f32>) {
    let weighed: Vec<_> = (example.contest.candidates())
        .map(|it| {
            let odds = (scale.score(&it.features) - scale.floor).exp();
            (it, odds, if example.is_right(&it.value.value) { odds } else { 0.0 })
        })
        .collect();
    let (all, right) = weighed.iter().fold((1.0, 0.0), |sums, it| (sums.0 + it.1, sums.1 + it.2));
    for (candidate, odds, odds_if_right) in weighed {
        for (feature, degree) in candidate.features.iter() {
            *slopes.entry(feature).or_default() += degree * (odds_if_right / right - odds / all);
        }
    }
}
