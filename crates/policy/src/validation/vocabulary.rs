//! The facts whose values come from a fixed list.

use countersign_domain::{
    proposal::Kind,
    signal::{self, Level, Weight},
};
use iso_currency::Currency;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Vocabulary {
    Currency,
    Kind,
    Level,
    Signal,
}

impl Vocabulary {
    pub(super) fn check(self, word: &str) -> Result<(), String> {
        let is_currency = |code: &str| Currency::from_code(code).is_some();
        let capitals = word.trim().to_uppercase();
        match self {
            Self::Currency if is_currency(word) => Ok(()),
            Self::Currency if is_currency(&capitals) => Err(format!(
                "uses the currency \"{word}\", which no payment has: write \"{capitals}\""
            )),
            Self::Currency => Err(format!(
                "uses the currency \"{word}\", which is not an ISO 4217 code: write three capital \
                 letters, such as \"EUR\""
            )),
            Self::Kind if Kind::ALL.iter().any(|kind| kind.name() == word) => Ok(()),
            Self::Kind => Err(format!(
                "uses the kind \"{word}\", but the kinds are payment, refund, purchase and invoice"
            )),
            Self::Level => word
                .parse::<Level>()
                .map(drop)
                .map_err(|levels| format!("uses the level \"{word}\", but {levels}")),
            Self::Signal => match signal::named(word) {
                Some(signal) if signal.weight > Weight::Note => Ok(()),
                Some(_) => Err(format!(
                    "uses the signal \"{word}\", which is only ever a note: `signals` has just \
                     those that raised the level"
                )),
                None => Err(format!(
                    "uses the signal \"{word}\", which does not exist: copy its name from the list \
                     of signals"
                )),
            },
        }
    }

    /// Checks the text given to `startsWith`, `endsWith` or `contains`.
    pub(super) fn check_part(self, function: &str, part: &str) -> Result<(), String> {
        let fits = |word: &str| match function {
            "startsWith" => word.starts_with(part),
            "endsWith" => word.ends_with(part),
            _ => word.contains(part),
        };
        let (what, is_possible) = match self {
            Self::Currency => {
                ("currency", part.len() <= 3 && part.bytes().all(|it| it.is_ascii_uppercase()))
            }
            Self::Kind => ("kind", Kind::ALL.iter().any(|kind| fits(kind.name()))),
            Self::Level => ("level", Level::ALL.iter().any(|level| fits(level.name()))),
            Self::Signal => (
                "signal that raises the level",
                signal::catalogue().any(|it| it.weight > Weight::Note && fits(it.name)),
            ),
        };
        if is_possible {
            Ok(())
        } else {
            Err(format!("uses `{function}(\"{part}\")`, which fits no {what}: check the spelling"))
        }
    }
}
