//! What people have done to a case. It sits beside the dossier, which never changes.

use countersign_domain::id::{CaseId, RunId};
use countersign_store::{Reader, Result, records::Attested};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Correctable, Correction, Signature};
use crate::ledger::Writer;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Casework {
    pub case_id: CaseId,
    /// Oldest first.
    pub corrections: Vec<Entered<Correction>>,
    /// Some may have lapsed since, as may signatures: [`super::Review`] says which count.
    #[serde(default)]
    pub answers: Vec<Entered<Answer>>,
    pub signatures: Vec<Signature>,
    pub decision: Option<Entered<Decision>>,
    /// The run that released it, or its last instalment.
    pub run_id: Option<RunId>,
    /// How often it has been corrected, decided, reopened, returned or paid in part. A
    /// signature is for one round.
    #[serde(default)]
    pub round: u32,
    /// Who is to deal with it. That gives nobody a right, and takes none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub enquiries: Vec<Enquiry>,
    pub updated_at: Timestamp,
}

/// Asking a colleague whether the goods or services came.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enquiry {
    pub by: String,
    pub of: String,
    pub note: String,
    pub answer: Option<Entered<bool>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entered<T> {
    pub what: T,
    pub reason: String,
    pub by: String,
    pub at: Timestamp,
}

/// The hold that a reason was given for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub signal: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Rejected,
    /// Rejected, with a watch on whoever sent it.
    Fraud,
    #[serde(alias = "closed")]
    NothingToPay,
    /// By a cheque or the like, so no copy of it is paid again.
    PaidOutside,
}

impl Decision {
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::Rejected | Self::Fraud)
    }
}

impl Entered<Decision> {
    pub(super) fn sentence(&self) -> String {
        match self.what {
            Decision::Rejected => format!("{} rejected it.", self.by),
            Decision::Fraud => format!("{} rejected it as fraud.", self.by),
            Decision::NothingToPay => format!("{} closed it, with nothing to pay.", self.by),
            Decision::PaidOutside => format!("{} recorded it as paid outside.", self.by),
        }
    }
}

impl Casework {
    pub(crate) const BEING_SIGNED: &'static str = "being_signed";

    pub(crate) async fn decision_on(
        reader: &mut Reader,
        case_id: &CaseId,
    ) -> Result<Option<Decision>> {
        Ok(reader.get::<Self>(case_id).await?.and_then(|it| it.decision).map(|it| it.what))
    }

    pub(crate) fn is_being_signed(&self) -> bool {
        !self.signatures.is_empty() && self.run_id.is_none()
    }

    /// Asking someone else withdraws a question that was not answered.
    pub fn open_enquiry(&self) -> Option<&Enquiry> {
        self.enquiries.last().filter(|enquiry| enquiry.answer.is_none())
    }

    pub(super) fn correction_of(&self, field: Correctable) -> Option<&Entered<Correction>> {
        self.corrections.iter().rfind(|correction| correction.what.field() == field)
    }

    /// Whether it may be another bill than the one that the agents compared with the history.
    pub(super) fn is_restated(&self) -> bool {
        let mut fields = self.corrections.iter().map(|correction| correction.what.field());
        fields.any(|it| {
            !it.keeps_the_debt() && ![Correctable::Company, Correctable::State].contains(&it)
        })
    }

    /// Whether a round has begun for a decision or a returned payment, and not for a correction.
    pub(super) fn was_reopened(&self) -> bool {
        self.round as usize > self.corrections.len()
    }

    /// Answers and signatures were given on the case as it was.
    pub(crate) fn begin_round(&mut self) {
        self.answers.clear();
        self.signatures.clear();
        self.round += 1;
    }

    pub(crate) async fn save(&mut self, writer: &mut Writer) -> Result<()> {
        self.updated_at = writer.now();
        writer.put(self).await
    }
}

impl Attested for Casework {
    const KIND: &'static str = "casework";

    fn id(&self) -> String {
        self.case_id.to_string()
    }

    fn at(&self) -> Timestamp {
        self.updated_at
    }

    /// The supplier that it was signed for.
    fn subject(&self) -> String {
        self.signatures.first().map(|it| it.terms.supplier_id.to_string()).unwrap_or_default()
    }

    fn state(&self) -> &'static str {
        if self.is_being_signed() { Self::BEING_SIGNED } else { "" }
    }
}
