//! What the bank's news does to a transfer that was released here.

use std::{collections::BTreeMap, mem};

use countersign_rails::bank_reply::{Cause, News, Reason, Reference, Scope};
use serde_json::json;

use super::{Finding, Intake, Urgency, lookup::is_to};
use crate::{
    payments::{Outgoing, Progress},
    refusal::Result,
    requests::{Motion, Request},
    returns,
};

impl Intake<'_> {
    pub(super) async fn of_transfer(
        &mut self,
        transfer: &Outgoing,
        about: &Reference,
        news: &News,
    ) -> Result<Finding> {
        if let Some(how) = alteration(transfer, about, news) {
            let advice = "The file may have been changed on its way. Call the bank now.";
            return Ok((Urgency::Alarm, format!("The bank has this payment {how}. {advice}")));
        }
        let account = &transfer.account;
        match news {
            News::Accepted => {
                transfer.reach(self.writer, Progress::Accepted).await?;
                Ok((Urgency::Fine, "The bank has accepted it.".into()))
            }
            News::Booked => self.booked(transfer, about).await,
            News::Refused(reason) => self.failed(transfer, Progress::Refused, reason).await,
            News::Returned(reason) => self.failed(transfer, Progress::Returned, reason).await,
            News::NameCheck(check) => self.name_checked(account, &transfer.payee, check).await,
            News::Correction { what, account: new } => {
                self.corrected(account, what, new.as_ref()).await
            }
            News::Other(status) => Ok(unknown_status(status)),
        }
    }

    async fn booked(&mut self, transfer: &Outgoing, about: &Reference) -> Result<Finding> {
        let (before, on) = (transfer.progress(self.writer).await?, about.day);
        let is_on_another_day = matches!((before, on), (Some(Progress::Booked { on: Some(first) }), Some(day)) if first != day);
        if about.scope == Scope::Transfer
            && (!self.booked.insert(transfer.id.clone()) || is_on_another_day)
        {
            let text = "The bank has booked this a second time, so it may be paid twice. Call the bank now.";
            return Ok((Urgency::Alarm, text.into()));
        }
        if transfer.reach(self.writer, Progress::Booked { on }).await? {
            let detail = json!({ "run": transfer.run_id, "on": on, "file": self.name });
            returns::log(
                self.writer,
                std::slice::from_ref(transfer),
                &self.by.actor(),
                "payment.booked",
                &detail,
            );
        }
        Ok(match before {
            Some(Progress::Returned) => (Urgency::Aside, "It left our account, and has come back since.".into()),
            _ if transfer.has_failed() || before == Some(Progress::Refused) => (
                Urgency::Alarm,
                "It was reported as refused or returned, yet the bank has booked it. Do not pay its invoice again until you have seen the money come back.".into(),
            ),
            _ => (Urgency::Fine, "The bank has booked it.".into()),
        })
    }

    async fn failed(
        &mut self,
        transfer: &Outgoing,
        progress: Progress,
        reason: &Reason,
    ) -> Result<Finding> {
        let is_refused = progress == Progress::Refused;
        let what = if is_refused { "The bank refused it" } else { "It came back" };
        // Opening the case again would pay for a second time what the first copy paid.
        if reason.cause() == Cause::Duplicate {
            let advice = "The first file may have been paid, so nothing is changed. Ask the bank.";
            return Ok((Urgency::Attention, format!("{what}: {reason}. {advice}")));
        }
        if is_refused
            && matches!(transfer.progress(self.writer).await?, Some(Progress::Booked { .. }))
        {
            let advice = "But it has been booked, so nothing is changed. Ask the bank.";
            return Ok((Urgency::Attention, format!("{what}: {reason}. {advice}")));
        }
        transfer.reach(self.writer, progress).await?;
        let held = self.hold_if_unusable(&transfer.account, reason, &transfer.id).await?;
        if transfer.has_failed() {
            let urgency = if held.is_empty() { Urgency::Aside } else { Urgency::Attention };
            return Ok((urgency, format!("{what}: {reason}. That is on record already.{held}")));
        }
        if self.unpaid.iter().all(|(known, _)| known.id != transfer.id) {
            self.unpaid.push((transfer.clone(), format!("{reason}, according to {}", self.name)));
        }
        let advice = "Once a second person confirms that on the run’s page, it can be paid again.";
        Ok((Urgency::Attention, format!("{what}: {reason}. {advice}{held}")))
    }

    /// Even a team with one approver confirms by hand what a file says.
    pub(super) async fn ask_to_reopen(&mut self) -> Result<()> {
        let mut by_run = BTreeMap::<_, Vec<_>>::new();
        for (transfer, why) in mem::take(&mut self.unpaid) {
            by_run.entry(transfer.run_id.clone()).or_default().push((transfer, why));
        }
        for (run_id, mut unpaid) in by_run {
            let asked = returns::reported(self.writer, &run_id).await?;
            unpaid.retain(|(transfer, _)| !asked.iter().any(|it| it.motion.returns(transfer)));
            let in_run = Outgoing::of_run(self.writer, &run_id)
                .await?
                .iter()
                .filter(|it| it.is_sent())
                .count();
            let motions = match &unpaid[..] {
                [(_, why), _, ..]
                    if unpaid.len() == in_run && unpaid.iter().all(|it| it.1 == *why) =>
                {
                    vec![Motion::RefuseRun { run_id, why: why.clone() }]
                }
                _ => Vec::from_iter(unpaid.into_iter().filter_map(|(transfer, why)| {
                    let case_id = transfer.payments.first()?.terms.case_id.clone();
                    Some(Motion::ReturnPayment { case_id, run_id: transfer.run_id, why })
                })),
            };
            for motion in motions {
                returns::log_report(self.writer, &motion, &self.by.actor()).await?;
                let request = Request::new(motion, self.by, self.writer.now());
                self.writer.audit(request.made(self.by, false));
                self.writer.put(&request).await?;
            }
        }
        Ok(())
    }
}

/// How the bank's copy of a transfer differs from ours. What comes back may be less by a fee.
fn alteration(transfer: &Outgoing, about: &Reference, news: &News) -> Option<String> {
    if about.scope != Scope::Transfer || matches!(news, News::Returned(_)) {
        return None;
    }
    let (ours, currency) = (&transfer.money, about.currency.as_deref());
    let amount = about.amount.filter(|it| *it != ours.amount && currency == Some(&*ours.currency));
    let account = about.account.as_ref().filter(|_| is_to(&transfer.account, about) == Some(false));
    let to_another = account.map(|account| format!("going to another account, {account}"));
    to_another.or(amount.map(|amount| format!("for another amount, {} {amount}", ours.currency)))
}

pub(super) fn unknown_status(status: &str) -> Finding {
    (
        Urgency::Attention,
        format!(
            "The bank gives the status {status:.35}, which we do not know. Ask it what that means."
        ),
    )
}
