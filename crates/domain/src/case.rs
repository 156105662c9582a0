//! What every agent is told about the case in hand.

use alloc::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{account::Account, message::Message, prelude::*};

#[derive(Clone, Debug)]
pub struct Case {
    /// The mail, and those of its documents that belong to this invoice.
    pub message: Arc<Message>,
    pub organisation: Arc<Organisation>,
    /// The day on which the message was received.
    pub today: Date,
    /// The receiving servers whose `Authentication-Results` count. Empty for a message that may
    /// have reached us without passing one of them.
    pub trusted_authserv: Vec<String>,
}

/// The buyer: us.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Organisation {
    pub name: Option<String>,
    pub domains: Vec<String>,
    /// A direct debit prints one of these, which makes it no payee.
    pub accounts: Vec<Account>,
}
