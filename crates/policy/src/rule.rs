//! A rule, as it is written and stored.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: String,
    pub when: String,
    #[serde(default)]
    pub hold: bool,
    /// How many people must sign.
    pub signatures: Option<u8>,
    /// The only logins that may sign.
    pub approvers: Option<BTreeSet<String>>,
}
