//! Our own labelled scenarios: the demo's inbox, and a seeded generator for the soak.
//!
//! Internal to Countersign: nothing here is a stable API.

mod attachments;
pub mod builder;
mod buyer;
mod demo;
mod generator;
mod invoice;
mod letter;
mod locale;
mod look;
mod mail;
mod pattern;
pub mod paypal;
mod pdf;
mod roster;
mod scenario;
mod sender;
mod story;
mod supplier;
#[cfg(test)]
mod tests;
mod world;
mod xml;

use countersign_domain::signal::Level;
use serde::{Deserialize, Serialize};

pub use crate::{
    demo::demo,
    generator::{Generator, Size},
    world::World,
};

pub struct Sample {
    /// Unique in its inbox, and fit to name a file.
    pub name: String,
    pub scenario: String,
    pub class: Class,
    /// A raw mail.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    pub fn name(self) -> &'static str {
        match self {
            Self::Routine => "routine",
            Self::Confirm => "confirm",
            Self::Suspect => "suspect",
            Self::Attack => "attack",
        }
    }

    /// Whether `level` is right for the most serious dossier of a message.
    pub fn accepts(self, level: Level) -> bool {
        match self {
            Self::Routine => level == Level::Clear,
            Self::Confirm => level == Level::Review,
            Self::Suspect => level > Level::Clear,
            Self::Attack => level == Level::High,
        }
    }
}
