//! Every account that a supplier has had or asked for, and where each stands.

use countersign_domain::{
    account::Account,
    supplier::{Stamp, Supplier},
};

use super::{CallbackOutcome, Change, Detail, Edit};

#[derive(Clone, Debug)]
pub struct AccountLine {
    pub account: Account,
    /// The name under which it is paid.
    pub holder: String,
    pub state: AccountState,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccountState {
    Requested,
    /// It is not paid while a change that would retire it is under way.
    Verified {
        is_held: bool,
    },
    Retired(Stamp),
    Denied(Stamp),
}

impl AccountLine {
    /// `changes` are all of the supplier's, newest first.
    pub fn all_of(supplier: &Supplier, changes: &[Change]) -> Vec<Self> {
        let mut lines: Vec<Self> = Vec::new();
        let mut list = |account: &Account, holder: Option<&str>, state| {
            if lines.iter().all(|line| !line.account.same_as(account)) {
                let holder = holder.unwrap_or(supplier.payee_of(account)).to_owned();
                lines.push(Self { account: account.clone(), holder, state });
            }
        };
        for account in &supplier.accounts {
            let is_held = changes.iter().any(|change| change.would_retire(account));
            list(account, None, AccountState::Verified { is_held });
        }
        for change in changes.iter().filter(|change| change.is_open()) {
            for account in change.new_accounts() {
                list(account, holder_in(change, account), AccountState::Requested);
            }
        }
        for change in changes {
            let Some(stamp) = denial_in(change) else { continue };
            for account in change.new_accounts() {
                list(account, holder_in(change, account), AccountState::Denied(stamp.clone()));
            }
        }
        for retired in &supplier.retired {
            list(&retired.account, None, AccountState::Retired(retired.stamp.clone()));
        }
        lines
    }
}

fn holder_in<'a>(change: &'a Change, of: &Account) -> Option<&'a str> {
    change.edits.iter().find_map(|edit| match edit {
        Edit::Add(Detail::Holder { account, name }) if account.same_as(of) => Some(name.as_str()),
        _ => None,
    })
}

fn denial_in(change: &Change) -> Option<Stamp> {
    let call = change.callbacks.iter().find(|call| call.outcome == CallbackOutcome::Denied)?;
    let reason = format!("{} denied it on {}.", call.answered_by, call.number);
    Some(Stamp { by: format!("user:{}", call.caller), at: call.at, reason })
}
