//! The records on file that a newcomer may be a second copy of.

use countersign_domain::{
    name::{is_near, name_key, trading_names},
    supplier::{Supplier, SupplierKey, name_keys, same_tax_id},
};
use countersign_store::{Reader, Result};

/// Those with its name or its tax number, or with a like name and one of its accounts, unless a
/// person has said that they are other companies.
pub async fn namesakes(reader: &mut Reader, newcomer: &Supplier) -> Result<Vec<Supplier>> {
    let names = trading_names(&newcomer.name);
    let keys: Vec<_> = (names.iter().map(|name| SupplierKey::name(name)))
        .chain(newcomer.tax_ids.iter().filter_map(|tax_id| SupplierKey::tax_id(tax_id)))
        .chain(newcomer.accounts.iter().map(SupplierKey::account))
        .collect();
    let mut found = reader.suppliers_under(&keys).await?;
    let disowns =
        |one: &Supplier, other: &Supplier| one.distinct_from.iter().any(|id| other.is_known_as(id));
    found.retain(|other| {
        other.id != newcomer.id && !disowns(newcomer, other) && !disowns(other, newcomer)
    });
    found.retain(|other| {
        name_keys(other).iter().any(|name| names.contains(name))
            || share_a_tax_id(newcomer, other)
            || have_like_names(newcomer, other) && share_an_account(newcomer, other)
    });
    Ok(found)
}

/// Whether the two can be taken for one with no person's word. A group's companies may share a tax
/// number and a factor's clients an account, so it takes the name too, and nothing against.
pub(super) fn are_one_company(one: &Supplier, other: &Supplier) -> bool {
    let countries = one.country.as_ref().zip(other.country.as_ref());
    let (tax_id, account) = (share_a_tax_id(one, other), share_an_account(one, other));
    if countries.is_some_and(|(one, other)| one != other) || have_other_tax_ids(one, other) {
        false
    } else if tax_id || account {
        have_like_names(one, other)
    } else {
        name_key(&one.name) == name_key(&other.name)
            && (one.accounts.is_empty() || other.accounts.is_empty())
    }
}

pub(crate) fn have_other_tax_ids(one: &Supplier, other: &Supplier) -> bool {
    !one.tax_ids.is_empty() && !other.tax_ids.is_empty() && !share_a_tax_id(one, other)
}

fn have_like_names(one: &Supplier, other: &Supplier) -> bool {
    is_near(&name_key(&one.name), &name_key(&other.name))
}

fn share_a_tax_id(one: &Supplier, other: &Supplier) -> bool {
    one.tax_ids.iter().any(|ours| other.tax_ids.iter().any(|theirs| same_tax_id(ours, theirs)))
}

fn share_an_account(one: &Supplier, other: &Supplier) -> bool {
    one.accounts.iter().any(|account| other.holds(account))
}
