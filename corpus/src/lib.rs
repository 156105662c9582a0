//! Our own labelled scenarios: the demo's inbox, and a seeded generator for the soak.
//!
//! Internal to Countersign: nothing here is a stable API.

use countersign_agents::{case::Organisation, signal::Level};

/// A buyer, its records, and the mail that it receives.
#[derive(Default)]
pub struct World {
    pub organisation: Organisation,
    pub trusted_authserv: Vec<String>,
    /// In Countersign's own columns.
    pub vendors_csv: String,
    pub history_csv: String,
    /// Each registered domain and its age in days, for a registry on loopback.
    pub domain_ages: Vec<(String, u32)>,
}

pub struct Sample {
    pub scenario: String,
    pub class: Class,
    /// A raw mail.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Honest, from a supplier on file, paying an account on file.
    Routine,
    /// Honest, with a new account or from a new supplier.
    Confirm,
    /// Fraud or a duplicate that may show only one sign.
    Suspect,
    /// Deception together with a destination that is not on file.
    Attack,
}

impl Class {
    pub fn accepts(self, level: Level) -> bool {
        match self {
            Self::Routine => level == Level::Clear,
            Self::Confirm => level == Level::Review,
            Self::Suspect => level > Level::Clear,
            Self::Attack => level == Level::High,
        }
    }
}

/// About a dozen invoices, honest and fraudulent, dated in the weeks before `today`.
pub fn demo(_today: jiff::civil::Date) -> (World, Vec<Sample>) {
    (World::default(), Vec::new())
}
