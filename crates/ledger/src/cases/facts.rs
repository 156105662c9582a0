//! What policy rules are told of a payment. Totals come from payables and allocations, and never
//! from what some mail claims.

use countersign_domain::{
    id::PayableId, invoice::Kind, money::Money, proposal, tools::records::ReadHistory,
};
use countersign_policy::Facts;
use countersign_store::{
    Reader, Result,
    clock::{day_of, start_of},
    history::Horizon,
    records::Listing,
};
use jiff::{SignedDuration, Timestamp};
use rust_decimal::Decimal;

use super::{Review, Terms};
use crate::payables::{Allocation, Debt, Outlay, Payable};

const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
const A_YEAR: SignedDuration = SignedDuration::from_hours(365 * 24);

impl Review {
    pub(crate) async fn facts(&self, reader: &mut Reader, terms: &Terms) -> Result<Facts> {
        // Instalments must not slip under a limit that the whole invoice is over.
        let (money, debt) = (&terms.money, self.debt().unwrap_or_else(|| terms.debt()));
        let received_at = self.reading.received_at;
        let same_debt: Vec<_> = self.records.rivals.iter().map(|it| it.id.clone()).collect();
        Ok(Facts {
            kind: proposal::Kind::Payment,
            amount: debt.money.amount,
            currency: money.currency.to_string(),
            level: self.assessment.level,
            supplier: terms.supplier_id.to_string(),
            company: terms.company.to_string(),
            order_matched: self.assessment.matched_order.is_some(),
            usual_amount: usual_amount(reader, &debt, received_at).await?,
            signals: self.assessment.signals.clone(),
            day_total: day_total(reader, money).await?,
            recent_amounts: recent_amounts(reader, &debt, received_at, &same_debt).await?,
        })
    }
}

/// This sum, and all that was released today in its currency.
pub(crate) async fn day_total(reader: &mut Reader, money: &Money) -> Result<Decimal> {
    let midnight = start_of(day_of(reader.now()));
    let paid = Allocation::released_since(reader, midnight).await?.into_iter().map(|it| it.money);
    let proposed: Vec<Outlay> =
        reader.list(Listing { since: Some(midnight), ..Listing::default() }).await?;
    let released = paid.chain(proposed.into_iter().map(|it| it.money));
    let alike = released.filter(|it| it.currency == money.currency);
    Ok(alike.fold(money.amount, |sum, it| sum.saturating_add(it.amount)))
}

/// A debt's own amount, then those of its supplier's other payables within a week either way.
pub(crate) async fn recent_amounts(
    reader: &mut Reader,
    debt: &Debt,
    received_at: Timestamp,
    same_debt: &[PayableId],
) -> Result<Vec<Decimal>> {
    let week = received_at - RECENT..=received_at + RECENT;
    let mut others = Payable::received_within(reader, &debt.supplier_id, week).await?;
    others.retain(|it| it.debt.case_id != debt.case_id && !same_debt.contains(&it.id));
    let sums = [&debt.money].into_iter().chain(others.iter().map(|it| &it.debt.money));
    Ok(sums.filter(|it| it.currency == debt.money.currency).map(|it| it.amount).collect())
}

/// The median of the supplier's latest bills in the ERP, and of the latest that we paid.
pub(crate) async fn usual_amount(
    reader: &mut Reader,
    debt: &Debt,
    received_at: Timestamp,
) -> Result<Decimal> {
    let name = reader.supplier(&debt.supplier_id).await?.map(|supplier| supplier.name);
    let question = ReadHistory {
        supplier_id: Some(debt.supplier_id.clone()),
        supplier_name: name,
        ..ReadHistory::default()
    };
    let imported = reader.history(&question, Horizon::IMPORTED).await?.into_iter().filter(|bill| {
        bill.kind == Kind::Invoice && bill.currency.iter().all(|it| *it == *debt.money.currency)
    });
    let mut amounts: Vec<_> = imported.filter_map(|bill| bill.total).collect();

    let year =
        Payable::received_within(reader, &debt.supplier_id, received_at - A_YEAR..=received_at);
    let is_alike = |it: &Payable| it.debt.money.currency == debt.money.currency && it.debt != *debt;
    for payable in year.await?.into_iter().rev().filter(is_alike).take(ReadHistory::PER_QUESTION) {
        if payable.open(reader).await?.is_zero() {
            amounts.push(payable.debt.money.amount);
        }
    }
    amounts.sort_unstable();
    Ok(amounts.get(amounts.len().saturating_sub(1) / 2).copied().unwrap_or_default())
}
