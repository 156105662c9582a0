//! What was unpaid at the end of a day, and for how long it had been due.

use countersign_store::Reader;
use jiff::civil::Date;

use super::{Cell, Report, Scope, Totals};
use crate::{payables::Payable, refusal::Result};

const AGES: [&str; 8] = [
    "Not yet overdue",
    "1 to 30 days overdue",
    "31 to 60 days overdue",
    "61 to 90 days overdue",
    "Over 90 days overdue",
    "No due date",
    "Credit in our favour",
    "In all",
];
const IN_ALL: usize = AGES.len() - 1;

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
    let columns = vec!["Supplier", "Invoice", "Company", "Currency", "Unpaid", "Due", "Age"];
    Ok(Report { columns, rows, totals: totals.under(&AGES) })
}

/// Its place in [`AGES`].
fn age_of(payable: &Payable, day: Date) -> usize {
    match payable.due_date.map(|due| (day - due).get_days()) {
        _ if payable.is_credit => 6,
        None => 5,
        Some(overdue) => [0, 30, 60, 90].into_iter().filter(|limit| overdue > *limit).count(),
    }
}
