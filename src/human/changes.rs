//! Verifying a change to a supplier: a callback, a second person, and a cooling-off period.

use countersign_agents::{account::Account, supplier::Supplier};
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::json;

use super::Human;
use crate::{
    keys,
    payments::{Correction, Review},
    people::Role,
    refusal::{Refusal, Result, require, stated},
    store::{Writer, records::Listing},
    suppliers::{
        self, Callback, CallbackOutcome, Change, ChangeState, Detail, Edit, ImportReport,
        NumberSource, Seconding,
    },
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
    #[serde(default)]
    pub note: String,
}

/// A supplier that a case brings, and that is not on file yet.
#[derive(Clone, Debug, Deserialize)]
pub struct Newcomer {
    pub name: String,
    /// The ERP's id for it. Without one, it gets a random one.
    #[serde(default)]
    pub id: String,
    /// The address that its invoices come from.
    #[serde(default)]
    pub email: String,
}

impl Human {
    /// With `commit` false it is a preview.
    pub async fn import_suppliers(
        &self,
        imported: &[Supplier],
        commit: bool,
    ) -> Result<ImportReport> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let report = suppliers::import(&mut writer, imported, &self.user.actor()).await?;
        if report.baseline {
            // Nobody checks a baseline, so it takes the role that could do most harm anyway.
            self.require(Role::Administrator)?;
        }
        if commit {
            writer.commit().await?;
        }
        Ok(report)
    }

    pub async fn request_change(&self, supplier_id: &str, edits: Vec<Edit>) -> Result<Change> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let supplier = writer.supplier(supplier_id).await?.ok_or(Refusal::NotFound("supplier"))?;
        let mut changed = supplier.clone();
        edits.iter().for_each(|edit| edit.apply(&mut changed));
        require(changed != supplier, "That changes nothing.")?;
        for edit in &edits {
            if let Edit::Add(Detail::Phone(number)) = edit {
                require_phone(number)?;
            }
        }
        let change = Change::request(&supplier, edits, &self.user.actor(), writer.now());
        let change = change.file(&mut writer).await?;
        writer.commit().await?;
        Ok(change)
    }

    /// Files the newcomer with nothing verified, and asks for its accounts to be.
    pub async fn onboard(&self, case_id: &str, newcomer: &Newcomer) -> Result<Change> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let review = Review::of(&mut writer, &self.app.config, case_id).await?;
        require(review.supplier.is_none(), "This case has a supplier on file already.")?;
        let id = match newcomer.id.trim() {
            "" => format!("S-{}", hex::encode(keys::random::<4>())),
            id => stated(id, "an id")?,
        };
        require(
            writer.supplier(&id).await?.is_none(),
            format!("A supplier has the id {id} already."),
        )?;

        let fields = &review.dossier.fields;
        let email = Some(newcomer.email.trim().to_lowercase()).filter(|email| email.contains('@'));
        let (bare, edits) = Edit::split_newcomer(&Supplier {
            id: id.clone(),
            name: stated(&newcomer.name, "the supplier's name")?,
            address: fields.supplier_address.as_ref().map(|address| address.value.clone()),
            tax_ids: fields.tax_id.iter().map(|tax_id| tax_id.value.clone()).collect(),
            emails: email.into_iter().collect(),
            accounts: fields.accounts.iter().map(|account| account.value.clone()).collect(),
            ..Supplier::default()
        });
        writer.save_suppliers(std::slice::from_ref(&bare)).await?;
        writer.audit(self.event("supplier.added", &id, json!({ "case": case_id })));
        self.amend(&mut writer, review, Correction::Supplier(id), "A new supplier.").await?;

        let change = Change::request(&bare, edits, &self.user.actor(), writer.now());
        let change =
            Change { case_id: Some(case_id.to_owned()), ..change }.file(&mut writer).await?;
        writer.commit().await?;
        Ok(change)
    }

    /// Records a call about the unverified accounts that a case shows.
    pub async fn call_back_case(&self, case_id: &str, report: &CallbackReport) -> Result<Change> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let review = Review::of(&mut writer, &self.app.config, case_id).await?;
        let change = match review.changes.iter().find(|change| change.is_open()) {
            Some(open) => open.clone(),
            None => self.request_for(&mut writer, &review).await?,
        };
        self.record_call(writer, change, report).await
    }

    pub async fn call_back(&self, change_id: &str, report: &CallbackReport) -> Result<Change> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let change = writer.get(change_id).await?.ok_or(Refusal::NotFound("change"))?;
        self.record_call(writer, change, report).await
    }

    pub async fn second_change(&self, change_id: &str) -> Result<Change> {
        let mut writer = self.begin(Role::Approver).await?;
        let mut change: Change = writer.get(change_id).await?.ok_or(Refusal::NotFound("change"))?;
        let ready = change.state == ChangeState::AwaitingApproval;
        require(ready, "Only a change that a callback has confirmed can be approved.")?;
        let why = "The second person cannot be whoever asked or called, or a login with a creator in common.";
        let single_approver = self.stand_apart(&mut writer, &change.authors(), why).await?;

        let cooling_off =
            SignedDuration::from_hours(self.app.config.people.cooling_off_hours.into());
        let (by, at) = (self.user.name.clone(), writer.now());
        let seconding = Seconding { by, at, effective_at: at + cooling_off, single_approver };
        let detail = json!({ "change": change.id, "seconding": seconding });
        writer.audit(self.event("change.seconded", &change.supplier_id, detail));
        (change.seconding, change.state) = (Some(seconding), ChangeState::CoolingOff);
        writer.put(&change).await?;
        let change = change.apply_if_due(&mut writer).await?;
        writer.commit().await?;
        Ok(change)
    }

    /// Anyone who reviews can stop a change, up to the end of its cooling-off period.
    pub async fn reject_change(&self, change_id: &str, reason: &str) -> Result<()> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let change: Change = writer.get(change_id).await?.ok_or(Refusal::NotFound("change"))?;
        require(change.is_open(), "This change is decided already.")?;
        let reason = stated(reason, "a reason")?;
        self.stop_changes(&mut writer, &change.supplier_id, |it| it.id == change.id, &reason)
            .await?;
        Ok(writer.commit().await?)
    }

    pub(super) async fn stop_changes(
        &self,
        writer: &mut Writer,
        supplier_id: &str,
        is_concerned: impl Fn(&Change) -> bool,
        reason: &str,
    ) -> Result<()> {
        for change in writer.list::<Change>(Listing::about(supplier_id)).await? {
            if change.is_open() && is_concerned(&change) {
                let detail = json!({ "change": change.id, "reason": reason });
                writer.audit(self.event("change.rejected", supplier_id, detail));
                writer.put(&Change { state: ChangeState::Rejected, ..change }).await?;
            }
        }
        Ok(())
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
        require(
            change.state == ChangeState::AwaitingCallback,
            "This change is past its callback.",
        )?;
        let answered = report.outcome != CallbackOutcome::NoAnswer;
        let callback = Callback {
            caller: self.user.name.clone(),
            at: writer.now(),
            number: stated(&report.number, "the number that you called")?,
            number_source: source_of_number(&change, report)?,
            answered_by: if answered {
                stated(&report.answered_by, "the name of who answered")?
            } else {
                String::new()
            },
            outcome: report.outcome,
            note: if report.note.trim().is_empty() {
                String::new()
            } else {
                stated(&report.note, "the note")?
            },
        };
        if report.outcome == CallbackOutcome::Confirmed {
            keep_those_read_out(&mut change, &report.accounts)?;
        }
        if report.outcome == CallbackOutcome::Denied {
            // The same account may have been asked for by an import or another mail too.
            let wants_it_too = |other: &Change| {
                let is_denied = |it: &Account| change.new_accounts().any(|new| new.same_as(it));
                other.id != change.id && other.new_accounts().any(is_denied)
            };
            let why = "The supplier denied this account.";
            self.stop_changes(&mut writer, &change.supplier_id, wants_it_too, why).await?;
        }
        change.state = match report.outcome {
            CallbackOutcome::Confirmed => ChangeState::AwaitingApproval,
            CallbackOutcome::Denied => ChangeState::Rejected,
            CallbackOutcome::NoAnswer => ChangeState::AwaitingCallback,
        };
        if report.outcome == CallbackOutcome::Confirmed
            && callback.number_source != NumberSource::OnFile
        {
            // It is the number for next time, and the second person approves it with the rest.
            let phone = Edit::Add(Detail::Phone(callback.number.clone()));
            change.edits.retain(|edit| *edit != phone);
            change.edits.push(phone);
        }
        let detail = json!({ "change": change.id, "callback": callback });
        writer.audit(self.event("change.called_back", &change.supplier_id, detail));
        change.callbacks.push(callback);
        writer.put(&change).await?;
        writer.commit().await?;
        Ok(change)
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

fn require_phone(number: &str) -> Result<()> {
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
