//! Questions about a domain. A document can choose the name that is asked about, and never a URL.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::tool;
use crate::{evidence::Cited, prelude::*};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LookUpDomain {
    /// A registrable domain, in lower-case ASCII.
    pub domain: String,
}

/// "Could not tell" is the tool's error, and never one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Registration {
    Registered { since: Option<Date> },
    NotRegistered,
}

tool!("look_up_domain" needs DomainQuery: LookUpDomain => Cited<Registration>);

/// What is known of who holds the likeliest imitations of a supplier's domain. It answers at once
/// from the last sweep, and starts one in the background if there is none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SweepLookalikes {
    pub domain: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sweep {
    pub registered: Vec<Cited<String>>,
    pub not_registered: usize,
    pub unknown: usize,
}

tool!("sweep_lookalikes" needs DomainQuery: SweepLookalikes => Sweep);

/// Checks the DKIM signatures of the delivered mail of the case in hand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VerifyDkim {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DkimSignature {
    /// The signing domain, in lower-case ASCII.
    pub domain: String,
    pub outcome: DkimOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DkimOutcome {
    Pass,
    /// As after a gateway adds a banner.
    BodyChanged,
    Fail,
    /// The key could not be fetched.
    Unknown,
}

tool!("verify_dkim" needs DomainQuery: VerifyDkim => Vec<Cited<DkimSignature>>);
