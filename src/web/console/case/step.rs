//! Where a case has got to, which decides the forms that its page offers.

use crate::{payments::Review, suppliers::ChangeState};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Onboard,
    CallBack,
    Second,
    CoolOff,
    ChangeRejected,
    NotAnInvoice,
    ChooseAccount,
    Held,
    Sign,
    Release,
    Released,
    Decided,
}

impl Step {
    pub(super) fn of(review: &Review) -> Self {
        let unverified = review.unverified_accounts().next().is_some();
        if review.casework.run_id.is_some() {
            Self::Released
        } else if review.casework.decision.is_some() {
            Self::Decided
        } else if !review.particulars.is_invoice && !unverified {
            Self::NotAnInvoice
        } else if review.supplier.is_none() {
            Self::Onboard
        } else if review.account.is_none() {
            Self::towards_an_account(review, unverified)
        } else if review.signable_terms().is_err() {
            Self::Held
        } else if !review.is_fully_signed() {
            Self::Sign
        } else {
            Self::Release
        }
    }

    fn towards_an_account(review: &Review, unverified: bool) -> Self {
        let open = review.changes.iter().find(|change| change.is_open());
        let on_file = review.supplier.iter().any(|supplier| !supplier.accounts.is_empty());
        match open.or(review.changes.first()).map(|change| change.state) {
            Some(ChangeState::AwaitingCallback) => Self::CallBack,
            Some(ChangeState::AwaitingApproval) => Self::Second,
            Some(ChangeState::CoolingOff) => Self::CoolOff,
            Some(ChangeState::Rejected) if unverified => Self::ChangeRejected,
            _ if unverified => Self::CallBack,
            _ if on_file => Self::ChooseAccount,
            _ => Self::Held,
        }
    }

    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::Onboard => "Identify the supplier",
            Self::CallBack => "Call the supplier back",
            Self::Second => "Second the change",
            Self::CoolOff => "Cooling off",
            Self::ChangeRejected => "The change was turned down",
            Self::NotAnInvoice => "Nothing to pay",
            Self::ChooseAccount => "Choose the account",
            Self::Held => "Held by a check",
            Self::Sign => "Sign the payment",
            Self::Release => "Release the payment",
            Self::Released => "Released",
            Self::Decided => "Decided",
        }
    }

    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::Onboard => "Add the supplier to the file, or say which one on file it is.",
            Self::CallBack => "Call a number that you trust, never one from this message.",
            Self::Second => "The supplier has confirmed. A second person must approve the change.",
            Self::CoolOff => "The new account can be paid once its cooling-off period is over.",
            Self::ChangeRejected => {
                "Do not pay the new account. Reject the case, or pay one on file."
            }
            Self::NotAnInvoice => "This was not read as an invoice, so it makes nothing payable.",
            Self::ChooseAccount => "Say which of the supplier's verified accounts to pay.",
            Self::Held => "Put right the check that fails, or reject the case.",
            Self::Sign => "Compare the terms with the invoice, and sign if it is owed.",
            Self::Release => "It is fully signed. Release it here, or with others in a run.",
            Self::Released => "Nothing. The payment has been released.",
            Self::Decided => "Nothing. It will not be paid unless an approver opens it again.",
        }
    }
}
