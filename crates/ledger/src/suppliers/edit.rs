//! The differences between two versions of a supplier's record.

use std::fmt;

use countersign_domain::{account::Account, supplier::Supplier};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// For a detail that a supplier has only one of, this replaces it.
    Add(Detail),
    Remove(Detail),
    Unblock,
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
    fn all_of(supplier: &Supplier) -> Vec<Self> {
        let each = |values: &[String], detail: fn(String) -> Self| {
            values.iter().cloned().map(detail).collect()
        };
        let holder = |account: &Account| {
            let name = supplier.holders.get(&account.key())?.clone();
            Some(Self::Holder { account: account.clone(), name })
        };
        let lists: [Vec<Self>; 11] = [
            supplier.accounts.iter().cloned().map(Self::Account).collect(),
            supplier.accounts.iter().filter_map(holder).collect(),
            each(&supplier.phones, Self::Phone),
            each(&supplier.emails, Self::Email),
            each(&supplier.domains, Self::Domain),
            vec![Self::Name(supplier.name.clone())],
            each(&supplier.other_names, Self::OtherName),
            each(supplier.address.as_slice(), Self::Address),
            each(supplier.country.as_slice(), Self::Country),
            each(&supplier.tax_ids, Self::TaxId),
            each(supplier.company_number.as_slice(), Self::CompanyNumber),
        ];
        lists.concat()
    }

    /// Whether holding this lets someone be paid as the supplier, or speak for it.
    fn carries_trust(&self) -> bool {
        matches!(self, Self::Account(_) | Self::Phone(_) | Self::Email(_) | Self::Domain(_))
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Account(_) => "account",
            Self::Phone(_) => "phone",
            Self::Email(_) => "email",
            Self::Domain(_) => "domain",
            Self::Name(_) => "name",
            Self::OtherName(_) => "other name",
            Self::Address(_) => "address",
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
            | Self::Country(text)
            | Self::TaxId(text)
            | Self::CompanyNumber(text) => text.clone(),
        }
    }

    /// Another notation or spacing is not a change.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let digits = |phone: &str| phone.chars().filter(char::is_ascii_digit).collect::<String>();
        match (self, other) {
            (Self::Account(a), Self::Account(b)) => a.same_as(b),
            (Self::Holder { account: a, name }, Self::Holder { account: b, name: other }) => {
                a.same_as(b) && name == other
            }
            (Self::Phone(a), Self::Phone(b)) => digits(a) == digits(b),
            _ => self == other,
        }
    }

    pub(crate) fn is_on(&self, supplier: &Supplier) -> bool {
        Self::all_of(supplier).iter().any(|detail| detail.same_as(self))
    }
}

impl Edit {
    /// What would make the record on file agree with an imported one. An export that lacks a
    /// column says nothing about it, so only a detail that is replaced is removed.
    pub(super) fn between(on_file: &Supplier, imported: &Supplier) -> Vec<Self> {
        let wanted = Detail::all_of(imported);
        let added: Vec<_> = wanted.into_iter().filter(|detail| !detail.is_on(on_file)).collect();
        let replaced = Detail::all_of(on_file).into_iter().filter(|old| {
            old.carries_trust()
                && !old.is_on(imported)
                && added.iter().any(|new| new.label() == old.label())
        });
        let removals: Vec<_> = replaced.map(Self::Remove).collect();
        let unblock = (on_file.blocked && !imported.blocked).then_some(Self::Unblock);
        added.into_iter().map(Self::Add).chain(removals).chain(unblock).collect()
    }

    /// Parts a newcomer's record into what can be filed at once and what must be verified.
    pub(crate) fn split_newcomer(newcomer: &Supplier) -> (Supplier, Vec<Self>) {
        let mut bare = newcomer.clone();
        let trusted = Detail::all_of(newcomer).into_iter().filter(Detail::carries_trust);
        let trusted: Vec<_> = trusted.collect();
        trusted.iter().for_each(|detail| Self::Remove(detail.clone()).apply(&mut bare));
        (bare, trusted.into_iter().map(Self::Add).collect())
    }

    pub(crate) fn apply(&self, supplier: &mut Supplier) {
        match self.clone() {
            Self::Add(detail) if detail.is_on(supplier) => {}
            Self::Add(Detail::Account(account)) => supplier.accounts.push(account),
            Self::Add(Detail::Phone(phone)) => supplier.phones.push(phone),
            Self::Add(Detail::Email(email)) => supplier.emails.push(email),
            Self::Add(Detail::Domain(domain)) => supplier.domains.push(domain),
            Self::Add(Detail::Name(name)) => supplier.name = name,
            Self::Add(Detail::OtherName(name)) => supplier.other_names.push(name),
            Self::Add(Detail::Address(address)) => supplier.address = Some(address),
            Self::Add(Detail::Country(country)) => supplier.country = Some(country),
            Self::Add(Detail::TaxId(tax_id)) => supplier.tax_ids.push(tax_id),
            Self::Add(Detail::CompanyNumber(number)) => supplier.company_number = Some(number),
            Self::Add(Detail::Holder { account, name }) => {
                supplier.holders.insert(account.key(), name);
            }
            Self::Remove(gone) => {
                supplier.accounts.retain(|it| !gone.same_as(&Detail::Account(it.clone())));
                supplier.phones.retain(|it| !gone.same_as(&Detail::Phone(it.clone())));
                supplier.emails.retain(|it| !gone.same_as(&Detail::Email(it.clone())));
                supplier.domains.retain(|it| !gone.same_as(&Detail::Domain(it.clone())));
            }
            Self::Unblock => supplier.blocked = false,
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(detail) => write!(f, "new {} {}", detail.label(), detail.value()),
            Self::Remove(detail) => write!(f, "remove {} {}", detail.label(), detail.value()),
            Self::Unblock => f.write_str("lift the payment block"),
        }
    }
}
