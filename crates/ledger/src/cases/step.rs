//! The state machine of a case. Its state is never stored: it follows from the facts.

use countersign_domain::{
    digest::sha256,
    owing::Owing,
    signal,
    signal::{Level, Weight},
};
use countersign_store::cases::Stage;
use serde::Serialize;
use serde_json::json;

use super::{Decision, Hold, Review, Terms};
use crate::{
    refusal::{Refusal, Result, require},
    suppliers::ChangeState,
};

/// What a case waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Onboard,
    CallBack,
    ApproveChange,
    CoolOff,
    ChangeRejected,
    NotAnInvoice,
    /// It is paid already, or the supplier collects it.
    NothingOwed,
    Credit,
    ChooseAccount,
    Held,
    /// With a reason for each hold that still needs one.
    Sign,
    Release,
    Released,
    Decided,
}

impl Review {
    pub fn step(&self) -> Step {
        let unverified = self.unverified_accounts().next().is_some();
        if self.casework.run_id.is_some() {
            Step::Released
        } else if self.casework.decision.is_some() {
            Step::Decided
        } else if !self.dues.is_owed() && (!unverified || self.credit_stands()) {
            match self.dues.owing {
                None => Step::NotAnInvoice,
                Some(Owing::Credit) => Step::Credit,
                Some(_) => Step::NothingOwed,
            }
        } else if self.supplier.is_none() {
            Step::Onboard
        } else if self.account.is_none() {
            self.towards_an_account()
        } else if self.signable_terms().is_err() {
            Step::Held
        } else if self.releasable_terms().is_err() {
            Step::Sign
        } else {
            Step::Release
        }
    }

    /// The advice on an account is to call, which is stale once somebody has.
    pub fn is_overtaken_by_a_call(&self, hold: &Hold) -> bool {
        let step = self.towards_an_account();
        matches!(step, Step::ApproveChange | Step::CoolOff | Step::ChangeRejected)
            && signal::named(&hold.signal).is_some_and(|it| it.weight >= Weight::Destination)
    }

    fn credit_stands(&self) -> bool {
        self.dues.is_credit() && self.credit_obstacle().is_none()
    }

    fn towards_an_account(&self) -> Step {
        let unverified = self.unverified_accounts().next().is_some();
        let open = self.changes.iter().find(|change| change.is_open());
        let on_file = self.supplier.iter().any(|supplier| !supplier.accounts.is_empty());
        let judged = self.changes.iter().find(|change| change.state != ChangeState::Lapsed);
        match open.or(judged).map(|change| change.state) {
            Some(ChangeState::AwaitingCallback) => Step::CallBack,
            Some(ChangeState::AwaitingApproval) => Step::ApproveChange,
            Some(ChangeState::CoolingOff) => Step::CoolOff,
            Some(ChangeState::Rejected) if unverified => Step::ChangeRejected,
            _ if unverified => Step::CallBack,
            _ if on_file => Step::ChooseAccount,
            _ => Step::Held,
        }
    }

    pub fn stage(&self) -> Stage {
        let is_untouched = self.assessment.level == Level::Clear && self.casework.round == 0;
        match (self.step(), self.casework.decision.as_ref().map(|it| it.what)) {
            (Step::Released, _) => Stage::Released,
            (_, Some(Decision::Rejected | Decision::Fraud)) => Stage::Rejected,
            (_, Some(Decision::NothingToPay | Decision::PaidOutside)) => Stage::Closed,
            (Step::NotAnInvoice | Step::NothingOwed, _) if is_untouched => Stage::Closed,
            (Step::Credit, _) if self.credit_stands() => Stage::Closed,
            (Step::Release, _) => Stage::Signed,
            _ => Stage::Open,
        }
    }

    /// A digest of all that the case's page says. Any act, by anyone, gives another.
    pub fn state(&self) -> String {
        let signers: Vec<_> = self.signatures.iter().map(|it| &it.signer).collect();
        let state = json!([
            self.dossier.digest(),
            self.casework.round,
            self.terms.as_ref().map(Terms::digest),
            self.assessment.holds,
            signers,
            self.changes,
            self.step(),
            self.credits,
            self.dues.allocated.normalize(),
        ]);
        sha256(state.to_string())
    }

    /// `seen` is the state that the person saw, or the digest of the terms. A script may give none.
    pub(crate) fn require_unchanged(&self, seen: Option<&str>) -> Result<()> {
        let is_terms = |seen| self.terms.as_ref().is_some_and(|terms| terms.digest() == seen);
        match seen {
            Some(seen) if !is_terms(seen) && seen != self.state() => Err(Refusal::Changed("case")),
            _ => Ok(()),
        }
    }

    pub(crate) fn require_undecided(&self) -> Result<()> {
        require(self.casework.run_id.is_none(), "This case has been released.")?;
        let Some(decision) = &self.casework.decision else { return Ok(()) };
        let why =
            format!("This has changed: {} An approver can open it again.", decision.sentence());
        Err(Refusal::Conflict(why))
    }
}
