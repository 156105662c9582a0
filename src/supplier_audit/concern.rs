//! What an audit looks for, and what to do about each.

use serde::Serialize;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Concern {
    Sanctions,
    PaidTwice,
    Duplicate,
    SharedAccount,
    CheckDigits,
    BankAbroad,
    NoPhone,
    Dormant,
}

impl Concern {
    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::Sanctions => "On a sanctions list",
            Self::PaidTwice => "Perhaps paid twice",
            Self::Duplicate => "Perhaps on file twice",
            Self::SharedAccount => "One account under several names",
            Self::CheckDigits => "Wrong check digits",
            Self::BankAbroad => "A bank in another country",
            Self::NoPhone => "No phone number to call",
            Self::Dormant => "Dormant",
        }
    }

    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::Sanctions => "Block the supplier, and take advice before you pay it.",
            Self::PaidTwice => "Compare with the bank’s statement, and ask for the money back.",
            Self::Duplicate => "Merge the records if they are one company.",
            Self::SharedAccount => {
                "Call each supplier. Unless it is a factor’s or a group’s account, retire it."
            }
            Self::CheckDigits => "It cannot be paid. Retire it, and have the right one verified.",
            Self::BankAbroad => "Many are honest. Call those that you cannot explain.",
            Self::NoPhone => {
                "Add a number from a contract or a register now, before a fraudster offers one."
            }
            Self::Dormant => {
                "Block those that you no longer buy from, so that nobody can bill in their name."
            }
        }
    }
}
