//! How a set of weights does on some examples.

use countersign_agents::extractor::scoring::{Contest, Weights};

use super::examples::Example;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Outcomes {
    pub(super) right: usize,
    pub(super) wrong: usize,
    /// No candidate scored enough, or two were too close to call.
    pub(super) left_out: usize,
}

impl Outcomes {
    pub(super) fn of(examples: &[Example], weights: &Weights) -> Self {
        let mut outcomes = Self::default();
        for example @ Example { contest, .. } in examples {
            let contest = Contest::under(weights, contest.field, contest.candidates().cloned());
            match contest.leader().filter(|_| contest.rivals().next().is_none()) {
                Some(read) if example.is_right(&read.value) => outcomes.right += 1,
                Some(_) => outcomes.wrong += 1,
                None => outcomes.left_out += 1,
            }
        }
        outcomes
    }

    /// A wrong value is worse than none, so no gain makes up for more of them.
    pub(super) fn beat(self, other: Self) -> bool {
        self != other && self.right >= other.right && self.wrong <= other.wrong
    }
}
