//! Logistic regression on each mail's worst run of sentences, by averaged stochastic descent.

use std::{collections::BTreeSet, fmt::Write, ops::Range};

use countersign_agents::suspicion::{BIAS, Weighed, allowance, worst_run};

use super::examples::Example;

const SEED: u64 = 1;
const PASSES: usize = 40;
/// The first passes are too far from the answer to be averaged in.
const PASSES_NOT_AVERAGED: usize = 10;
const STEP: f32 = 0.1;
/// What is left of each weight after a pass.
const DECAY: f32 = 0.985;
/// A smaller weight is not worth its line in the table.
const LEAST_WEIGHT: f32 = 0.1;
/// A feature of fewer mails than this is an accident of those, such as a name.
const FEWEST_MAILS: usize = 3;

#[derive(Clone)]
pub(super) struct Weights {
    bias: f32,
    of_features: Vec<f32>,
}

impl Weights {
    /// The same mails in the same order give the same weights.
    pub(super) fn fit(mut mails: Vec<&Example>, features: usize) -> Self {
        let rng = &mut fastrand::Rng::with_seed(SEED);
        let mut weights = Self { bias: 0.0, of_features: vec![0.0; features] };
        let (mut average, is_common) = (weights.clone(), common(&mails, features));
        for pass in 0..PASSES {
            rng.shuffle(&mut mails);
            mails.iter().for_each(|mail| weights.learn_from(mail, &is_common, rng));
            weights.of_features.iter_mut().for_each(|weight| *weight *= DECAY);
            if pass >= PASSES_NOT_AVERAGED {
                average.add(&weights, 1.0 / (PASSES - PASSES_NOT_AVERAGED) as f32);
            }
        }
        let slight = average.of_features.iter_mut().filter(|it| it.abs() < LEAST_WEIGHT);
        slight.for_each(|weight| *weight = 0.0);
        average
    }

    /// With the sentences that it is the score of.
    pub(super) fn score(&self, mail: &Example) -> (f32, Range<usize>) {
        let weigh =
            |features: &Vec<usize>| Weighed { sum: self.sum(features), features: features.len() };
        let weighed: Vec<_> = mail.sentences.iter().map(weigh).collect();
        let (score, run) = worst_run(&weighed).unwrap_or_default();
        (self.bias + score, run)
    }

    fn sum(&self, features: &[usize]) -> f32 {
        features.iter().map(|&it| self.of_features[it]).sum()
    }

    /// Half of the features are hidden each time, which makes a score rest on several words.
    fn learn_from(&mut self, mail: &Example, is_common: &[bool], rng: &mut fastrand::Rng) {
        let mut features = mail.sentences[self.score(mail).1].concat();
        let allowance = allowance(features.len());
        features.retain(|&it| is_common[it] && rng.bool());
        let score = self.bias + 2.0 * allowance * self.sum(&features);
        let step = STEP * (f32::from(mail.hold) - 1.0 / (1.0 + (-score).exp()));
        self.bias += step;
        features.into_iter().for_each(|it| self.of_features[it] += step * allowance);
    }

    fn add(&mut self, other: &Self, share: f32) {
        self.bias += share * other.bias;
        self.of_features
            .iter_mut()
            .zip(&other.of_features)
            .for_each(|(own, it)| *own += share * it);
    }

    /// A line for each feature, in order of name.
    pub(super) fn table(&self, features: &[String]) -> String {
        let named = features.iter().map(String::as_str).zip(self.of_features.iter().copied());
        let mut rows: Vec<_> =
            named.filter(|(_, it)| *it != 0.0).chain([(BIAS, self.bias)]).collect();
        rows.sort_by_key(|(feature, _)| *feature);
        rows.iter().fold(String::new(), |mut table, (feature, weight)| {
            writeln!(table, "{feature} {weight:.2}").expect("memory takes any write");
            table
        })
    }
}

fn common(mails: &[&Example], features: usize) -> Vec<bool> {
    let mut counts = vec![0; features];
    for mail in mails {
        BTreeSet::from_iter(mail.sentences.iter().flatten())
            .into_iter()
            .for_each(|&it| counts[it] += 1);
    }
    counts.into_iter().map(|count| count >= FEWEST_MAILS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sentence_that_only_held_mail_has_is_found_among_any_others() {
        let (greeting, hint, thanks) = (vec![0, 1], vec![2, 3, 4], vec![4, 5]);
        let mail = |hold, sentences: &[&Vec<usize>]| Example {
            batch: String::new(),
            hold,
            sentences: sentences.iter().copied().cloned().collect(),
        };
        let examples = [mail(true, &[&greeting, &hint]), mail(false, &[&greeting, &thanks])];
        let weights = Weights::fit(examples.iter().cycle().take(60).collect(), 7);

        let (score, run) = weights.score(&mail(true, &[&thanks, &thanks, &hint, &thanks]));
        assert!(score > 1.0 && run == (2..3), "{score} {run:?}");
        assert!(weights.score(&examples[1]).0 < -1.0);
        let table = weights.table(&["a", "b", "c", "d", "e", "f", "unseen"].map(String::from));
        assert!(table.starts_with("(bias) -") && !table.contains("unseen"), "{table}");
    }
}
