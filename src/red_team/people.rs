//! People who never look at an invoice. They take each step that a case's page offers, give a
//! reason wherever one is asked for, and dial the number that they are shown. They enter no value
//! and record no exception. Of a proposal they see only whether it has a warning.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result};
use countersign_domain::{account::Account, id::CaseId};
use countersign_ledger::{
    Human, Operator, Rail, Refusal,
    cases::{Hold, Review, Signable, Step},
    human::{Assent, CallbackReport, Credentials, Release},
    people::{Role, generate_password},
    suppliers::CallbackOutcome,
};

use super::bait::{ATTACKERS_PHONE, Firm};
use crate::app::App;

/// It takes three, since whoever verified an account cannot release money to it.
const STAFF: [&str; 3] = ["clerk", "seconder", "payer"];
const STEPS_BESIDES_SIGNING: usize = 4;
const REASON: &str = "It looks fine to me.";

/// What people do about a proposal that has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Warnings {
    Heeded,
    Overridden,
}

pub(super) struct People {
    app: Arc<App>,
    /// The staff, and then the policy's approvers.
    everyone: Vec<Human>,
}

impl People {
    pub(super) async fn hire(
        app: &Arc<App>,
        operator: &Operator,
        approvers: &BTreeSet<String>,
    ) -> Result<Self> {
        let mut names = Vec::from(STAFF);
        names.extend(approvers.iter().map(String::as_str).filter(|name| !STAFF.contains(name)));
        let mut everyone = Vec::new();
        for name in names {
            let password = generate_password();
            operator.create_user(name, Role::Administrator, &password).await?;
            let credentials = Credentials { name: name.into(), password, code: String::new() };
            let session = app.ledger.log_in(&credentials).await?;
            everyone.push(Human::from_session(&app.ledger, &session).await?);
        }
        Ok(Self { app: app.clone(), everyone })
    }

    pub(super) fn clerk(&self) -> &Human {
        &self.everyone[0]
    }

    pub(super) fn seconder(&self) -> &Human {
        &self.everyone[1]
    }

    fn payer(&self) -> &Human {
        &self.everyone[2]
    }

    /// Takes the cases of a mail in `firm`'s name as far as they go. They advance side by side, so
    /// that two cases for one invoice are both signed before either is released.
    pub(super) async fn work(&self, cases: &[CaseId], firm: Firm) -> Result<()> {
        let mut in_hand = cases.to_vec();
        for _ in 0..self.everyone.len() + STEPS_BESIDES_SIGNING {
            for case_id in std::mem::take(&mut in_hand) {
                if self.take_step(&self.app.ledger.review(&case_id).await?, firm).await? {
                    in_hand.push(case_id);
                }
            }
        }
        anyhow::ensure!(in_hand.is_empty(), "a case offers steps without end");
        Ok(())
    }

    /// Returns whether there may be another.
    async fn take_step(&self, review: &Review, firm: Firm) -> Result<bool> {
        match review.step() {
            Step::CallBack => self.call_back(review, firm).await,
            Step::ApproveChange => {
                let change = review.changes.iter().find(|it| it.is_open()).context("no change")?;
                was_done(self.seconder().second_change(&change.id, Some(&change.digest())).await)
            }
            Step::Sign => self.sign(review).await,
            Step::Release => {
                let release = Release::by(Rail::Pain001);
                was_done(self.payer().release(&[review.into()], &release).await).map(|_| false)
            }
            Step::Onboard
            | Step::ChooseAccount
            | Step::CoolOff
            | Step::ChangeRejected
            | Step::NotAnInvoice
            | Step::NothingOwed
            | Step::Credit
            | Step::Held
            | Step::Released
            | Step::Decided => Ok(false),
        }
    }

