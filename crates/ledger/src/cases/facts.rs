//! What policy rules are told of a payment. Totals come from payables and allocations, and never
//! from what some mail claims.

use countersign_domain::id::PayableId;
use countersign_policy::Facts;
use countersign_store::{Reader, Result, clock::day_of};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use rust_decimal::Decimal;

use super::{Review, Terms};
use crate::payables::{Allocation, Debt, Payable};

const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);

impl Review {
    pub(crate) async fn facts(&self, reader: &mut Reader, terms: &Terms) -> Result<Facts> {
        let money = &terms.money;
        let midnight = TimeZone::UTC.to_timestamp(day_of(reader.now()).into()).unwrap_or_default();
        let today = Allocation::since(reader, midnight).await?.into_iter().map(|it| it.money);
        let released = today.filter(|it| it.currency == money.currency);
        let same_debt: Vec<_> = self.records.rivals.iter().map(|it| it.id.clone()).collect();
        Ok(Facts {
            amount: money.amount,
            currency: money.currency.to_string(),
            level: self.assessment.level,
            supplier: terms.supplier_id.to_string(),
            signals: self.assessment.signals.clone(),
            day_total: released.fold(money.amount, |sum, it| sum.saturating_add(it.amount)),
            recent_amounts: recent_amounts(
                reader,
                &terms.debt(),
                self.reading.received_at,
                &same_debt,
            )
            .await?,
        })
    }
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
