//! The part of the configuration that the ledger goes by.

mod rails;

use countersign_domain::case::Organisation;
use countersign_rails::foxit::Esign;
use serde::Deserialize;
use validator::Validate;

pub use self::rails::{Rail, Rails};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub people: People,
    pub rails: Rails,
    pub organisation: Organisation,
    pub esign: Option<Esign>,
}

/// The `[people]` table.
#[derive(Clone, Debug, Deserialize, Validate)]
#[serde(default, deny_unknown_fields)]
pub struct People {
    /// Lets one person stand in for two. Every such act is marked.
    pub single_approver: bool,
    /// Whether approvers and administrators need a second factor before they can act as such.
    pub require_totp: bool,
    #[validate(range(min = 1, max = 720, message = "must be from 1 to 720"))]
    pub session_hours: u16,
    /// From the second approval of a supplier's change until it takes effect.
    pub cooling_off_hours: u16,
}

impl Default for People {
    fn default() -> Self {
        Self { single_approver: false, require_totp: true, session_hours: 8, cooling_off_hours: 48 }
    }
}
