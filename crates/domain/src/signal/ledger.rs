//! The signals that the ledger raises, which no dossier carries.

use super::{Signal, Weight};

pub static ALL: &[&Signal] = &[
    &ALREADY_PAID,
    &OVERTAKEN,
    &CANCELLED_BILL,
    &REPLACES_PAID_BILL,
    &DOSSIER_DISPUTED,
    &PAYEE_NAME_DIFFERS,
    &ACCOUNT_UNUSABLE,
    &ACCOUNT_RETIRED,
    &GOODS_IN_QUESTION,
];

pub static ALREADY_PAID: Signal = Signal {
    name: "already_paid",
    weight: Weight::Hold,
    meaning: "This supplier's invoice of this number has been paid, by us or from the ERP.",
    next_step: "Close this case. If it is another debt under the same number, an approver can record an exception.",
};

pub static OVERTAKEN: Signal = Signal {
    name: "overtaken",
    weight: Weight::Hold,
    meaning: "Another document or the bank's statement says that this bill is paid, collected, cancelled or replaced.",
    next_step: "Look at what says so. If it is right, close this case.",
};

pub static CANCELLED_BILL: Signal = Signal {
    name: "cancelled_bill",
    weight: Weight::Hold,
    meaning: "The message cancels or replaces an invoice that is paid already, or that only the ERP has.",
    next_step: "Confirm it on the number on file. If the invoice is paid, ask for a credit note or a refund; if not, block it in the ERP. Close this case once that is done: until then the supplier's new invoices are held.",
};

pub static REPLACES_PAID_BILL: Signal = Signal {
    name: "replaces_paid_bill",
    weight: Weight::Hold,
    meaning: "The invoice replaces, or may replace, one that is paid already.",
    next_step: "Do not pay twice. If it is the replacement, wait for a credit note or a refund for the first, or correct the amount to what is still owed.",
};

pub static DOSSIER_DISPUTED: Signal = Signal {
    name: "dossier_disputed",
    weight: Weight::Hold,
    meaning: "A second reading of the original does not give what the agents reported.",
    next_step: "Read the original yourself, and tell your administrator.",
};

pub static PAYEE_NAME_DIFFERS: Signal = Signal {
    name: "payee_name_differs",
    weight: Weight::Hold,
    meaning: "In Verification of Payee, the account's bank did not confirm the name that we pay it under.",
    next_step: "Call the supplier on the number on file. An approver can then lift the hold under Bank replies.",
};

pub static ACCOUNT_UNUSABLE: Signal = Signal {
    name: "account_unusable",
    weight: Weight::Hold,
    meaning: "A payment to this account failed because it is closed, blocked or unknown to its bank.",
    next_step: "Call the supplier on the number on file. Choose another verified account, or have an approver lift the hold under Bank replies.",
};

pub static ACCOUNT_RETIRED: Signal = Signal {
    name: "account_retired",
    weight: Weight::Hold,
    meaning: "The account is retired, or a change that would retire it is under way.",
    next_step: "Ask the supplier, on the number on file, which account to pay. Then choose that one, or have it verified.",
};

pub static GOODS_IN_QUESTION: Signal = Signal {
    name: "goods_in_question",
    weight: Weight::Hold,
    meaning: "A colleague was asked whether the goods or services came, and has not said that they did.",
    next_step: "Wait for their answer, or ask someone else. If nothing came, reject the case.",
};
