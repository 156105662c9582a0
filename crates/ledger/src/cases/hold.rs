//! Something that stands in the way of a payment until it has its answer.

use countersign_domain::{digest::sha256, id::CaseId, signal, signal::Signal};
use jiff::Timestamp;
use serde::Serialize;

use super::Correctable;

const ID_DIGITS: usize = 16;

#[derive(Clone, Debug, Serialize)]
pub struct Hold {
    /// Made from the signal and the text, so an answer is to these very words.
    pub id: String,
    pub signal: String,
    pub text: String,
    /// The case that this one may repeat.
    pub other_case: Option<CaseId>,
    #[serde(flatten)]
    pub standing: Standing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "standing", rename_all = "snake_case")]
pub enum Standing {
    /// Only a change to the supplier's file, or the choice of an account on it, ends it.
    NeedsSupplierFile,
    /// Two readings differ, and no reason can say which of them is to be paid.
    NeedsValue {
        field: Correctable,
    },
    NeedsReason,
    /// An approver must say that it is another debt than the one that was paid.
    NeedsException,
    Settled {
        how: &'static str,
    },
    Answered {
        by: String,
        at: Timestamp,
        reason: String,
    },
}

impl Hold {
    pub(super) fn new(signal: &str, text: &str, standing: Standing) -> Self {
        let id = sha256(format!("{signal}\n{text}"))[..ID_DIGITS].to_owned();
        Self { id, signal: signal.to_owned(), text: text.to_owned(), other_case: None, standing }
    }

    /// One that takes a reason, and that another case may explain.
    pub(super) fn about(signal: &Signal, text: &str, other_case: Option<CaseId>) -> Self {
        Self { other_case, ..Self::new(signal.name, text, Standing::NeedsReason) }
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.standing, Standing::Settled { .. } | Standing::Answered { .. })
    }

    pub fn needs_reason(&self) -> bool {
        self.standing == Standing::NeedsReason
    }

    pub fn needs_exception(&self) -> bool {
        self.standing == Standing::NeedsException
    }

    /// What to do about it, from the catalogue and never from an agent.
    pub fn advice(&self) -> String {
        match self.standing {
            Standing::NeedsValue { field: Correctable::IsInvoice } => {
                "Look at the document. Say that it is an invoice, or else close the case.".into()
            }
            Standing::NeedsValue { field } if field != Correctable::Company => {
                format!("Find out which is right, and enter the {} yourself.", field.label())
            }
            _ => signal::named(&self.signal).map_or("", |signal| signal.next_step).to_owned(),
        }
    }
}
