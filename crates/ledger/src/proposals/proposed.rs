//! A proposed refund, purchase or invoice, and all that was done about it.

use countersign_domain::{
    digest::sha256,
    id::CompanyId,
    money::Money,
    paypal::{OUR_MARK, Record},
    proposal::{Ask, Opinion, What},
};
use countersign_rails::paypal::Instruction;
use countersign_store::{
    Reader,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Budget;
use crate::{
    cases::{Answer, Entered, Signable, Signature},
    payments::PaymentState,
    people::PasskeyUse,
    refusal::{Refusal, Result},
};

/// With our mark, they fit the 25 characters by which PayPal finds an invoice's number.
const ID_DIGITS: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposed {
    pub id: String,
    /// The token, as the audit log names it.
    pub by: String,
    pub at: Timestamp,
    pub ask: Ask,
    /// What PayPal last said, and when.
    pub record: Record,
    pub read_at: Timestamp,
    pub opinions: Vec<Opinion>,
    /// Some may have lapsed since, as may signatures: [`super::ProposalReview`] says which count.
    pub answers: Vec<Entered<Answer>>,
    pub signatures: Vec<Signature<ProposedTerms>>,
    pub fate: Fate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// By its checks, so that no person is troubled with it.
    Refused {
        why: String,
    },
    Open,
    TurnedDown(Entered<()>),
    Expired,
    Released(Released),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Released {
    pub by: String,
    pub at: Timestamp,
    pub passkey: Option<PasskeyUse>,
    pub single_approver: bool,
    pub state: PaymentState,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProposedTerms {
    pub proposal_id: String,
    pub kind: String,
    pub company: CompanyId,
    #[serde(flatten)]
    pub money: Money,
    /// The digest of all that was asked. The log keeps terms for good, so they hold no customer's words.
    pub ask: String,
    /// Who gets the money or the invoice, as the records have it.
    pub counterparty: String,
    pub policy_version: u32,
    /// The digest of the assessment.
    pub assessment: String,
}

impl Signable for ProposedTerms {
    const OF: &str = "proposal";

    fn digest(&self) -> String {
        sha256(json!(self).to_string())
    }

    fn company(&self) -> &CompanyId {
        &self.company
    }
}

impl Proposed {
    pub(super) const OPEN: &str = "open";
    pub(super) const UNSETTLED: &str = "unsettled";

    /// Asking again in the same words is the same proposal.
    pub(super) fn id_of(by: &str, ask: &Ask) -> String {
        sha256(json!([by, ask]).to_string())[..ID_DIGITS].to_owned()
    }

    pub async fn numbered(reader: &mut Reader, id: &str) -> Result<Self> {
        reader.get(id).await?.ok_or(Refusal::NotFound("proposal"))
    }

    /// Those that a person has to decide, and then those whose outcome is not known yet. Newest first.
    pub async fn unfinished(reader: &mut Reader) -> Result<Vec<Self>> {
        let mut unfinished: Vec<Self> = reader.list(Listing::in_state(Self::OPEN)).await?;
        unfinished.extend(reader.list(Listing::in_state(Self::UNSETTLED)).await?);
        Ok(unfinished)
    }

    /// All but the refused ones that are about this capture, budget or recipient.
    pub(super) async fn about(
        reader: &mut Reader,
        company: &CompanyId,
        subject: &str,
    ) -> Result<Vec<Self>> {
        Ok(reader.list(Listing::about(&format!("{company} {subject}"))).await?)
    }

    /// The one that a purchase names, whichever company's it is.
    pub(crate) async fn budget(&self, reader: &mut Reader) -> Result<Option<Budget>> {
        let What::Purchase(purchase) = &self.ask.what else { return Ok(None) };
        Ok(reader.get(&purchase.budget_id).await?)
    }

    /// What PayPal knows it by.
    pub fn key(&self) -> String {
        format!("{OUR_MARK}{}", self.id.to_uppercase())
    }

    pub fn is_open(&self) -> bool {
        matches!(self.fate, Fate::Open)
    }

    pub fn released(&self) -> Option<&Released> {
        if let Fate::Released(released) = &self.fate { Some(released) } else { None }
    }

    /// When a person last had a hand in it. `None` while it is open, or its outcome unknown.
    pub(crate) fn finished_at(&self) -> Option<Timestamp> {
        match &self.fate {
            Fate::Open => None,
            Fate::Released(released) => (!released.state.is_unsettled()).then_some(released.at),
            Fate::TurnedDown(no) => Some(no.at),
            Fate::Refused { .. } | Fate::Expired => Some(self.at),
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.released().is_some_and(|it| matches!(it.state, PaymentState::Failed { .. }))
    }

    /// `None` until a person has released it, so nothing else can be sent.
    pub(super) fn instruction(&self) -> Option<Instruction<'_>> {
        self.released()?;
        let (key, money) = (self.key(), &self.ask.money);
        let movement_id = self.record.payment.as_ref().map(|it| it.movement.id.as_str());
        Some(match &self.ask.what {
            What::Refund(_) => Instruction::Refund { key, capture_id: movement_id?, money },
            What::Purchase(_) => Instruction::Capture { key, hold_id: movement_id?, money },
            What::Invoice(invoice) => Instruction::Invoice { key, invoice, total: money },
        })
    }
}

impl Attested for Proposed {
    const KIND: &'static str = "proposed";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn subject(&self) -> String {
        match self.fate {
            Fate::Refused { .. } => String::new(),
            _ => format!("{} {}", self.ask.company, self.ask.subject()),
        }
    }

    fn state(&self) -> &'static str {
        match &self.fate {
            Fate::Open => Self::OPEN,
            Fate::Released(released) if released.state.is_unsettled() => Self::UNSETTLED,
            _ => "",
        }
    }
}
