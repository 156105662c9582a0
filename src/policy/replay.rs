//! What a policy would have made of past cases, had each been paid on the day that it arrived.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::{Facts, Rule, Ruling};
use crate::{
    clock::day_of,
    payments::recent_amounts,
    store::{
        Reader, Result,
        cases::{CaseFilter, Stage, Summary},
    },
};

const CASES: i64 = 1000;

pub struct Replayed {
    pub case: Summary,
    pub ruling: Ruling,
}

/// Covers the latest thousand cases that have a supplier and an amount, newest first.
pub async fn replay(reader: &mut Reader, rules: &[Rule]) -> Result<Vec<Replayed>> {
    let cases = reader.cases(&CaseFilter::default(), CASES).await?;
    let mut day_totals: HashMap<_, Decimal> = HashMap::new();
    let mut replayed = Vec::new();
    for case in cases.into_iter().rev().filter(|case| case.stage != Stage::Closed) {
        let (Some(supplier), Some(currency), Some(amount)) =
            (&case.supplier_id, &case.currency, case.amount)
        else {
            continue;
        };
        let day_total = day_totals.entry((day_of(case.received_at), currency.clone())).or_default();
        *day_total = day_total.saturating_add(amount);
        let facts = Facts {
            amount,
            currency: currency.clone(),
            level: case.level,
            supplier: supplier.clone(),
            signals: case.signals.clone(),
            day_total: *day_total,
            recent_amounts: recent_amounts(
                reader,
                &case.id,
                case.received_at,
                supplier,
                currency,
                amount,
            )
            .await?,
        };
        replayed.push(Replayed { ruling: Ruling::of(rules, &facts), case });
    }
    replayed.reverse();
    Ok(replayed)
}
