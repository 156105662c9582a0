//! What is known against an account, for those who are asked to verify it.

use countersign_domain::{
    account::Account,
    supplier::Stamp,
    watch::{Cause, Traces},
};
use countersign_store::{Reader, Result, clock::day_of};

use super::{Change, ChangeState, holders_of};
use crate::ledger::Writer;

/// `earlier` are the supplier's other changes, newest first.
pub(super) async fn cautions_on(
    writer: &mut Writer,
    change: &Change,
    earlier: &[Change],
) -> Result<Vec<String>> {
    let mut cautions = Vec::new();
    for account in change.new_accounts() {
        cautions.extend(denial_of(writer, account).await?);
        let mut rejected = earlier.iter().filter(|it| it.state == ChangeState::Rejected);
        let turned_down = rejected.find(|it| it.adds(account)).and_then(|it| it.ending.as_ref());
        cautions.extend(turned_down.map(|stamp| account_was("turned down", account, stamp)));
        let supplier = writer.supplier(&change.supplier_id).await?;
        let retirement = supplier.as_ref().and_then(|it| it.retirement_of(account));
        cautions.extend(retirement.map(|stamp| account_was("retired", account, stamp)));

        let holders = holders_of(writer, account).await?.into_iter();
        cautions.extend(holders.map(|holder| {
            format!("Account {account} is on file for {} ({}).", holder.name, holder.id)
        }));
        let group = writer.ledger.settings.organisation.group();
        if group.iter().flat_map(|company| &company.accounts).any(|ours| ours.same_as(account)) {
            cautions.push(format!("Account {account} is one of our own."));
        }
        if !account.checks_out() {
            cautions.push(format!("The check digits of {account} are wrong."));
        }
    }
    Ok(cautions)
}

/// Says so if any supplier has denied the account, or a fraud has used it.
pub(super) async fn denial_of(reader: &mut Reader, account: &Account) -> Result<Option<String>> {
    let traces = Traces { accounts: vec![account.clone()], ..Traces::default() };
    Ok(reader.watches_sharing(&traces).await?.first().map(|watch| {
        let (day, who) = (day_of(watch.since), watch.supplier_name.as_deref());
        match watch.cause {
            Cause::DeniedCallback => {
                format!("{} denied account {account} on {day}.", who.unwrap_or("A supplier"))
            }
            Cause::Fraud => format!("Account {account} was on a case rejected as fraud on {day}."),
        }
    }))
}

pub(crate) fn account_was(what: &str, account: &Account, stamp: &Stamp) -> String {
    format!("Account {account} was {what} on {}: “{}”", day_of(stamp.at), stamp.reason)
}
