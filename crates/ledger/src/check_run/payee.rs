//! Whether a line's payee is the supplier for whom its account is verified. A bank file cuts a name
//! short, and an ERP abbreviates it.

use countersign_domain::{
    account::Account,
    name::{is_near, name_key, trading_names},
    supplier::{Supplier, SupplierKey, names_of},
};
use countersign_store::Reader;

use crate::refusal::Result;

/// Fewer letters could begin anyone's name.
const SHORTEST_START: usize = 4;
const MOST_NAMESAKES: i64 = 50;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Unlike,
    Alike,
    CutShort,
    Same,
}

/// Whom a line's name points to.
pub(super) enum Payee {
    /// These of the account's suppliers. All of them, if the line has no name.
    Among(Vec<Supplier>),
    /// A supplier whose account it is not.
    Another(String),
    Stranger,
}

impl Payee {
    pub(super) async fn of(
        reader: &mut Reader,
        written: Option<&str>,
        account: &Account,
        holders: &[Supplier],
    ) -> Result<Self> {
        let Some(written) = written else { return Ok(Self::Among(holders.to_vec())) };
        let fit_of = |supplier: &Supplier| {
            let names = names_of(supplier).map(String::as_str).chain([supplier.payee_of(account)]);
            names.map(|name| fit(written, name)).max().unwrap_or(Fit::Unlike)
        };
        let best = holders.iter().map(fit_of).max().unwrap_or(Fit::Unlike);
        if best < Fit::Same {
            let mut others =
                reader.suppliers_under(&[SupplierKey::name(&name_key(written))]).await?;
            others.extend(reader.suppliers(first_word(written), None, MOST_NAMESAKES).await?);
            others.retain(|other| fit_of(other) > best.max(Fit::Alike));
            if let Some(other) = others.into_iter().max_by_key(fit_of) {
                return Ok(Self::Another(other.name));
            }
        }
        let fitting = holders.iter().filter(|holder| fit_of(holder) == best).cloned().collect();
        Ok(if best == Fit::Unlike { Self::Stranger } else { Self::Among(fitting) })
    }
}

/// Whether the name is the other, whole or cut short.
pub(super) fn is_named(written: &str, name: &str) -> bool {
    fit(written, name) >= Fit::CutShort
}

fn fit(written: &str, name: &str) -> Fit {
    let key = name_key(written);
    let begins =
        |whole: &str, start: &str| start.len() >= SHORTEST_START && whole.starts_with(start);
    let of_key = |theirs: &String| {
        if *theirs == key {
            Fit::Same
        } else if begins(theirs, &key) || begins(&key, theirs) {
            Fit::CutShort
        } else if is_near(&key, theirs) || begins(theirs, &name_key(first_word(written))) {
            Fit::Alike
        } else {
            Fit::Unlike
        }
    };
    trading_names(name).iter().map(of_key).max().unwrap_or(Fit::Unlike)
}

fn first_word(name: &str) -> &str {
    name.split_whitespace().next().unwrap_or_default()
}
