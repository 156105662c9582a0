//! The differences between two versions of a supplier's record.

use std::fmt;

use countersign_domain::{
    account::Account,
    host::{Address, Host},
    supplier::{PostalAddress, Retired, Stamp, Supplier},
};
use serde::{Deserialize, Serialize};

use super::{Merger, require_phone, same_phone};
use crate::refusal::{Refusal, Result, stated, stated_if_any};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// For a detail that a supplier has only one of, this replaces it.
    Add(Detail),
    /// An account is retired, and stays on the record as that.
    Remove(Detail),
    Unblock,
    Merge(Merger),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Account(Account),
    Phone(String),
    Email(String),
    Domain(String),
    Name(String),
    OtherName(String),
    Address(String),
    /// An address that came in parts.
    Postal {
        line: String,
        parts: PostalAddress,
    },
    Country(String),
    TaxId(String),
    CompanyNumber(String),
    /// In whose name an account is held, if not in the supplier's.
    Holder {
        account: Account,
        name: String,
    },
}

impl Detail {
    /// An account, with its holder if a person has typed one.
    pub fn account(account: Account, holder: &str) -> Result<Vec<Self>> {
        let name = stated_if_any(holder, "the holder's name")?;
        let holder = (!name.is_empty()).then(|| Self::Holder { account: account.clone(), name });
        Ok([Self::Account(account)].into_iter().chain(holder).collect())
    }

    /// As a person has typed it.
    pub fn address(street: &str, postcode: &str, town: &str) -> Result<Self> {
        let given = |text: String| Some(text).filter(|text| !text.is_empty());
        let parts = PostalAddress {
            street: given(stated_if_any(street, "the street")?),
            postcode: given(stated_if_any(postcode, "the postcode")?),
            town: stated(town, "the town")?,
        };
        let line = parts.street.iter().chain(&parts.postcode).chain([&parts.town]);
        Ok(Self::Postal { line: line.cloned().collect::<Vec<_>>().join(", "), parts })
    }

    pub(crate) fn all_of(supplier: &Supplier) -> Vec<Self> {
        let each = |values: &[String], detail: fn(String) -> Self| {
            values.iter().cloned().map(detail).collect()
        };
        let holder = |account: &Account| {
            let name = supplier.holders.get(&account.key())?.clone();
            Some(Self::Holder { account: account.clone(), name })
        };
        let address = |line: String| match supplier.postal.clone() {
            Some(parts) => Self::Postal { line, parts },
            None => Self::Address(line),
        };
        let lists: [Vec<Self>; 11] = [
            supplier.accounts.iter().cloned().map(Self::Account).collect(),
            supplier.accounts.iter().filter_map(holder).collect(),
            each(&supplier.phones, Self::Phone),
            each(&supplier.emails, Self::Email),
            each(&supplier.domains, Self::Domain),
            vec![Self::Name(supplier.name.clone())],
            each(&supplier.other_names, Self::OtherName),
            supplier.address.iter().cloned().map(address).collect(),
            each(supplier.country.as_slice(), Self::Country),
            each(&supplier.tax_ids, Self::TaxId),
            each(supplier.company_number.as_slice(), Self::CompanyNumber),
        ];
        lists.concat()
    }

    /// Whether holding this lets someone speak for the supplier.
    pub(super) fn is_contact(&self) -> bool {
        matches!(self, Self::Phone(_) | Self::Email(_) | Self::Domain(_))
    }

