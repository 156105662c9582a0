//! What passes between us and the bank: files going out, and word coming back.

use countersign_domain::id::{CaseId, RunId};
use countersign_store::Reader;
use serde_json::json;

use super::Human;
use crate::{
    bank_replies,
    bank_replies::{BankReply, Upload},
    check_run::{Candidate, Question, Report},
    payments::{Outgoing, Progress, Run, RunFile},
    people::Role,
    refusal::{Refusal, Result, require, stated},
    requests::{Motion, Request},
    returns,
    suppliers::{self, AccountNotice, NoticeAnswer},
};

const BANKS_WORDS: &str = "what the bank said";

impl Human {
    pub async fn check_run(&self, candidate: Candidate, question: &Question) -> Result<Report> {
        self.require_whole_group()?;
        self.ledger.check_run(candidate, question, &self.user.actor()).await
    }

    /// A file may be about any of our companies, and a hold is on all their payments.
    pub(super) fn require_whole_group(&self) -> Result<()> {
        let group = self.ledger.settings.organisation.group();
        group.iter().try_for_each(|company| self.require_company(Some(&company.id)))
    }

    pub(super) async fn require_run(&self, reader: &mut Reader, run_id: &RunId) -> Result<()> {
        self.require_company(Some(&Run::numbered(reader, run_id).await?.company))
    }

    /// Whoever has the file can send it to the bank, so each download is logged.
    pub async fn download_run_file(&self, run_id: &RunId) -> Result<RunFile> {
        let mut writer = self.begin(Role::Viewer).await?;
        self.require_run(&mut writer, run_id).await?;
        let file: RunFile = writer.get(run_id).await?.ok_or(Refusal::NotFound("file"))?;
        writer.audit(self.event("run.downloaded", run_id, json!({ "file": file.name })));
        writer.commit().await?;
        Ok(file)
    }

    /// Reports the whole transfer that pays this case. Returns the request, unless it took effect.
    pub async fn report_returned(
        &self,
        run_id: &RunId,
        case_id: &CaseId,
        why: &str,
    ) -> Result<Option<Request>> {
        let mut writer = self.begin_on([case_id], Role::Approver).await?;
        self.require_run(&mut writer, run_id).await?;
        let (case_id, why) = (case_id.clone(), stated(why, BANKS_WORDS)?);
        let motion = Motion::ReturnPayment { case_id, run_id: run_id.clone(), why };
        let transfer =
            motion.transfers(&mut writer).await?.pop().ok_or(Refusal::NotFound("payment"))?;
        let mut asked = returns::reported(&mut writer, run_id).await?.into_iter();
        if let Some(request) = asked.find(|request| request.motion.returns(&transfer)) {
            return Ok(Some(request));
        }
        returns::log_report(&mut writer, &motion, &self.user.actor()).await?;
        self.put_forward(writer, motion, true).await
    }

    /// As [`Self::report_returned`], for a file of which the bank paid nothing.
    pub async fn report_refused_run(&self, run_id: &RunId, why: &str) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Approver).await?;
        self.require_run(&mut writer, run_id).await?;
        for transfer in Outgoing::of_run(&mut writer, run_id).await? {
            let is_booked =
                matches!(transfer.progress(&mut writer).await?, Some(Progress::Booked { .. }));
            require(
                !is_booked || transfer.has_failed(),
                "The bank has booked payments of this run. Report the ones that came back one at a time.",
            )?;
        }
        let mut asked = returns::reported(&mut writer, run_id).await?.into_iter();
        if let Some(request) = asked.find(|it| matches!(it.motion, Motion::RefuseRun { .. })) {
            return Ok(Some(request));
        }
        let motion = Motion::RefuseRun { run_id: run_id.clone(), why: stated(why, BANKS_WORDS)? };
        returns::log_report(&mut writer, &motion, &self.user.actor()).await?;
        self.put_forward(writer, motion, true).await
    }

    /// Also returns whether the file is new. One that we have had changes nothing.
    pub async fn take_bank_reply(&self, upload: Upload) -> Result<(BankReply, bool)> {
        self.require_whole_group()?;
        let mut writer = self.begin(Role::Reviewer).await?;
        if let Some(known) = writer.get(&upload.sha256).await? {
            return Ok((known, false));
        }
        let reply = bank_replies::take(&mut writer, upload, &self.user).await?;
        writer.commit().await?;
        Ok((reply, true))
    }

    /// Lifts the hold that this notice, and any in the same words, puts on an account.
    pub async fn answer_notice(&self, id: &str, reason: &str) -> Result<()> {
        self.require_whole_group()?;
        let mut writer = self.begin(Role::Approver).await?;
        let notice: AccountNotice = writer.get(id).await?.ok_or(Refusal::NotFound("hold"))?;
        if !notice.holds() {
            return Err(Refusal::Changed("account"));
        }
        let mut single_approver = false;
        for supplier in suppliers::holders_of(&mut writer, &notice.account).await? {
            let changers = suppliers::who_added(&mut writer, &supplier.id, &notice.account).await?;
            let why = "You helped to put this account on file, so another approver must answer the bank’s doubts about it.";
            single_approver |= self.stand_apart(&changers, why)?;
        }
        let (by, reason) = (self.user.name.clone(), stated(reason, "a reason")?);
        let answer = Some(NoticeAnswer { by, at: writer.now(), reason, single_approver });
        for open in AccountNotice::holding(&mut writer, &notice.account).await? {
            if open.repeats(&notice) {
                let answered = AccountNotice { answer: answer.clone(), ..open };
                answered.save(&mut writer, &self.user.actor(), "account.answered").await?;
            }
        }
        writer.commit().await
    }
}
