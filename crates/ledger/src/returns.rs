//! Payments that the bank refused or sent back. Putting that on record lets their invoices be paid
//! again, so it is a request that waits for a second person.

use countersign_domain::id::RunId;
use countersign_store::{Reader, audit::Event, records::Listing};
use serde_json::{Value, json};

use crate::{
    ledger::Writer,
    payments,
    payments::{Outgoing, PaymentState},
    refusal::{Refusal, Result},
    requests::{Motion, Request},
};

/// The reports on this run that can still be seconded.
pub async fn reported(reader: &mut Reader, run_id: &RunId) -> Result<Vec<Request>> {
    let mut standing = Vec::new();
    for request in reader.list::<Request>(Listing::default()).await? {
        let is_of_run = request.motion.as_return().is_some_and(|(run, _)| run == run_id);
        if is_of_run && request.lapse(reader).await?.is_none() {
            standing.push(request);
        }
    }
    Ok(standing)
}

/// Logs the report under each case that it concerns.
pub(crate) async fn log_report(writer: &mut Writer, motion: &Motion, actor: &str) -> Result<()> {
    let Some((run, why)) = motion.as_return() else { return Ok(()) };
    let transfers = motion.transfers(writer).await?;
    if transfers.is_empty() {
        return Err(Refusal::NotFound("payment"));
    }
    log(
        writer,
        &transfers,
        actor,
        "payment.return_reported",
        &json!({ "run": run, "reason": why }),
    );
    Ok(())
}

pub(crate) fn log(
    writer: &mut Writer,
    transfers: &[Outgoing],
    actor: &str,
    action: &str,
    detail: &Value,
) {
    for payment in transfers.iter().flat_map(|transfer| &transfer.payments) {
        writer.audit(Event::new(actor, action, &payment.terms.case_id, detail.clone()));
    }
}

/// Opens the cases again, and drops the other reports that this leaves with nothing to say.
pub(crate) async fn confirm(writer: &mut Writer, motion: &Motion, actor: &str) -> Result<()> {
    let Some((run_id, why)) = motion.as_return() else { return Ok(()) };
    let others = reported(writer, run_id).await?;
    for payment in motion.transfers(writer).await?.into_iter().flat_map(|it| it.payments) {
        let failed = PaymentState::Failed { why: why.to_owned() };
        payments::restate(writer, payment, failed, actor).await?;
    }
    for other in others {
        if other.motion.transfers(writer).await?.is_empty() {
            writer.remove::<Request>(&other.id).await?;
        }
    }
    Ok(())
}