    /// Refuses what a person cannot have meant.
    pub(crate) fn vet(&self) -> Result<()> {
        let is_mailbox = |email: &str| !email.starts_with('@') && Address::parse(email).is_some();
        Err(Refusal::Invalid(match self {
            Self::Phone(number) => return require_phone(number),
            Self::Account(account) if !account.checks_out() => {
                format!("The check digits of {account} are wrong. Compare it with its source.")
            }
            Self::Email(email) if !is_mailbox(email) => "That is not a mail address.".into(),
            Self::Domain(domain) if Host::parse(domain).is_some_and(|it| it.is_free_mail()) => {
                format!("Anyone can have an address at {domain}. Add their mail address instead.")
            }
            Self::Country(code)
                if code.len() != 2 || !code.bytes().all(|it| it.is_ascii_uppercase()) =>
            {
                "Write the country as its two letters, such as DE.".into()
            }
            _ => return Ok(()),
        }))
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Account(_) => "account",
            Self::Phone(_) => "phone",
            Self::Email(_) => "email",
            Self::Domain(_) => "domain",
            Self::Name(_) => "name",
            Self::OtherName(_) => "other name",
            Self::Address(_) | Self::Postal { .. } => "address",
            Self::Country(_) => "country",
            Self::TaxId(_) => "tax id",
            Self::CompanyNumber(_) => "company number",
            Self::Holder { .. } => "account holder",
        }
    }

    pub fn value(&self) -> String {
        match self {
            Self::Account(account) => account.to_string(),
            Self::Holder { account, name } => format!("{name}, for {account}"),
            Self::Phone(text)
            | Self::Email(text)
            | Self::Domain(text)
            | Self::Name(text)
            | Self::OtherName(text)
            | Self::Address(text)
            | Self::Postal { line: text, .. }
            | Self::Country(text)
            | Self::TaxId(text)
            | Self::CompanyNumber(text) => text.clone(),
        }
    }

    /// Another notation or spacing is not a change.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Account(a), Self::Account(b)) => a.same_as(b),
            (Self::Holder { account: a, name }, Self::Holder { account: b, name: other }) => {
                a.same_as(b) && name == other
            }
            (Self::Phone(a), Self::Phone(b)) => same_phone(a, b),
            _ => self.label() == other.label() && self.value() == other.value(),
        }
    }

    pub(crate) fn is_on(&self, supplier: &Supplier) -> bool {
        Self::all_of(supplier).iter().any(|detail| detail.same_as(self))
    }

    pub(crate) fn add_to(self, supplier: &mut Supplier) {
        match self {
            _ if self.is_on(supplier) => {}
            Self::Account(account) => {
                supplier.retired.retain(|it| !it.account.same_as(&account));
                supplier.accounts.push(account);
            }
            Self::Phone(phone) => supplier.phones.push(phone),
            Self::Email(email) => supplier.emails.push(email),
            Self::Domain(domain) => supplier.domains.push(domain),
            Self::Name(name) => supplier.name = name,
            Self::OtherName(name) => supplier.other_names.push(name),
            Self::Address(line) => (supplier.address, supplier.postal) = (Some(line), None),
            Self::Postal { line, parts } => {
                (supplier.address, supplier.postal) = (Some(line), Some(parts));
            }
            Self::Country(country) => supplier.country = Some(country),
            Self::TaxId(tax_id) => supplier.tax_ids.push(tax_id),
            Self::CompanyNumber(number) => supplier.company_number = Some(number),
            Self::Holder { account, name } => {
                supplier.holders.insert(account.key(), name);
            }
        }
    }

    pub(super) fn take_from(&self, supplier: &mut Supplier, stamp: &Stamp) {
        let gone = supplier.accounts.extract_if(.., |it| self.same_as(&Self::Account(it.clone())));
        supplier.retired.extend(gone.map(|account| Retired { account, stamp: stamp.clone() }));
        supplier.phones.retain(|it| !self.same_as(&Self::Phone(it.clone())));
        supplier.emails.retain(|it| !self.same_as(&Self::Email(it.clone())));
        supplier.domains.retain(|it| !self.same_as(&Self::Domain(it.clone())));
    }
}

impl Edit {
    /// What `wanted` has and the record on file lacks.
    pub(crate) fn additions(on_file: &Supplier, wanted: &Supplier) -> Vec<Self> {
        let lacking = Detail::all_of(wanted).into_iter().filter(|detail| !detail.is_on(on_file));
        lacking.map(Self::Add).collect()
    }

    /// Whether the record is as this would leave it.
    pub(crate) fn is_met_by(&self, supplier: &Supplier) -> bool {
        match self {
            Self::Add(detail) => detail.is_on(supplier),
            Self::Remove(detail) => !detail.is_on(supplier),
            Self::Unblock => !supplier.blocked,
            Self::Merge(merger) => supplier.is_known_as(&merger.id),
        }
    }

    pub(super) fn same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Add(a), Self::Add(b)) | (Self::Remove(a), Self::Remove(b)) => a.same_as(b),
            _ => self == other,
        }
    }
}

/// What can be filed of a newcomer at once: all but what lets someone be paid as it or speak for it.
pub(crate) fn unverified_record(newcomer: &Supplier) -> Supplier {
    let (accounts, holders, phones, emails, domains) = Default::default();
    Supplier { accounts, holders, phones, emails, domains, ..newcomer.clone() }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(detail) => write!(f, "new {} {}", detail.label(), detail.value()),
            Self::Remove(Detail::Account(account)) => write!(f, "retire account {account}"),
            Self::Remove(detail) => write!(f, "remove {} {}", detail.label(), detail.value()),
            Self::Unblock => f.write_str("lift the payment block"),
            Self::Merge(Merger { id, name, .. }) => {
                write!(f, "merge {name} ({id}) into this record")
            }
        }
    }
}
