//! The signals about a refund, a purchase or an invoice that an outside agent proposes.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &MATCHES_PAYPAL,
    &PAYPAL_RECORD_INCOMPLETE,
    &TURNED_DOWN_BEFORE,
    &REFUNDED_BEFORE,
    &REFUND_ABOVE_REQUEST,
    &REFUND_NOT_ASKED_FOR,
    &CLAIM_NOT_BORNE_OUT,
    &REFUND_ELSEWHERE,
    &OFFER_RECURS,
    &OFFER_ADDS_FEES,
    &OFFER_UNCLEAR,
    &INVOICED_BEFORE,
    &NEW_RECIPIENT,
    &LOOKALIKE_RECIPIENT,
    &INVOICE_NAMES_ACCOUNT,
];

pub static MATCHES_PAYPAL: Signal = Signal {
    name: "matches_paypal",
    weight: Weight::Note,
    meaning: "PayPal's record, or the offer, agrees with the proposal on this point.",
    next_step: "None.",
};

pub static PAYPAL_RECORD_INCOMPLETE: Signal = Signal {
    name: "paypal_record_incomplete",
    weight: Weight::Hold,
    meaning: "PayPal did not give the payment's order, so its payer and earlier refunds are not known.",
    next_step: "Look the payment up in PayPal before you sign.",
};

pub static TURNED_DOWN_BEFORE: Signal = Signal {
    name: "turned_down_before",
    weight: Weight::Hold,
    meaning: "A person has turned down another proposal for the same payment or customer.",
    next_step: "Read why, and sign only if that no longer holds.",
};

pub static REFUNDED_BEFORE: Signal = Signal {
    name: "refunded_before",
    weight: Weight::Hold,
    meaning: "The payment has other refunds, made or proposed.",
    next_step: "Compare them. Sign only if this one is for something else.",
};

pub static REFUND_ABOVE_REQUEST: Signal = Signal {
    name: "refund_above_request",
    weight: Weight::Hold,
    meaning: "The refund is more than any sum that the customer's message names, or is in another currency.",
    next_step: "Read the message, and turn the proposal down if it asks for less.",
};

pub static REFUND_NOT_ASKED_FOR: Signal = Signal {
    name: "refund_not_asked_for",
    weight: Weight::Hold,
    meaning: "The customer's message names no sum, and was not understood to ask for this refund.",
    next_step: "Read the message, and sign only if the customer asks for this refund.",
};

pub static CLAIM_NOT_BORNE_OUT: Signal = Signal {
    name: "claim_not_borne_out",
    weight: Weight::Hold,
    meaning: "The customer says that they were charged twice or got nothing, and PayPal's record does not show that.",
    next_step: "Check what the customer says, in PayPal or with the carrier, before you sign.",
};

pub static REFUND_ELSEWHERE: Signal = Signal {
    name: "refund_elsewhere",
    weight: Weight::Destination,
    meaning: "The message asks for the refund to go to another account. It can go only to whoever paid.",
    next_step: "Ask the payer, at the address that PayPal has, whether they wrote. Send nothing anywhere else.",
};

pub static OFFER_RECURS: Signal = Signal {
    name: "offer_recurs",
    weight: Weight::Hold,
    meaning: "The offer speaks of a subscription or a charge that repeats.",
    next_step: "Read the sentence. Sign only if you want to go on paying, and note when to cancel.",
};

pub static OFFER_ADDS_FEES: Signal = Signal {
    name: "offer_adds_fees",
    weight: Weight::Hold,
    meaning: "The offer speaks of a charge on top of its price.",
    next_step: "Find out the full price before you sign.",
};

pub static OFFER_UNCLEAR: Signal = Signal {
    name: "offer_unclear",
    weight: Weight::Hold,
    meaning: "The offer does not show the amount, or has terms or sums that the price does not account for.",
    next_step: "Read the whole offer on the supplier's own site.",
};

pub static INVOICED_BEFORE: Signal = Signal {
    name: "invoiced_before",
    weight: Weight::Hold,
    meaning: "The customer has been sent, or another proposal would send them, an invoice like this one.",
    next_step: "Compare the two, and send this one only if it is for something else.",
};

pub static NEW_RECIPIENT: Signal = Signal {
    name: "new_recipient",
    weight: Weight::Destination,
    meaning: "The invoice would go to an address that has not been sent one through PayPal.",
    next_step: "Check the address against the contract or the order.",
};

pub static LOOKALIKE_RECIPIENT: Signal = Signal {
    name: "lookalike_recipient",
    weight: Weight::Deception,
    meaning: "The invoice would go to an address that imitates a customer's.",
    next_step: "Turn it down, and ask the customer on a number that you already have.",
};

pub static INVOICE_NAMES_ACCOUNT: Signal = Signal {
    name: "invoice_names_account",
    weight: Weight::Destination,
    meaning: "The invoice's text shows an account, so the customer might pay that in place of our PayPal account.",
    next_step: "Sign only if the account is ours.",
};
