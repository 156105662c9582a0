//! The callback: a call to a number that the request did not choose, and what came of it.

use countersign_domain::{
    account::{Account, NotAnAccount},
    digest::sha256,
    id::ChangeId,
};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::{Human, Seen, changes::as_seen};
use crate::{
    cases::Review,
    ledger::Writer,
    people::{Act, Role},
    refusal::{Refusal, Result, require, stated, stated_if_any},
    suppliers::{
        Callback, CallbackOutcome, Change, ChangeState, Detail, Edit, NumberSource, require_phone,
        same_phone,
    },
};

/// What the caller says happened. Who the caller is comes from the session.
#[derive(Clone, Debug, Deserialize, utoipa::ToSchema)]
pub struct CallbackReport {
    /// One that was on file before the request.
    pub number: String,
    /// Only where no number is on file: where this one came from, such as a signed contract.
    #[serde(default)]
    pub number_source: String,
    #[serde(default)]
    pub answered_by: String,
    pub outcome: CallbackOutcome,
    /// Only where several accounts are in question: those that the supplier read out.
    #[serde(default)]
    #[schema(value_type = Vec<String>)]
    pub accounts: Vec<Account>,
    /// The name on the new account, if it is not the supplier's own, as with a factor.
    #[serde(default)]
    pub holder: String,
    /// The account on file that the new one replaces, or `nothing` if it is a further one.
    #[serde(default)]
    #[schema(value_type = Option<String>)]
    pub replaces: Option<Replaces>,
    #[serde(default)]
    pub note: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub enum Replaces {
    Nothing,
    Account(Account),
}

impl TryFrom<String> for Replaces {
    type Error = NotAnAccount;

    fn try_from(written: String) -> Result<Self, NotAnAccount> {
        if written == "nothing" { Ok(Self::Nothing) } else { written.parse().map(Self::Account) }
    }
}

impl Human {
    /// Records a call about the unverified accounts that a case shows.
    pub async fn call_back_case(&self, seen: &Seen, report: &CallbackReport) -> Result<Change> {
        let (mut writer, review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        review.require_undecided()?;
        let change = match review.changes.iter().find(|change| change.is_open()) {
            Some(open) => open.clone(),
            None => self.request_for(&mut writer, &review).await?,
        };
        self.record_call(writer, change, report).await
    }

    pub async fn call_back(
        &self,
        change_id: &ChangeId,
        digest: Option<&str>,
        report: &CallbackReport,
    ) -> Result<Change> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let change = as_seen(&mut writer, change_id, digest).await?;
        self.record_call(writer, change, report).await
    }

    async fn request_for(&self, writer: &mut Writer, review: &Review) -> Result<Change> {
        let no_supplier = || Refusal::Conflict("Add the supplier to the file first.".into());
        let supplier = review.supplier.as_ref().ok_or_else(no_supplier)?;
        let new =
            review.unverified_accounts().map(|account| Edit::Add(Detail::Account(account.clone())));
        let edits: Vec<_> = new.collect();
        require(!edits.is_empty(), "This case shows no account that needs verifying.")?;
        let change = Change {
            case_id: Some(review.dossier.id.clone()),
            phones_on_file: review.phones_before_request(),
            ..Change::request(supplier, edits, &self.user.actor(), writer.now())
        };
        Ok(change.file(writer).await?)
    }

    async fn record_call(
        &self,
        mut writer: Writer,
        mut change: Change,
        report: &CallbackReport,
    ) -> Result<Change> {
        change.require_open()?;
        let is_awaited = change.state == ChangeState::AwaitingCallback;
        require(is_awaited, "The call for this change has been made already.")?;
        let callback = self.callback(&change, report, writer.now())?;
        match report.outcome {
            CallbackOutcome::Confirmed => {
                keep_those_read_out(&mut change, &report.accounts)?;
                add_holder(&mut change, &stated_if_any(&report.holder, "the holder's name")?);
                note_what_it_replaces(&mut change, report.replaces.as_ref())?;
                add_independent_number(&mut change, &callback);
                change.state = ChangeState::AwaitingApproval;
                self.prove_call(&mut writer, &change).await?;
            }
            CallbackOutcome::Denied => change.state = ChangeState::Rejected,
            CallbackOutcome::NoAnswer => {}
        }
        let detail = json!({ "change": change.id, "callback": callback });
        writer.audit(self.event("change.called_back", &change.supplier_id, detail));
        change.callbacks.push(callback);
        change.save(&mut writer).await?;
        // That two records are two companies is no sign of a fraud.
        if report.outcome == CallbackOutcome::Denied && change.merger().is_none() {
            self.watch_after_denial(&mut writer, &change).await?;
        }
        writer.commit().await?;
        Ok(change)
    }

