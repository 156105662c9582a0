//! One released payment.

use countersign_domain::{id::RunId, supplier::Supplier};
use countersign_rails::{Address, Transfer};
use countersign_store::records::Attested;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Approval, Run};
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
        let Payment {
            end_to_end_id,
            run_id,
            terms,
            released_by,
            released_at,
            single_approver,
            state,
            ..
        } = payment;
        Self { end_to_end_id, run_id, terms, released_by, released_at, single_approver, state }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Payment {
    /// On the bank statement, and PayPal's idempotency key.
    pub(crate) end_to_end_id: String,
    pub(crate) run_id: RunId,
    pub(crate) terms: Terms,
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
    pub(crate) fn new(approval: Approval, run: &Run, single_approver: bool) -> Self {
        let (terms, verified, signatures) = approval.spend();
        Self {
            end_to_end_id: format!("{}-{}", run.id, run.case_ids.len() + 1),
            run_id: run.id.clone(),
            terms: Terms { account: verified.account().clone(), ..terms },
            signatures,
            released_by: run.released_by.clone(),
            released_at: run.released_at,
            single_approver,
            state: match run.rail {
                Rail::PayPal => PaymentState::Sending { doubt: None },
                _ => PaymentState::HandedOver,
            },
        }
    }

    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.state, PaymentState::Failed { .. })
    }

    pub(super) fn transfer(&self, supplier: Option<&Supplier>) -> Transfer {
        let terms = self.terms.clone();
        // A factor is not at the supplier's address.
        let supplier = supplier.filter(|supplier| supplier.name == terms.payee);
        Transfer {
            end_to_end_id: self.end_to_end_id.clone(),
            payee: terms.payee,
            country: supplier.and_then(|supplier| supplier.country.clone()),
            address: supplier.and_then(|supplier| Address::from_line(supplier.address.as_deref()?)),
            account: terms.account,
            amount: terms.money.amount,
            currency: terms.money.currency.to_string(),
            invoice_number: Some(terms.invoice_number),
            payment_reference: terms.payment_reference,
        }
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
        match self.state {
            PaymentState::Sending { .. } | PaymentState::Pending { .. } => Self::UNSETTLED,
            _ => "",
        }
    }
}
