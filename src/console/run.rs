//! One run: its file for the bank, and what has become of each payment.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::id::{CaseId, RunId};
use countersign_ledger::{
    payments::{Outgoing, PaymentLine, PaymentState, Progress, Run},
    requests::{Motion, Request},
    returns,
    suppliers::AccountNotice,
};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Posted, Reason},
    reply::{Reply, download},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/payments/runs/{id}", get(run))
        .route("/payments/runs/{id}/file", get(file))
        .route("/payments/runs/{id}/advice/{transfer}", get(advice))
        .route("/payments/runs/{id}/returned", post(returned))
        .route("/payments/runs/{id}/refused", post(refused))
        .route("/payments/runs/{id}/reports/{report}/confirm", post(confirm))
        .route("/payments/runs/{id}/reports/{report}/decline", post(decline))
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage<'a> {
    frame: &'a Frame,
    run: Run,
    rows: Vec<Row>,
    /// The reports of returns that wait for a second person, each after what it is about.
    reports: Vec<(String, Request)>,
    /// What holds the accounts that this run pays.
    notices: Vec<AccountNotice>,
}

struct Row {
    payment: PaymentLine,
    transfer_id: String,
    progress: Option<Progress>,
    is_reported: bool,
}

impl Row {
    /// The class of its badge, and its words.
    fn state(&self) -> (&'static str, String) {
        match (&self.payment.state, self.progress) {
            (PaymentState::Failed { .. }, _) => ("high", "Not paid".into()),
            _ if self.payment.transferred.is_zero() => ("clear", "Covered by credits".into()),
            _ if self.is_reported => ("review", "Reported as not paid".into()),
            (_, Some(Progress::Refused)) => ("review", "Refused by the bank".into()),
            (_, Some(Progress::Returned)) => ("review", "Returned by the bank".into()),
            (_, Some(Progress::Booked { on: Some(day) })) => {
                ("clear", format!("Booked on {}", day.shown()))
            }
            (_, Some(Progress::Booked { on: None })) => ("clear", "Booked".into()),
            (_, Some(Progress::Accepted)) => ("", "Accepted by the bank".into()),
            (PaymentState::Paid { .. }, _) => ("clear", "Paid".into()),
            (PaymentState::Sending { .. } | PaymentState::Pending { .. }, _) => {
                ("review", "Pending".into())
            }
            _ => ("", "No word from the bank".into()),
        }
    }

    fn detail(&self) -> Option<String> {
        match &self.payment.state {
            PaymentState::HandedOver => None,
            PaymentState::Failed { why } => Some(why.clone()),
            payout => Some(payout.shown()),
        }
    }

    fn can_be_reported(&self) -> bool {
        !self.payment.has_failed() && !self.is_reported
    }
}

impl RunPage<'_> {
    fn failures(&self) -> usize {
        self.rows.iter().filter(|row| row.payment.has_failed()).count()
    }

    fn can_report(&self) -> bool {
        self.frame.approves() && self.rows.iter().any(Row::can_be_reported)
    }

    /// Sending the file would then pay something twice.
    fn is_spent(&self) -> bool {
        self.rows.iter().any(|row| row.progress.is_some() || !row.can_be_reported())
    }
}

async fn run(mut visit: Visit, Path(id): Path<RunId>) -> Reply {
    let mut reader = visit.read().await?;
    let run = Run::numbered(&mut reader, &id).await?;
    let transfers = Outgoing::of_run(&mut reader, &id).await?;
    let requests = returns::reported(&mut reader, &id).await?;

    let mut rows = Vec::new();
    for transfer in &transfers {
        let progress = transfer.progress(&mut reader).await?;
        let is_reported = requests.iter().any(|request| request.motion.returns(transfer));
        let row =
            |payment| Row { payment, transfer_id: transfer.id.clone(), progress, is_reported };
        rows.extend(transfer.lines().into_iter().map(row));
    }
    let mut notices = AccountNotice::unanswered(&mut reader).await?;
    notices.retain(|notice| transfers.iter().any(|it| it.account.same_as(&notice.account)));
    let reports = requests.into_iter().map(|it| (subject(&it.motion, &transfers), it)).collect();

    // A green "Released" must not stand above a payout that has failed.
    if transfers.iter().any(Outgoing::has_failed) {
        visit.frame.notice.take_if(|notice| notice.starts_with("Released"));
    }
    visit.show(&RunPage { frame: &visit.frame, run, rows, reports, notices })
}

fn subject(motion: &Motion, transfers: &[Outgoing]) -> String {
    match (motion, transfers.iter().find(|transfer| motion.returns(transfer))) {
        (Motion::ReturnPayment { .. }, Some(it)) => {
            format!(
                "The payment of {} to {} did not arrive",
                it.invoice_numbers().join(", "),
                it.payee
            )
        }
        _ => "The bank paid nothing of this run".into(),
    }
}

async fn file(visit: Visit, Path(id): Path<RunId>) -> Reply {
    let file = visit.human.download_run_file(&id).await?;
    Ok(download(&file.name, file.text))
}

async fn advice(visit: Visit, Path((id, transfer)): Path<(RunId, String)>) -> Reply {
    let pdf = visit.ledger().remittance_advice(&id, &transfer).await?;
    Ok(download(&format!("remittance-{transfer}.pdf"), pdf))
}

#[derive(Deserialize)]
struct Returned {
    case: CaseId,
    reason: String,
}

const CONFIRMED: &str = "That is on record. What was not paid can be signed and released again.";

fn back_to(visit: &Visit, run_id: &RunId, notice: &str) -> Reply {
    visit.done(&format!("/payments/runs/{run_id}"), notice)
}

fn outcome(request: Option<Request>) -> &'static str {
    request.map_or(CONFIRMED, |_| "It is reported, and waits for a second person.")
}

async fn returned(Path(id): Path<RunId>, Posted(visit, form): Posted<Returned>) -> Reply {
    back_to(&visit, &id, outcome(visit.human.report_returned(&id, &form.case, &form.reason).await?))
}

async fn refused(Path(id): Path<RunId>, Posted(visit, Reason { reason }): Posted<Reason>) -> Reply {
    back_to(&visit, &id, outcome(visit.human.report_refused_run(&id, &reason).await?))
}

async fn confirm(Path((id, report)): Path<(RunId, String)>, Posted(visit, _): Posted) -> Reply {
    visit.human.second_request(&report).await?;
    back_to(&visit, &id, CONFIRMED)
}

async fn decline(Path((id, report)): Path<(RunId, String)>, Posted(visit, _): Posted) -> Reply {
    visit.human.decline_request(&report).await?;
    back_to(&visit, &id, "The report is turned down, and the payment stands.")
}
