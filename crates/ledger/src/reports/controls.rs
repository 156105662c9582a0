//! What an auditor asks first: who let a new account in, and who paid past a hold.

use countersign_store::{Reader, audit::EntryFilter, records::Listing};

use super::{Cell, Report, Scope};
use crate::{
    refusal::Result,
    suppliers::{CallbackOutcome, Change, ChangeState},
};

/// Those that were asked for, called about or approved in the period. All companies share them.
pub(super) async fn bank_changes(reader: &mut Reader, scope: &Scope) -> Result<Report> {
    let mut rows = Vec::new();
    for change in reader.list::<Change>(Listing::default()).await?.iter().rev() {
        let (call, approval) =
            (change.callbacks.iter().rfind(|call| !call.lapsed), change.seconding.as_ref());
        let times = [Some(change.requested_at), call.map(|it| it.at), approval.map(|it| it.at)];
        if !times.iter().flatten().any(|time| scope.period.contains(time)) {
            continue;
        }
        let outcome = match (change.state, call.map(|call| call.outcome)) {
            (ChangeState::Applied, None) => "Taken from the first import",
            (ChangeState::Applied, _) => "Verified",
            (ChangeState::Rejected, Some(CallbackOutcome::Denied)) => "Denied by the supplier",
            (ChangeState::Rejected, _) => "Turned down",
            (ChangeState::Lapsed, _) => "Lapsed",
            (ChangeState::AwaitingCallback, _) => "Waits for a call",
            (ChangeState::AwaitingApproval, _) => "Waits for approval",
            (ChangeState::CoolingOff, _) => "Cooling off",
        };
        let approver = approval.map(|it| {
            format!("{}{}", it.by, if it.single_approver { " (single approver)" } else { "" })
        });
        rows.extend(change.new_accounts().map(|account| {
            let name = change.supplier_name.clone();
            vec![
                change.case_id.clone().map_or(Cell::Text(name.clone()), |id| Cell::Case(id, name)),
                Cell::Account(account.clone()),
                Cell::Time(change.requested_at),
                Cell::text(call.map(|call| &call.caller)),
                Cell::text(call.map(|call| &call.number)),
                Cell::text(call.map(|call| &call.answered_by)),
                Cell::text(approver.as_ref()),
                Cell::Text(outcome.into()),
            ]
        }));
    }
    let columns = vec![
        "Supplier",
        "New account",
        "Asked for",
        "Called by",
        "Number",
        "Answered by",
        "Approved by",
        "Outcome",
    ];
    Ok(Report { columns, rows, totals: Vec::new() })
}

/// From the log, which also keeps the answers that a later correction made void.
pub(super) async fn overrides(reader: &mut Reader, scope: &Scope) -> Result<Report> {
    let (action, during) = (Some("case.answered".into()), Some(scope.period.clone()));
    let filter = EntryFilter { action, during, only_people: true, ..EntryFilter::default() };
    let mut rows = Vec::new();
    for entry in reader.entries(&filter, i64::MAX).await?.iter().rev() {
        let Some(line) = scope.line(reader, &entry.subject.as_str().into()).await? else {
            continue;
        };
        let detail = entry.facts();
        let rest = [
            Cell::Figure(line.amount),
            Cell::Sentence(detail["hold"]["text"].as_str().unwrap_or_default().into()),
            Cell::text(entry.actor.strip_prefix("user:")),
            Cell::text(detail["reason"].as_str()),
            Cell::Time(entry.at),
            Cell::Text(line.stage.name().into()),
        ];
        rows.push(Cell::naming(&line).into_iter().chain(rest).collect());
    }
    let columns = vec![
        "Supplier", "Invoice", "Company", "Currency", "Amount", "Hold", "By", "Reason", "When",
        "Now",
    ];
    Ok(Report { columns, rows, totals: Vec::new() })
}
