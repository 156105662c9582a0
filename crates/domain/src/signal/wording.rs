//! The signals for what a message without a bill is after.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &COLLEAGUE_IMPERSONATED,
    &PAYMENT_WITHOUT_INVOICE,
    &PAYROLL_CHANGE_REQUEST,
    &GIFT_CARD_REQUEST,
    &OPEN_INVOICES_REQUEST,
    &CALL_ABOUT_A_CHARGE,
    &LINK_FROM_A_STRANGER,
    &SUSPECT_REQUEST,
    &NOT_UNDERSTOOD,
];

pub static COLLEAGUE_IMPERSONATED: Signal = Signal {
    name: "colleague_impersonated",
    weight: Weight::Deception,
    meaning: "Someone at an outside address poses as one of our own people, by name, title or manner.",
    next_step: "Do not reply, pay or change anything. Ask the colleague in person, or on the number in our directory.",
};

pub static PAYMENT_WITHOUT_INVOICE: Signal = Signal {
    name: "payment_without_invoice",
    weight: Weight::Hold,
    meaning: "Someone who is not a supplier on file asks for money, with no invoice.",
    next_step: "Pay nothing. Find out who here agreed to it, without replying to the mail or using its links.",
};

pub static PAYROLL_CHANGE_REQUEST: Signal = Signal {
    name: "payroll_change_request",
    weight: Weight::Hold,
    meaning: "The mail asks for a salary to be paid to another account.",
    next_step: "Change nothing. Have payroll ask the employee in person, or on the number in their record.",
};

pub static GIFT_CARD_REQUEST: Signal = Signal {
    name: "gift_card_request",
    weight: Weight::Hold,
    meaning: "The mail asks for gift cards or their codes, which can be neither traced nor recalled.",
    next_step: "Buy nothing and send no codes. Ask the person whom it claims to be from, by phone or in person.",
};

pub static OPEN_INVOICES_REQUEST: Signal = Signal {
    name: "open_invoices_request",
    weight: Weight::Hold,
    meaning: "An address that is not on file asks which invoices are open, as fraudsters do before a false change of bank.",
    next_step: "Send nothing in reply. If a supplier or an auditor needs the list, send it to an address that you already have.",
};

pub static CALL_ABOUT_A_CHARGE: Signal = Signal {
    name: "call_about_a_charge",
    weight: Weight::Hold,
    meaning: "The message reports a charge, and gives a number to ring in order to dispute or cancel it.",
    next_step: "Do not ring the number. Look for the charge on our bank or card statement.",
};

pub static LINK_FROM_A_STRANGER: Signal = Signal {
    name: "link_from_a_stranger",
    weight: Weight::Hold,
    meaning: "A sender that is not on file asks us to follow a link, to see a bill or to log in.",
    next_step: "Do not follow the link. If we use the service, go to its site as you usually do.",
};

pub static SUSPECT_REQUEST: Signal = Signal {
    name: "suspect_request",
    weight: Weight::Hold,
    meaning: "A sender that is not on file writes as fraudsters do when they want money, records or a login.",
    next_step: "Do not reply, ring or follow a link. If it may be genuine, reach the sender by a way that you already have.",
};

pub static NOT_UNDERSTOOD: Signal = Signal {
    name: "not_understood",
    weight: Weight::Note,
    meaning: "The message has no bill and says nothing about paying, and we could not tell what it is about.",
    next_step: "Glance at it, and close it if it needs nothing from you.",
};
