//! What the page says of the step that a case waits for.

use countersign_ledger::cases::Step;

pub(super) fn heading(step: Step) -> &'static str {
    match step {
        Step::Onboard => "Identify the supplier",
        Step::CallBack => "Call the supplier back",
        Step::ApproveChange => "Approve the change",
        Step::CoolOff => "Cooling off",
        Step::ChangeRejected => "See the call, and decide",
        Step::NotAnInvoice => "Nothing to pay",
        Step::NothingOwed => "Nothing to transfer",
        Step::Credit => "A credit in our favour",
        Step::ChooseAccount => "Choose the account",
        Step::Held => "See what holds it",
        Step::Sign => "Sign the payment",
        Step::Release => "Release the payment",
        Step::Released => "Released",
        Step::Decided => "Decided",
    }
}

pub(super) fn advice(step: Step) -> &'static str {
    match step {
        Step::Onboard => "Add the supplier to the file, or say which one on file it is.",
        Step::CallBack => "Call a number that you trust, never one from this message.",
        Step::ApproveChange => {
            "The supplier has confirmed. A second person must approve the change."
        }
        Step::CoolOff => "The new account can be paid once its cooling-off period is over.",
        Step::ChangeRejected => "Do not pay the new account. Reject the case, or pay one on file.",
        Step::NotAnInvoice => "This was not read as an invoice, so it makes nothing payable.",
        Step::NothingOwed => "Book it as usual. It will not go into a payment run.",
        Step::Credit => "A credit that we accept comes off our next payment to this supplier.",
        Step::ChooseAccount => "Say which of the supplier's verified accounts to pay.",
        Step::Held => "Put right what holds it. If it is not to be paid, reject or close the case.",
        Step::Sign => "Compare this payment with the invoice, and sign if it is owed.",
        Step::Release => "It is fully signed. Release it here, or with others in a run.",
        Step::Released => "Nothing. The payment has been released.",
        Step::Decided => "Nothing. It will not be paid unless an approver opens it again.",
    }
}
