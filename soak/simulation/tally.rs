//! What walks have found, and what took effect in them.

use std::collections::BTreeMap;

use crate::check::Check;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Invariant {
    PaidOnce,
    PaidAsShown,
    VerifiedAccount,
    MergedByTwo,
    TwoSigners,
    HoldsAnswered,
    NoStaleAct,
    WithinRole,
    WholeOrNothing,
    BooksAgree,
    QueueIsCurrent,
    LogVerifies,
}

impl Invariant {
    fn name(self) -> &'static str {
        match self {
            Self::PaidOnce => "No number paid again without an exception",
            Self::PaidAsShown => "Payments are what signers and releaser were shown",
            Self::VerifiedAccount => "Only verified accounts paid",
            Self::MergedByTwo => "Records merged only after a callback and a second person",
            Self::TwoSigners => "High cases paid only with two signers",
            Self::HoldsAnswered => "Holds answered or settled before payment",
            Self::NoStaleAct => "Acts from an outdated page refused",
            Self::WithinRole => "Acts beyond a login's role or life refused",
            Self::WholeOrNothing => "Crashed and refused acts left nothing half done",
            Self::BooksAgree => "Bank files, allocations and log agree",
            Self::QueueIsCurrent => "Queue lines current after the chores",
            Self::LogVerifies => "Audit logs verify",
        }
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) seed: u64,
    /// Counted through all of a seed's walks, so `--seed` and `--steps` lead back to it.
    pub(super) step: usize,
    pub(super) checks: BTreeMap<Invariant, Check>,
    pub(super) effects: BTreeMap<&'static str, u64>,
    /// The steps that changed something.
    pub(super) took_effect: u64,
}

impl Tally {
    pub(super) fn place(&self) -> String {
        format!("seed {}, step {}", self.seed, self.step)
    }

    pub(super) fn check(&mut self, invariant: Invariant, held: bool, why: impl FnOnce() -> String) {
        let place = self.place();
        self.check_of(invariant).record(held, || format!("{place}: {}", why()));
    }

    pub(super) fn count(&mut self, what: &'static str) {
        *self.effects.entry(what).or_default() += 1;
    }

    pub(super) fn count_step(&mut self, what: &'static str) {
        self.took_effect += 1;
        self.count(what);
    }

    pub(super) fn add(&mut self, other: Self) {
        self.took_effect += other.took_effect;
        for (what, times) in other.effects {
            *self.effects.entry(what).or_default() += times;
        }
        for (invariant, check) in other.checks {
            self.check_of(invariant).add(check);
        }
    }

    fn check_of(&mut self, invariant: Invariant) -> &mut Check {
        self.checks.entry(invariant).or_insert_with(|| Check::new(invariant.name()))
    }
}
