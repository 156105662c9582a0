//! The kinds of claim, and the one rule that turns them into a level.

pub mod accounts;
pub mod advice;
pub mod domain_sentinel;
pub mod extractor;
pub mod habits;
pub mod identity;
pub mod ledger;
pub mod payable;
pub mod proposals;
pub mod public_record;
pub mod screener;
pub mod verdict;
pub mod watch;
pub mod wording;

use core::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A kind of claim. Only this crate can define one, and each is in the [`catalogue`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signal {
    /// Stable: scripts and policies match on it.
    pub name: &'static str,
    pub weight: Weight,
    /// What it means, in one plain sentence.
    pub meaning: &'static str,
    /// What the reviewer should do about it.
    pub next_step: &'static str,
}

/// What a signal does to the level, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weight {
    /// Background.
    Note,
    /// Harmless while the money goes to a verified account, and deception when it does not.
    Oddity,
    /// A person must confirm something first.
    Hold,
    /// The money would go somewhere that is not verified.
    Destination,
    /// Someone is not who they seem, or a document is not what it seems.
    Deception,
    /// `high` by itself.
    Decisive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Clear,
    Review,
    High,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Clear, Self::Review, Self::High];

    /// Follow the money: deception is `high` only together with an unverified destination.
    pub fn of(weights: impl Iterator<Item = Weight> + Clone) -> Self {
        let has = |wanted| weights.clone().any(|weight| weight == wanted);
        let deceptive = has(Weight::Deception) || has(Weight::Oddity);
        if has(Weight::Decisive) || (deceptive && has(Weight::Destination)) {
            Self::High
        } else if weights.clone().any(|weight| weight >= Weight::Hold) {
            Self::Review
        } else {
            Self::Clear
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Clear => "clear",
            Self::Review => "review",
            Self::High => "high",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the levels are clear, review and high")]
pub struct UnknownLevel;

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        Self::ALL.into_iter().find(|level| level.name() == name).ok_or(UnknownLevel)
    }
}

/// Raised by the host, when an agent panics, hangs or returns a report that does not hold up.
pub static INCOMPLETE: Signal = Signal {
    name: "investigation_incomplete",
    weight: Weight::Hold,
    meaning: "An agent did not finish, or its report was rejected, so some checks are missing.",
    next_step: "Compare the account with the supplier's file yourself, and tell your administrator.",
};

/// Every signal that a dossier can carry.
pub fn catalogue() -> impl Iterator<Item = &'static Signal> {
    let by_owner: [&[&Signal]; 14] = [
        screener::ALL,
        extractor::ALL,
        accounts::ALL,
        identity::ALL,
        wording::ALL,
        public_record::ALL,
        domain_sentinel::ALL,
        verdict::ALL,
        payable::ALL,
        habits::ALL,
        watch::ALL,
        advice::ALL,
        ledger::ALL,
        proposals::ALL,
    ];
    by_owner.into_iter().flatten().copied().chain([&INCOMPLETE])
}

pub fn named(name: &str) -> Option<&'static Signal> {
    catalogue().find(|signal| signal.name == name)
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::{Weight::*, *};

    #[test]
    fn the_level_follows_the_money() {
        let cases: [(&[Weight], Level); 9] = [
            (&[], Level::Clear),
            (&[Note, Oddity], Level::Clear),
            (&[Hold, Oddity], Level::Review),
            (&[Destination, Hold], Level::Review),
            (&[Deception], Level::Review),
            (&[Deception, Deception, Hold], Level::Review),
            (&[Deception, Destination], Level::High),
            (&[Oddity, Destination], Level::High),
            (&[Decisive], Level::High),
        ];
        for (weights, level) in cases {
            assert_eq!(Level::of(weights.iter().copied()), level, "{weights:?}");
        }
    }

    #[test]
    fn no_two_signals_share_a_name() {
        let names: BTreeSet<_> = catalogue().map(|signal| signal.name).collect();
        assert_eq!(names.len(), catalogue().count());
    }
}
