//! The signals that the agents' `verdict` module raises.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &REFERS_TO_EARLIER_INVOICE,
    &RECURRING_CHARGE,
    &DUPLICATE_INVOICE,
    &POSSIBLE_DUPLICATE,
    &PAID_IN_ADVANCE,
    &MAYBE_PAID_IN_ADVANCE,
    &REISSUED_INVOICE,
    &INVOICE_NOT_ON_RECORD,
    &INVOICE_NEVER_RECEIVED,
    &ACCOUNT_UNDER_SEVERAL_SUPPLIERS,
    &UNUSUAL_AMOUNT,
    &TOTALS_DO_NOT_ADD_UP,
    &TOTAL_BELOW_SUM,
    &HISTORY_UNAVAILABLE,
];

pub static REFERS_TO_EARLIER_INVOICE: Signal = Signal {
    name: "refers_to_earlier_invoice",
    weight: Weight::Note,
    meaning: "A reminder, statement or credit note bears the number of an invoice that we already have.",
    next_step: "File it with that invoice: it is not a new one to pay.",
};

pub static RECURRING_CHARGE: Signal = Signal {
    name: "recurring_charge",
    weight: Weight::Note,
    meaning: "The supplier has billed this amount for earlier periods too.",
    next_step: "None.",
};

pub static DUPLICATE_INVOICE: Signal = Signal {
    name: "duplicate_invoice",
    weight: Weight::Hold,
    meaning: "An invoice with this number was already paid or received.",
    next_step: "Compare the two, and pay only one.",
};

pub static POSSIBLE_DUPLICATE: Signal = Signal {
    name: "possible_duplicate",
    weight: Weight::Hold,
    meaning: "An invoice that was already paid or received looks like this one under another number or another supplier.",
    next_step: "Compare the two, and pay this one only if it is for something else.",
};

pub static PAID_IN_ADVANCE: Signal = Signal {
    name: "paid_in_advance",
    weight: Weight::Note,
    meaning: "This is the invoice for a pro forma that we already have, so it is not owed again.",
    next_step: "File it with the pro forma, and make sure that one is paid.",
};

pub static MAYBE_PAID_IN_ADVANCE: Signal = Signal {
    name: "maybe_paid_in_advance",
    weight: Weight::Hold,
    meaning: "A pro forma or a deposit may already cover some or all of this invoice, which does not take it off.",
    next_step: "Compare the two, and pay only what the earlier one leaves open.",
};

pub static REISSUED_INVOICE: Signal = Signal {
    name: "reissued_invoice",
    weight: Weight::Hold,
    meaning: "This replaces an invoice that we already have, or asks for it again with something added.",
    next_step: "Pay only one of the two, and agree any fee with the supplier first.",
};

pub static INVOICE_NOT_ON_RECORD: Signal = Signal {
    name: "invoice_not_on_record",
    weight: Weight::Note,
    meaning: "A statement or a reminder names an invoice that is not among the paid ones, and we do not know which are open.",
    next_step: "Look for it in the ERP. Import the ERP's open bills too, and a missing one will be held.",
};

pub static INVOICE_NEVER_RECEIVED: Signal = Signal {
    name: "invoice_never_received",
    weight: Weight::Hold,
    meaning: "A statement or a reminder asks for an invoice that we have no record of.",
    next_step: "Ask the supplier, at a contact on file, for a copy. Do not pay from a statement or a reminder.",
};

pub static ACCOUNT_UNDER_SEVERAL_SUPPLIERS: Signal = Signal {
    name: "account_under_several_suppliers",
    weight: Weight::Hold,
    meaning: "An account that is not verified was also shown by another supplier's invoice.",
    next_step: "Call both suppliers on the numbers on file. Unless both use the same factoring company, it is probably a fraud.",
};

pub static UNUSUAL_AMOUNT: Signal = Signal {
    name: "unusual_amount",
    weight: Weight::Hold,
    meaning: "The total is far above anything that the supplier has billed before.",
    next_step: "Confirm the amount with whoever placed the order.",
};

pub static TOTAL_BELOW_SUM: Signal = Signal {
    name: "total_below_sum",
    weight: Weight::Note,
    meaning: "The total is less than the net amount and the tax come to.",
    next_step: "Check that a deposit, discount or withholding explains it.",
};

pub static TOTALS_DO_NOT_ADD_UP: Signal = Signal {
    name: "totals_do_not_add_up",
    weight: Weight::Hold,
    meaning: "The total is more than the net amount and the tax come to.",
    next_step: "Check the sums, and ask the supplier for a corrected invoice.",
};

pub static HISTORY_UNAVAILABLE: Signal = Signal {
    name: "history_unavailable",
    weight: Weight::Hold,
    meaning: "Past invoices could not be read, so a duplicate would go unnoticed.",
    next_step: "Look for the invoice in the ledger yourself, and tell your administrator.",
};
