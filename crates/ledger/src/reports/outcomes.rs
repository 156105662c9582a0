//! What came of the mail: the money that was stopped, and how much work it took.

use std::collections::BTreeMap;

use countersign_domain::signal::{
    Level,
    ledger::ALREADY_PAID,
    verdict::{DUPLICATE_INVOICE, POSSIBLE_DUPLICATE},
};
use countersign_store::{
    Reader,
    cases::{CaseFilter, Stage, Summary},
    records::Listing,
};
use rust_decimal::Decimal;

use super::{Cell, Report, Scope, Totals};
use crate::{
    cases::{Casework, Decision},
    refusal::Result,
};

const STOPPED_AS: [&str; 3] = ["Fraud", "Rejected", "Duplicate"];
const TOOK: [&str; 4] = [
    "Closed itself, and needed nobody",
    "Clear, and needed only a signature",
    "Needed a glance",
    "Needed someone to look into it",
];

pub(super) async fn stopped(reader: &mut Reader, scope: &Scope) -> Result<Report> {
    let mut decided = touched(reader, scope).await?;
    decided.sort_by_key(|casework| casework.decision.as_ref().map(|it| it.at));
    let (mut rows, mut totals) = (Vec::new(), Totals::default());
    for Casework { case_id, decision, .. } in decided {
        let Some(decision) = decision.filter(|it| scope.period.contains(&it.at)) else { continue };
        let Some(line) = scope.line(reader, &case_id).await? else { continue };
        let repeats = [&ALREADY_PAID, &DUPLICATE_INVOICE, &POSSIBLE_DUPLICATE];
        let kind = match decision.what {
            Decision::Fraud => 0,
            Decision::Rejected if line.level == Level::High => 0,
            Decision::PaidOutside => continue,
            _ if repeats.iter().any(|signal| line.signals.iter().any(|it| it == signal.name)) => 2,
            Decision::Rejected => 1,
            Decision::NothingToPay => continue,
        };
        let amount = line.amount.filter(Decimal::is_sign_positive);
        amount.into_iter().for_each(|amount| totals.add(kind, line.currency.as_deref(), amount));
        let rest = [
            Cell::Figure(amount),
            Cell::Text(STOPPED_AS[kind].into()),
            Cell::Text(decision.by),
            Cell::Text(decision.reason),
            Cell::Time(decision.at),
        ];
        rows.push(Cell::naming(&line).into_iter().chain(rest).collect());
    }
    let columns = vec![
        "Supplier",
        "Invoice",
        "Company",
        "Currency",
        "Amount",
        "Stopped as",
        "By",
        "Reason",
        "When",
    ];
    Ok(Report { columns, rows, totals: totals.under(&STOPPED_AS) })
}

pub(super) async fn workload(reader: &mut Reader, scope: &Scope) -> Result<Report> {
    let (companies, received) = (scope.companies.clone(), Some(scope.period.clone()));
    let lines = reader
        .cases(&CaseFilter { companies, received, ..CaseFilter::default() }, i64::MAX)
        .await?;
    let touched = touched(reader, scope).await?;
    let work: BTreeMap<_, _> =
        touched.iter().map(|casework| (&casework.case_id, casework)).collect();
    let mut counts = [0_u64; TOOK.len()];
    for line in &lines {
        counts[took(line, work.get(&line.id).copied())] += 1;
    }
    let row = |(label, count): (&str, u64)| {
        let share = Decimal::from(count * 100).checked_div(lines.len().into());
        vec![
            Cell::Text(label.into()),
            Cell::Figure(Some(count.into())),
            Cell::Figure(share.map(|it| it.round())),
        ]
    };
    let rows = TOOK.into_iter().zip(counts).map(row).collect();
    Ok(Report { columns: vec!["What it took", "Cases", "Per cent"], rows, totals: Vec::new() })
}

/// Its place in [`TOOK`].
fn took(line: &Summary, work: Option<&Casework>) -> usize {
    // A person's decision begins a round, and a rule's does not.
    let is_by_hand = work.is_some_and(|it| it.round > 0 && it.decision.is_some());
    let is_corrected = work.is_some_and(|it| !it.corrections.is_empty() || !it.answers.is_empty());
    match line.stage {
        _ if is_corrected => 3,
        Stage::Closed if !is_by_hand && !line.unseen => 0,
        Stage::Closed if line.level == Level::Clear && line.payable.is_none() => 2,
        _ if line.level == Level::Clear && !is_by_hand => 1,
        _ => 3,
    }
}

async fn touched(reader: &mut Reader, scope: &Scope) -> Result<Vec<Casework>> {
    Ok(reader.list(Listing { since: Some(scope.period.start), ..Listing::default() }).await?)
}
