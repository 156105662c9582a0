//! The callback: a call to a number that the request did not choose, and what came of it.

use countersign_domain::{account::Account, id::ChangeId};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::{Human, Seen, changes::as_seen};
use crate::{
    cases::Review,
    ledger::Writer,
    people::Role,
    refusal::{Refusal, Result, require, stated, stated_if_any},
    suppliers::{Callback, CallbackOutcome, Change, ChangeState, Detail, Edit, NumberSource},
};

const FEWEST_PHONE_DIGITS: usize = 6;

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
    #[serde(default)]
    pub note: String,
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
        let is_awaited = change.state == ChangeState::AwaitingCallback;
        require(is_awaited, "This change is past its callback.")?;
        let callback = self.callback(&change, report, writer.now())?;
        match report.outcome {
            CallbackOutcome::Confirmed => {
                keep_those_read_out(&mut change, &report.accounts)?;
                add_holder(&mut change, &stated_if_any(&report.holder, "the holder's name")?);
                add_independent_number(&mut change, &callback);
                change.state = ChangeState::AwaitingApproval;
            }
            CallbackOutcome::Denied => {
                self.stop_changes_like(&mut writer, &change).await?;
                self.watch_after_denial(&mut writer, &change).await?;
                change.state = ChangeState::Rejected;
            }
            CallbackOutcome::NoAnswer => {}
        }
        let detail = json!({ "change": change.id, "callback": callback });
        writer.audit(self.event("change.called_back", &change.supplier_id, detail));
        change.callbacks.push(callback);
        writer.put(&change).await?;
        writer.commit().await?;
        Ok(change)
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

    /// An account that the supplier denied may have been asked for by an import or another mail too.
    async fn stop_changes_like(&self, writer: &mut Writer, denied: &Change) -> Result<()> {
        let wants_it_too = |other: &Change| {
            let is_denied = |it: &Account| denied.new_accounts().any(|new| new.same_as(it));
            other.id != denied.id && other.new_accounts().any(is_denied)
        };
        let why = "The supplier denied this account.";
        self.stop_changes(writer, &denied.supplier_id, wants_it_too, why).await
    }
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
            Edit::Add(Detail::Account(new)) => read_out.contains(new),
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

pub(super) fn require_phone(number: &str) -> Result<()> {
    if number.chars().filter(char::is_ascii_digit).count() < FEWEST_PHONE_DIGITS {
        return Err(Refusal::Invalid("That is not a phone number.".into()));
    }
    Ok(())
}

fn source_of_number(change: &Change, report: &CallbackReport) -> Result<NumberSource> {
    require_phone(&report.number)?;
    let called = Detail::Phone(report.number.clone());
    if change.phones_on_file.iter().any(|phone| called.same_as(&Detail::Phone(phone.clone()))) {
        return Ok(NumberSource::OnFile);
    }
    require(
        change.numbers_to_call().is_empty(),
        "Call a number that was on file before the request.",
    )?;
    let source = "the independent source of the number, which cannot be the invoice or its mail";
    Ok(NumberSource::Independent(stated(&report.number_source, source)?))
}
