//! One released payment.

use countersign_domain::{digest::sha256, id::RunId};
use countersign_store::records::Attested;
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Approval, Deduction, Run};
use crate::{
    cases::{Signature, Terms},
    settings::Rail,
};

/// A payment as a page shows it. Nothing can be paid or stored by making one.
#[derive(Clone, Debug)]
pub struct PaymentLine {
    pub end_to_end_id: String,
    pub run_id: RunId,
    pub terms: Terms,
    pub deductions: Vec<Deduction>,
    /// The signed amount less those.
    pub transferred: Decimal,
    pub released_by: String,
    pub released_at: Timestamp,
    pub single_approver: bool,
    pub state: PaymentState,
}

impl PaymentLine {
    pub fn has_failed(&self) -> bool {
        matches!(self.state, PaymentState::Failed { .. })
    }
}

impl From<Payment> for PaymentLine {
    fn from(payment: Payment) -> Self {
        let transferred = payment.transferred();
        let Payment {
            end_to_end_id,
            run_id,
            terms,
            deductions,
            released_by,
            released_at,
            single_approver,
            state,
            ..
        } = payment;
        Self {
            end_to_end_id,
            run_id,
            terms,
            deductions,
            transferred,
            released_by,
            released_at,
            single_approver,
            state,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Payment {
    /// On the bank statement, and PayPal's idempotency key.
    pub(crate) end_to_end_id: String,
    pub(crate) run_id: RunId,
    pub(crate) terms: Terms,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) deductions: Vec<Deduction>,
    /// The id of the earlier payment in its run whose transfer it goes with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shares_transfer: Option<String>,
    pub(crate) signatures: Vec<Signature>,
    pub(crate) released_by: String,
    pub(crate) released_at: Timestamp,
    /// Released by someone who changed the account, as a one-approver team's configuration allows.
    pub(crate) single_approver: bool,
    pub(crate) state: PaymentState,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum PaymentState {
    /// In a file for the bank, or paid elsewhere. What happens next is out of our sight.
    HandedOver,
    /// PayPal may or may not have it. `doubt` is why we do not know.
    Sending {
        doubt: Option<String>,
    },
    Pending {
        payout_id: String,
        status: String,
    },
    Paid {
        payout_id: String,
    },
    /// The money never left, or came back. The invoice can be signed and released anew.
    Failed {
        why: String,
    },
}

impl Payment {
    pub(super) const UNSETTLED: &'static str = "unsettled";

    /// The only way to a payment.
    pub(crate) fn new(
        approval: Approval,
        deductions: Vec<Deduction>,
        run: &Run,
        single_approver: bool,
    ) -> Self {
        let (terms, verified, signatures) = approval.spend();
        let is_sent = Deduction::sum(&deductions) < terms.money.amount;
        Self {
            end_to_end_id: format!("{}-{}", run.id, run.case_ids.len() + 1),
            run_id: run.id.clone(),
            terms: Terms { account: verified.account().clone(), ..terms },
            deductions,
            shares_transfer: None,
            signatures,
            released_by: run.released_by.clone(),
            released_at: run.released_at,
            single_approver,
            state: match run.rail {
                Rail::PayPal if is_sent => PaymentState::Sending { doubt: None },
                _ => PaymentState::HandedOver,
            },
        }
    }

    /// Of what leaves, which is what the passkey of whoever releases it signs.
    pub(crate) fn substance(&self) -> String {
        sha256(json!([self.terms.digest(), self.transferred()]).to_string())
    }

    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.state, PaymentState::Failed { .. })
    }

    /// Zero if credits cover the whole of it.
    pub(crate) fn transferred(&self) -> Decimal {
        self.terms.money.amount - Deduction::sum(&self.deductions)
    }

    pub(crate) fn deductions_in_words(&self) -> Vec<String> {
        self.deductions.iter().filter(|it| !it.is_on_invoice).map(Deduction::words).collect()
    }
}

impl Attested for Payment {
    const KIND: &'static str = "payment";

    fn id(&self) -> String {
        self.end_to_end_id.clone()
    }

    fn at(&self) -> Timestamp {
        self.released_at
    }

    fn subject(&self) -> String {
        self.run_id.to_string()
    }

    fn state(&self) -> &'static str {
        if self.state.is_unsettled() { Self::UNSETTLED } else { "" }
    }
}
