//! The signals that the ledger raises, which no dossier carries.

use super::{Signal, Weight};

pub static ALL: &[&Signal] = &[
    &ALREADY_PAID,
    &OVERTAKEN,
    &PAID_BILL_CANCELLED,
    &BOOKED_BILL_CANCELLED,
    &REPLACES_PAID_BILL,
    &CREDIT_FOR_UNPAID_BILL,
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
    meaning: "Another document or the bank's statement says that this bill is paid, collected, cancelled, replaced or credited.",
    next_step: "Look at what says so. If it is right, close this case.",
};

pub static PAID_BILL_CANCELLED: Signal = Signal {
    name: "paid_bill_cancelled",
    weight: Weight::Hold,
    meaning: "The message cancels or replaces an invoice that is paid already.",
    next_step: "Ask the supplier for a credit note or a refund, and keep this case open until it has come: that holds their new invoices. If the message cancels nothing, close it now.",
};

pub static BOOKED_BILL_CANCELLED: Signal = Signal {
    name: "booked_bill_cancelled",
    weight: Weight::Hold,
    meaning: "The message cancels or replaces an unpaid invoice that only the ERP has.",
    next_step: "Block that invoice in the ERP, and then close this case. Until you do, the supplier's new invoices are held. If the message cancels nothing, reject it.",
};

pub static REPLACES_PAID_BILL: Signal = Signal {
    name: "replaces_paid_bill",
    weight: Weight::Hold,
    meaning: "The invoice replaces, or may replace, one that is paid or that the ERP is to pay.",
    next_step: "If it is the replacement, sign it only once the first is credited, refunded or blocked in the ERP, and leave its amount alone: a credit comes off at the release. If it is another debt, give that as your reason.",
};

pub static CREDIT_FOR_UNPAID_BILL: Signal = Signal {
    name: "credit_for_unpaid_bill",
    weight: Weight::Hold,
    meaning: "The credit note is for an invoice that was closed, rejected or cancelled, and never paid.",
    next_step: "Close this case, or the supplier will be paid too little. If some of the credit has been taken, that much is owed again: reopen the invoice and pay that part of it.",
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