    /// Whoever runs the identity provider could sign in as the caller, and then approve as themselves.
    async fn prove_call(&self, writer: &mut Writer, change: &Change) -> Result<()> {
        // A case's change gets its id with this call, and so another at each attempt.
        let digests = vec![sha256(json!([change.supplier_id, change.edits]).to_string())];
        match self.user.sso {
            Some(_) => self.proof(writer, Act::ConfirmCall, digests).await?.require(),
            None => self.proof_if_able(writer, Act::ConfirmCall, digests).await?.require(),
        }
    }

    fn callback(
        &self,
        change: &Change,
        report: &CallbackReport,
        at: Timestamp,
    ) -> Result<Callback> {
        Ok(Callback {
            caller: self.user.name.clone(),
            at,
            number: stated(&report.number, "the number that you called")?,
            number_source: source_of_number(change, report)?,
            answered_by: match report.outcome {
                CallbackOutcome::NoAnswer => String::new(),
                _ => stated(&report.answered_by, "the name of who answered")?,
            },
            outcome: report.outcome,
            note: stated_if_any(&report.note, "the note")?,
            lapsed: false,
        })
    }
}

/// The old account is not paid from now on, and is retired when the new one takes effect.
fn note_what_it_replaces(change: &mut Change, replaces: Option<&Replaces>) -> Result<()> {
    match replaces.filter(|_| change.new_accounts().next().is_some()) {
        Some(Replaces::Nothing) => {
            change.edits.retain(|edit| !matches!(edit, Edit::Remove(Detail::Account(_))));
        }
        Some(Replaces::Account(old)) if !change.would_retire(old) => {
            let is_on_file = change.accounts_on_file.iter().any(|account| account.same_as(old));
            require(is_on_file, format!("Account {old} is not on this supplier’s file."))?;
            change.edits.push(Edit::Remove(Detail::Account(old.clone())));
        }
        _ => {}
    }
    Ok(())
}

/// The second person approves the name with the account.
fn add_holder(change: &mut Change, name: &str) {
    let holder = |account: &Account| {
        Edit::Add(Detail::Holder { account: account.clone(), name: name.to_owned() })
    };
    if !name.is_empty() {
        let holders: Vec<_> = change.new_accounts().map(holder).collect();
        change.edits.retain(|edit| !matches!(edit, Edit::Add(Detail::Holder { .. })));
        change.edits.extend(holders);
    }
}

/// It is the number for next time, and the second person approves it with the rest.
fn add_independent_number(change: &mut Change, callback: &Callback) {
    if callback.number_source != NumberSource::OnFile {
        let phone = Edit::Add(Detail::Phone(callback.number.clone()));
        change.edits.retain(|edit| *edit != phone);
        change.edits.push(phone);
    }
}

/// A forger can add an account to a real change, so one "yes" does not cover them all.
fn keep_those_read_out(change: &mut Change, read_out: &[Account]) -> Result<()> {
    if change.new_accounts().count() > 1 {
        change.edits.retain(|edit| match edit {
            Edit::Add(Detail::Account(new) | Detail::Holder { account: new, .. }) => {
                read_out.contains(new)
            }
            _ => true,
        });
        if change.new_accounts().next().is_none() {
            return Err(Refusal::Invalid(
                "Say which of the accounts the supplier read out.".into(),
            ));
        }
    }
    Ok(())
}

fn source_of_number(change: &Change, report: &CallbackReport) -> Result<NumberSource> {
    require_phone(&report.number)?;
    if change.phones_on_file.iter().any(|phone| same_phone(phone, &report.number)) {
        return Ok(NumberSource::OnFile);
    }
    require(change.takes_another_number(), "Call a number that was on file before the request.")?;
    let is_in_question = change.has(&Edit::Add(Detail::Phone(report.number.clone())));
    require(
        !is_in_question || change.phones_on_file.is_empty(),
        "A call to the new number proves nothing. Call another that you find yourself, such as their switchboard.",
    )?;
    let source = "the independent source of the number, which cannot be the invoice or its mail";
    Ok(NumberSource::Independent(stated(&report.number_source, source)?))
}
