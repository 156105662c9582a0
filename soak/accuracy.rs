//! Verdicts against the corpus's labels.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use countersign_corpus::{Class, Sample};
use countersign_domain::{dossier::Contents, signal::Level};
use serde::Serialize;

/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_964;
/// Wrong verdicts that are kept for each scenario.
const EXAMPLES: usize = 3;

/// A share, with its 95% Wilson interval.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Rate {
    pub(crate) count: u64,
    pub(crate) of: u64,
    pub(crate) percent: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Rate {
    fn new(count: u64, of: u64) -> Self {
        let (hits, trials) = (count as f64, of as f64);
        let share = hits / trials.max(1.0);
        let centre = (hits + Z * Z / 2.0) / (trials + Z * Z);
        let reach = Z * (hits * (1.0 - share) + Z * Z / 4.0).sqrt() / (trials + Z * Z);
        let [percent, low, high] =
            [share, centre - reach, centre + reach].map(|share| 100.0 * share.clamp(0.0, 1.0));
        Self { count, of, percent, low, high }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}% ({:.1} to {:.1})", self.percent, self.low, self.high)
    }
}

#[derive(Serialize)]
pub(crate) struct Accuracy {
    pub(crate) figures: Vec<Figure>,
    /// Those with wrong verdicts first.
    pub(crate) scenarios: Vec<Scenario>,
}

#[derive(Serialize)]
pub(crate) struct Figure {
    pub(crate) name: &'static str,
    #[serde(flatten)]
    pub(crate) rate: Rate,
}

#[derive(Serialize)]
pub(crate) struct Scenario {
    pub(crate) name: String,
    pub(crate) class: Class,
    pub(crate) clear: u64,
    pub(crate) review: u64,
    pub(crate) high: u64,
    pub(crate) wrong: Rate,
    /// Shows a fraud that was caught for the wrong reason.
    pub(crate) raised_by: BTreeSet<String>,
    pub(crate) examples: Vec<Mistake>,
}

#[derive(Serialize)]
pub(crate) struct Mistake {
    /// Its place in the generated inbox.
    pub(crate) index: usize,
    pub(crate) file: String,
    pub(crate) level: Level,
    pub(crate) reason: String,
    pub(crate) signals: Vec<String>,
}

#[derive(Default)]
struct Outcomes {
    levels: BTreeMap<Level, u64>,
    raised_by: BTreeSet<String>,
    examples: Vec<Mistake>,
}

impl Outcomes {
    fn count(&self, wanted: impl Fn(Level) -> bool) -> u64 {
        self.levels.iter().filter(|(level, _)| wanted(**level)).map(|(_, count)| count).sum()
    }
}

#[derive(Default)]
pub(crate) struct Tally(BTreeMap<(Class, String), Outcomes>);

impl Tally {
    /// A message has the level of its most serious dossier.
    pub(crate) fn add(&mut self, index: usize, sample: Sample, dossiers: &[Contents]) {
        let Some(dossier) = dossiers.iter().max_by_key(|dossier| dossier.level) else { return };
        let outcomes = self.0.entry((sample.class, sample.scenario)).or_default();
        *outcomes.levels.entry(dossier.level).or_default() += 1;
        outcomes.raised_by.extend(dossier.raising_signals().into_iter().map(str::to_owned));
        if !sample.class.accepts(dossier.level) && outcomes.examples.len() < EXAMPLES {
            outcomes.examples.push(Mistake {
                index,
                file: format!("{}.eml", sample.name),
                level: dossier.level,
                reason: dossier.reason.clone(),
                signals: dossier.claims.iter().map(|claim| claim.signal.clone()).collect(),
            });
        }
    }

    pub(crate) fn finish(self) -> Accuracy {
        use Class::*;
        use Level::*;
        let figures = vec![
            self.figure("Misses: frauds cleared", &[Suspect, Attack], &[Clear]),
            self.figure("Attacks rated below high", &[Attack], &[Clear, Review]),
            self.figure("False alarms: routine mail flagged", &[Routine], &[Review, High]),
            self.figure("Honest mail rated high", &[Routine, Confirm], &[High]),
            self.figure(
                "Honest new accounts and suppliers not at review",
                &[Confirm],
                &[Clear, High],
            ),
            self.share_to_confirm(),
        ];
        let scenarios = self.0.into_iter().map(|((class, name), outcomes)| {
            let [clear, review, high] = Level::ALL.map(|level| outcomes.count(|it| it == level));
            let wrong =
                Rate::new(outcomes.count(|level| !class.accepts(level)), clear + review + high);
            let Outcomes { raised_by, examples, .. } = outcomes;
            Scenario { name, class, clear, review, high, wrong, raised_by, examples }
        });
        let mut scenarios: Vec<_> = scenarios.collect();
        scenarios.sort_by_key(|scenario| scenario.wrong.count == 0);
        Accuracy { figures, scenarios }
    }

    fn count(&self, classes: &[Class], levels: &[Level]) -> u64 {
        let of_class = self.0.iter().filter(|((class, _), _)| classes.contains(class));
        of_class.map(|(_, outcomes)| outcomes.count(|level| levels.contains(&level))).sum()
    }

    fn figure(&self, name: &'static str, classes: &[Class], levels: &[Level]) -> Figure {
        Figure {
            name,
            rate: Rate::new(self.count(classes, levels), self.count(classes, &Level::ALL)),
        }
    }

    /// Not an error, and still work for a person, so it is kept apart from the false alarms.
    fn share_to_confirm(&self) -> Figure {
        let held = self.count(&[Class::Confirm], &[Level::Review]);
        let honest = self.count(&[Class::Routine, Class::Confirm], &Level::ALL);
        Figure {
            name: "Honest mail held, rightly, for a new account or supplier",
            rate: Rate::new(held, honest),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_agree_with_newcombes_worked_examples() {
        assert_eq!(Rate::new(81, 263).to_string(), "30.8% (25.5 to 36.6)");
        assert_eq!(Rate::new(0, 20).to_string(), "0.0% (0.0 to 16.1)");
        assert_eq!(Rate::new(1, 29).to_string(), "3.4% (0.6 to 17.2)");
    }

    #[test]
    fn with_no_trials_anything_is_possible() {
        assert_eq!(Rate::new(0, 0).to_string(), "0.0% (0.0 to 100.0)");
    }

    #[test]
    fn a_new_account_at_review_is_no_false_alarm() {
        let outcomes = |levels: &[(Level, u64)]| Outcomes {
            levels: levels.iter().copied().collect(),
            ..Outcomes::default()
        };
        let tally = Tally(BTreeMap::from([
            ((Class::Routine, "plain".into()), outcomes(&[(Level::Clear, 9), (Level::Review, 1)])),
            ((Class::Confirm, "new".into()), outcomes(&[(Level::Review, 5)])),
            ((Class::Attack, "fake".into()), outcomes(&[(Level::Clear, 1), (Level::Review, 2)])),
        ]));
        let figures = tally.finish().figures;
        let counts: Vec<_> = figures.iter().map(|it| (it.rate.count, it.rate.of)).collect();
        assert_eq!(counts, [(1, 3), (3, 3), (1, 10), (0, 15), (0, 5), (5, 15)]);
    }
}
