//! What every agent is told about the case in hand.

use alloc::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{account::Account, id::CompanyId, message::Message, prelude::*};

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

/// The buyer: us. Its name, tax id, accounts and mailboxes are those of the company called `main`.
///
/// The later keys are left out when empty, since digests cover the JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Organisation {
    pub name: Option<String>,
    /// Those of the whole group.
    pub domains: Vec<String>,
    /// A direct debit prints one of these, which makes it no payee.
    pub accounts: Vec<Account>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tax_id: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mailboxes: Vec<String>,
    /// The names that an impersonator would borrow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub executives: Vec<String>,
    /// How far invoices may take an order past its total.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order_tolerance_percent: Option<u8>,
    /// The group's further companies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub companies: Vec<Company>,
}

/// One of our companies, which is billed and pays in its own name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Company {
    pub id: CompanyId,
    /// Its legal name first. Empty for a `main` that the configuration does not name.
    pub names: Vec<String>,
    pub tax_id: Option<String>,
    pub accounts: Vec<Account>,
    /// The addresses to which its suppliers send their invoices.
    pub mailboxes: Vec<String>,
}

impl Organisation {
    /// Every company of ours, `main` first.
    pub fn group(&self) -> Vec<Company> {
        let main = Company {
            id: CompanyId::main(),
            names: self.name.iter().chain(&self.other_names).cloned().collect(),
            tax_id: self.tax_id.clone(),
            accounts: self.accounts.clone(),
            mailboxes: self.mailboxes.clone(),
        };
        [main].into_iter().chain(self.companies.iter().cloned()).collect()
    }

    pub fn company(&self, id: &CompanyId) -> Option<Company> {
        self.group().into_iter().find(|company| company.id == *id)
    }

    /// The company that a bill is to if it does not say: in a group of several, there is none.
    pub fn only_company(&self) -> Option<CompanyId> {
        self.companies.is_empty().then(CompanyId::main)
    }
}

impl Company {
    pub fn name(&self) -> &str {
        self.names.first().map_or(&self.id, String::as_str)
    }
}