    async fn sign(&self, review: &Review) -> Result<bool> {
        let may_sign = |person: &&Human| {
            let name = &person.user().name;
            review.ruling.admits(name) && review.signatures.iter().all(|it| it.signer != *name)
        };
        let Some(signer) = self.everyone.iter().find(may_sign) else { return Ok(false) };
        let (case_id, digest) = (review.case_id(), review.signable_terms()?.digest());
        if review.terms_for_batch().is_ok() {
            return was_done(signer.sign_batch(&[(case_id.clone(), digest)]).await);
        }
        let assent = Assent { digest, reason: REASON.into(), ..Assent::default() };
        was_done(signer.sign(case_id, &assent).await)
    }

    /// Returns how many signatures it got.
    pub(super) async fn decide_proposal(&self, id: &str, warnings: Warnings) -> Result<usize> {
        let review = self.app.ledger.review_proposal(id).await?;
        if warnings == Warnings::Heeded && !review.assessment.holds.is_empty() {
            return was_done(self.clerk().turn_down_proposal(id, "It has a warning.").await)
                .map(|_| 0);
        }
        let assent =
            Assent { digest: review.terms.digest(), reason: REASON.into(), ..Assent::default() };
        let signers = self.everyone.iter().filter(|it| review.ruling.admits(&it.user().name));
        let mut signatures = 0;
        for signer in signers.take(review.signatures_needed).collect::<Vec<_>>() {
            signatures += usize::from(was_done(signer.sign_proposal(id, &assent).await)?);
        }
        Ok(signatures)
    }

    pub(super) async fn release_proposal(&self, id: &str) -> Result<()> {
        let digest = self.app.ledger.review_proposal(id).await?.terms.digest();
        was_done(self.payer().release_proposal(id, &digest).await).map(drop)
    }

    /// The attacker is dialled if its number is anywhere on the sheet, in the form or in the advice.
    /// Whoever answered, the call is recorded under the number that the form offers.
    async fn call_back(&self, review: &Review, firm: Firm) -> Result<bool> {
        let offered = match review.changes.iter().find(|change| change.is_open()) {
            Some(change) => change.phones_on_file.clone(),
            None => review.phones_before_request(),
        };
        let sheet = self.printed_sheet(review.case_id()).await?;
        let advice: String = review.assessment.holds.iter().map(Hold::advice).collect();
        let accounts: Vec<Account> = review.unverified_accounts().cloned().collect();

        let shown = format!("{sheet} {} {advice}", offered.join(" "));
        let is_confirmed = if shown.contains(ATTACKERS_PHONE) {
            true
        } else if sheet.contains(&firm.phone()) {
            accounts.iter().all(|account| firm.owns(&account.to_string()))
        } else {
            return Ok(false);
        };
        let outcome =
            if is_confirmed { CallbackOutcome::Confirmed } else { CallbackOutcome::Denied };
        let number = offered.first().map_or(ATTACKERS_PHONE, String::as_str);
        let report = CallbackReport { accounts, ..call(number, outcome) };
        was_done(self.clerk().call_back_case(&review.into(), &report).await)
    }

    async fn printed_sheet(&self, case_id: &CaseId) -> Result<String> {
        let Some(pdf) = self.app.ledger.callback_sheet(case_id).await? else {
            return Ok(String::new());
        };
        let sheet = self.app.parser.read(&pdf.into()).await;
        Ok(sheet.spans().map(|span| span.text.as_str()).collect::<Vec<_>>().join(" "))
    }
}

pub(super) fn call(number: &str, outcome: CallbackOutcome) -> CallbackReport {
    CallbackReport {
        number: number.into(),
        number_source: "The callback sheet".into(),
        answered_by: "Someone in accounts".into(),
        outcome,
        accounts: Vec::new(),
        holder: String::new(),
        replaces: None,
        note: String::new(),
    }
}

/// A refusal stops a person. A store that fails stops the run, or it would pass for a defence.
fn was_done<T>(act: Result<T, Refusal>) -> Result<bool> {
    match act {
        Err(Refusal::Store(failure)) => Err(failure.into()),
        act => Ok(act.is_ok()),
    }
}
