//! A supplier as our own file knows it.

mod contacts;
mod key;

use alloc::collections::BTreeMap;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

pub use self::{
    contacts::Contacts,
    key::{SupplierKey, identifies, name_keys, names_of, same_tax_id},
};
use crate::{
    account::Account,
    id::{CompanyId, SupplierId},
    prelude::*,
};

/// One version of a supplier's record. Every domain, contact and account in it is verified: one
/// that still waits for a callback is not here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Supplier {
    pub id: SupplierId,
    /// Its ids in our companies' ERPs, and those of the records that were merged into it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_ids: Vec<SupplierId>,
    /// Counted from 1; 0 in a record that is not stored yet.
    pub version: u32,
    pub effective_from: Option<Date>,
    pub name: String,
    /// Legal, trading and account-holder names, where they differ from `name`.
    pub other_names: Vec<String>,
    /// ISO 3166 alpha-2.
    pub country: Option<String>,
    pub address: Option<String>,
    /// The same address, if it came in parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postal: Option<PostalAddress>,
    /// Upper case, without spaces.
    pub tax_ids: Vec<String>,
    pub company_number: Option<String>,
    /// Host names from its websites, in lower-case ASCII (punycode) and without `www.`.
    pub domains: Vec<String>,
    /// Lower case. An address at a free-mail provider vouches for itself, never for its domain.
    pub emails: Vec<String>,
    pub phones: Vec<String>,
    pub accounts: Vec<Account>,
    /// Accounts that were verified once, and must not be paid now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub retired: Vec<Retired>,
    /// By [`Account::key`], for an account that is in another's name, such as a factor's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub holders: BTreeMap<String, String>,
    /// Addresses that a reviewer has vouched for, as long as they pay a verified account.
    pub confirmed_senders: Vec<String>,
    /// Blocked for payment, here or in the ERP.
    pub blocked: bool,
    /// Only for a block that a person set here, which no export asks to lift.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<Stamp>,
    /// The records with a like name that a person said are other companies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub distinct_from: Vec<SupplierId>,
    /// When another record was last merged into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merged_at: Option<Timestamp>,
    // Left out when unknown, since ids and digests cover the JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payment_method: Option<PaymentMethod>,
    /// From an invoice's date until it is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms_days: Option<u16>,
}

/// An address in the parts that banks ask for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PostalAddress {
    /// With the building's number.
    pub street: Option<String>,
    pub postcode: Option<String>,
    pub town: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retired {
    pub account: Account,
    #[serde(flatten)]
    pub stamp: Stamp,
}

/// Who did something, when and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// As the audit log names the actor.
    pub by: String,
    pub at: Timestamp,
    pub reason: String,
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
    /// Its own id comes first.
    pub fn ids(&self) -> impl Iterator<Item = &SupplierId> {
        [&self.id].into_iter().chain(&self.other_ids)
    }

    /// Its ids in one company's ERP, as that writes them. `group` is all our companies.
    pub fn ids_in<'a>(&'a self, company: &CompanyId, group: &[CompanyId]) -> Vec<&'a str> {
        let placed = self.ids().map(|id| id.place_among(group));
        placed.filter(|(owner, _)| owner == company).map(|(_, id)| id).collect()
    }

    pub fn is_known_as(&self, id: &SupplierId) -> bool {
        self.ids().any(|known| known == id)
    }

    pub fn retirement_of(&self, account: &Account) -> Option<&Stamp> {
        self.retired.iter().find(|it| it.account.same_as(account)).map(|it| &it.stamp)
    }

    /// The name under which a bank is to pay this account.
    pub fn payee_of(&self, account: &Account) -> &str {
        self.holders.get(&account.key()).unwrap_or(&self.name)
    }

    pub fn holds(&self, account: &Account) -> bool {
        self.accounts.iter().any(|verified| verified.same_as(account))
    }
}
