//! What was unpaid at the end of a day, and for how long it had been due.

use countersign_domain::owing::Owing;
use countersign_store::{
    Reader,
    cases::{CaseFilter, Order, Stage, Summary},
};
use jiff::{Timestamp, civil::Date};

use super::{Cell, Report, Scope, Totals};
use crate::{payables::Payable, refusal::Result};

const AGES: [&str; 9] = [
    "Not yet overdue",
    "1 to 30 days overdue",
    "31 to 60 days overdue",
    "61 to 90 days overdue",
    "Over 90 days overdue",
    "No due date",
    "Credit in our favour",
    "In all",
    "Not yet accepted as owed",
];
const IN_ALL: usize = 7;
const UNACCEPTED: usize = 8;

pub(super) async fn unpaid(reader: &mut Reader, scope: &Scope) -> Result<Report> {
    let mut open = Payable::open_at(reader, scope.period.end).await?;
    open.sort_by_key(|(it, _)| (it.due_date.unwrap_or(Date::MAX), it.received_at));
    let (mut rows, mut totals) = (Vec::new(), Totals::default());
    for (payable, left) in open {
        let Some(line) = scope.line(reader, &payable.debt.case_id).await? else { continue };
        let (age, left) =
            (age_of(&payable, scope.last_day), if payable.is_credit { -left } else { left });
        for label in [age, IN_ALL] {
            totals.add(label, Some(&payable.debt.money.currency), left);
        }
        let rest =
            [Cell::Figure(Some(left)), Cell::Day(payable.due_date), Cell::Text(AGES[age].into())];
        rows.push(Cell::naming(&line).into_iter().chain(rest).collect());
    }
    for line in unaccepted(reader, scope).await? {
        line.amount
            .into_iter()
            .for_each(|amount| totals.add(UNACCEPTED, line.currency.as_deref(), amount));
        let rest = [
            Cell::Figure(line.amount),
            Cell::Day(line.due_date()),
            Cell::Text(AGES[UNACCEPTED].into()),
        ];
        rows.push(Cell::naming(&line).into_iter().chain(rest).collect());
    }
    let columns = vec!["Supplier", "Invoice", "Company", "Currency", "Unpaid", "Due", "Age"];
    Ok(Report { columns, rows, totals: totals.under(&AGES) })
}

/// Open bills that are no debt until someone signs them, such as those from an unknown sender.
async fn unaccepted(reader: &mut Reader, scope: &Scope) -> Result<Vec<Summary>> {
    let (companies, received) =
        (scope.companies.clone(), Some(Timestamp::UNIX_EPOCH..scope.period.end));
    let open = CaseFilter {
        stage: Some(Stage::Open),
        companies,
        received,
        order: Order::Due,
        ..CaseFilter::default()
    };
    let mut found = Vec::new();
    for line in reader.cases(&open, i64::MAX).await? {
        let is_a_bill = line.payable.as_ref().is_some_and(|it| it.state == Owing::Owed);
        if is_a_bill && Payable::stated_by(reader, &line.id).await?.is_none() {
            found.push(line);
        }
    }
    Ok(found)
}

/// Its place in [`AGES`].
fn age_of(payable: &Payable, day: Date) -> usize {
    match payable.due_date.map(|due| (day - due).get_days()) {
        _ if payable.is_credit => 6,
        None => 5,
        Some(overdue) => [0, 30, 60, 90].into_iter().filter(|limit| overdue > *limit).count(),
    }
}
