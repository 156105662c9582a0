//! What the store files a supplier under, and what a message looks one up by.

use serde::{Deserialize, Serialize};

use super::Contacts;
use crate::{
    account::Account,
    host::{Address, Host, compare::embedded_names},
    id::SupplierId,
    name::trading_names,
    prelude::*,
    supplier::Supplier,
    text::glyphs::{letters, outline},
};

/// A shorter name is imitated only by letters that look alike, which its outline finds.
const SHORTEST_MISTYPED: usize = 5;
/// How much longer or shorter a typo can make an outline.
const LENGTH_SLACK: usize = 2;
/// With fewer digits than this, a tax number is a placeholder.
const FEWEST_TAX_DIGITS: usize = 5;
/// Keeps a key within what a database index holds.
const LONGEST_KEY: usize = 120;

/// Something that a supplier can be found by. The store indexes these, and never looks inside.
/// A key only finds candidates: what it finds is compared in full afterwards.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SupplierKey(String);

impl SupplierKey {
    /// Every key that a supplier is filed under: one for each other id, name, tax number, account
    /// and shared mailbox, and four for each domain.
    pub fn all_of(supplier: &Supplier) -> Vec<Self> {
        let Contacts { domains, mailboxes } = Contacts::of(supplier);
        let mut keys: Vec<_> = (name_keys(supplier).iter().map(|key| Self::name(key)))
            .chain(supplier.other_ids.iter().map(Self::other_id))
            .chain(supplier.tax_ids.iter().filter_map(|tax_id| Self::tax_id(tax_id)))
            .chain(supplier.accounts.iter().map(Self::account))
            .chain(mailboxes.iter().map(Self::mailbox))
            .chain(domains.iter().map(Self::domain))
            .collect();
        for domain in &domains {
            let name: Vec<char> = outline(&domain.name()).chars().collect();
            keys.extend(Self::with_a_third_missing(&name, name.len()));
        }
        keys.sort();
        keys.dedup();
        keys
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn new(kind: &str, value: &str) -> Self {
        Self(kind.chars().chain([':']).chain(value.chars().take(LONGEST_KEY)).collect())
    }

    pub fn other_id(id: &SupplierId) -> Self {
        Self::new("id", id)
    }

    pub fn name(name_key: &str) -> Self {
        Self::new("name", name_key)
    }

    /// By its digits, since the country's prefix is often left off.
    pub fn tax_id(tax_id: &str) -> Option<Self> {
        let digits: String = tax_id.chars().filter(char::is_ascii_digit).collect();
        (digits.trim_matches('0').len() >= FEWEST_TAX_DIGITS).then(|| Self::new("tax", &digits))
    }

    pub fn account(account: &Account) -> Self {
        Self::new("account", &account.key())
    }

    pub fn mailbox(address: &Address) -> Self {
        Self::new("mailbox", &address.outline())
    }

    /// Finds the host's owner, and the owners of its siblings and its twins.
    pub fn domain(host: &Host) -> Self {
        Self::new("domain", &outline(&host.name()))
    }

    /// Finds the host's owner, and those whose domains it may imitate.
    pub fn imitated_by(host: &Host) -> Vec<Self> {
        let name: Vec<char> = outline(&host.name()).chars().collect();
        let lengths = name.len().saturating_sub(LENGTH_SLACK)..=name.len() + LENGTH_SLACK;
        let mistyped = lengths.flat_map(|length| Self::with_a_third_missing(&name, length));
        let embedded = embedded_names(host).into_iter().map(|name| Self::new("domain", &name));
        [Self::domain(host)].into_iter().chain(embedded).chain(mistyped).collect()
    }

    /// A typo spoils one third of a name, and leaves the letters before and after it as they
    /// were. So three keys find every typo of a name of this length. The thirds overlap by a
    /// letter, for two letters that change places across a border.
    fn with_a_third_missing(name: &[char], length: usize) -> Vec<Self> {
        let key = |third: usize| {
            let head = name.get(..third * length / 3)?;
            let tail_length = (length - (third + 1) * length / 3).saturating_sub(1);
            let tail = name.get(name.len().checked_sub(tail_length)?..)?;
            let (head, tail) = (String::from_iter(head), String::from_iter(tail));
            Some(Self::new("near", &format!("{length}:{head}*{tail}")))
        };
        if length < SHORTEST_MISTYPED { Vec::new() } else { (0..3).filter_map(key).collect() }
    }
}

pub fn names_of(supplier: &Supplier) -> impl Iterator<Item = &String> {
    [&supplier.name].into_iter().chain(&supplier.other_names)
}

pub fn name_keys(supplier: &Supplier) -> Vec<String> {
    names_of(supplier).flat_map(|name| trading_names(name)).collect()
}

/// False for what a template leaves in place of a number, which tells nothing of who is meant.
pub fn identifies(tax_id: &str) -> bool {
    const FEWEST_DIGITS: usize = 4;
    tax_id.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_DIGITS
}

/// One may lack the other's country prefix, or a suffix such as `MWST`.
pub fn same_tax_id(one: &str, other: &str) -> bool {
    let (one, other) = (letters(one), letters(other));
    SupplierKey::tax_id(&one).is_some_and(|key| Some(key) == SupplierKey::tax_id(&other))
        && (one.contains(&other) || other.contains(&one))
}
