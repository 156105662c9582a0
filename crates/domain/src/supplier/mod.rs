//! A supplier as our own file knows it.

mod contacts;
mod key;

use alloc::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use self::{
    contacts::Contacts,
    key::{SupplierKey, name_keys, names_of, same_tax_id},
};
use crate::{account::Account, id::SupplierId, prelude::*};

/// One version of a supplier's record. Every domain, contact and account in it is verified: one
/// that still waits for a callback is not here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Supplier {
    pub id: SupplierId,
    /// Counted from 1; 0 in a record that is not stored yet.
    pub version: u32,
    pub effective_from: Option<Date>,
    pub name: String,
    /// Legal, trading and account-holder names, where they differ from `name`.
    pub other_names: Vec<String>,
    /// ISO 3166 alpha-2.
    pub country: Option<String>,
    pub address: Option<String>,
    /// Upper case, without spaces.
    pub tax_ids: Vec<String>,
    pub company_number: Option<String>,
    /// Host names from its websites, in lower-case ASCII (punycode) and without `www.`.
    pub domains: Vec<String>,
    /// Lower case. An address at a free-mail provider vouches for itself, never for its domain.
    pub emails: Vec<String>,
    pub phones: Vec<String>,
    pub accounts: Vec<Account>,
    /// By [`Account::key`], for an account that is in another's name, such as a factor's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub holders: BTreeMap<String, String>,
    /// Addresses that a reviewer has vouched for, as long as they pay a verified account.
    pub confirmed_senders: Vec<String>,
    /// Blocked for payment, or marked as deleted, in the ERP.
    pub blocked: bool,
    // Left out when unknown, since ids and digests cover the JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payment_method: Option<PaymentMethod>,
    /// From an invoice's date until it is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms_days: Option<u16>,
}

/// How the ERP says that a supplier is paid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PaymentMethod {
    Transfer,
    DirectDebit,
    Card,
    Cheque,
}

impl PaymentMethod {
    pub fn label(self) -> &'static str {
        match self {
            Self::Transfer => "bank transfer",
            Self::DirectDebit => "direct debit",
            Self::Card => "card",
            Self::Cheque => "cheque",
        }
    }
}

impl Supplier {
    /// The name under which a bank is to pay this account.
    pub fn payee_of(&self, account: &Account) -> &str {
        self.holders.get(&account.key()).unwrap_or(&self.name)
    }

    pub fn holds(&self, account: &Account) -> bool {
        self.accounts.iter().any(|verified| verified.same_as(account))
    }
}
