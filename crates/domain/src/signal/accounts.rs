//! The signals that the agents' `accounts` module raises.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &ACCOUNT_CHANGED,
    &ACCOUNT_ADDED,
    &ANOTHER_SUPPLIERS_ACCOUNT,
    &NO_ACCOUNT_ON_FILE,
    &NEW_SUPPLIERS_ACCOUNT,
    &UNKNOWN_ACCOUNT,
    &BANK_CHANGE_REQUEST,
    &UNVERIFIED_PAYMENT_DETAILS,
    &PAYMENT_SERVICE_REQUESTED,
    &ACCOUNTS_DISAGREE,
    &UNREADABLE_PAYMENT_DETAILS,
    &POSSIBLE_BANK_CHANGE,
    &ACCOUNT_VERIFIED,
    &ACCOUNT_MISREAD,
    &BANK_CHANGE_CONFIRMED,
    &BAD_CHECK_DIGITS,
    &DIRECT_DEBIT,
    &PAYMENT_SERVICE_OFFERED,
];

pub static ACCOUNT_CHANGED: Signal = Signal {
    name: "account_changed",
    weight: Weight::Destination,
    meaning: "The account is not one of those verified for the supplier.",
    next_step: "Call the supplier on the number on file, and have them read out the account.",
};

pub static ACCOUNT_ADDED: Signal = Signal {
    name: "account_added",
    weight: Weight::Destination,
    meaning: "An account that is not verified is given beside one that is.",
    next_step: "Call the supplier on the number on file before paying the new account.",
};

pub static ANOTHER_SUPPLIERS_ACCOUNT: Signal = Signal {
    name: "another_suppliers_account",
    weight: Weight::Destination,
    meaning: "The account is on file for a different supplier.",
    next_step: "Call the supplier on the number on file, and ask whether they have sold the debt to that company.",
};

pub static NO_ACCOUNT_ON_FILE: Signal = Signal {
    name: "no_account_on_file",
    weight: Weight::Destination,
    meaning: "The supplier is on file, but has no verified account yet.",
    next_step: "Call the supplier on the number on file to verify its first account.",
};

pub static NEW_SUPPLIERS_ACCOUNT: Signal = Signal {
    name: "new_suppliers_account",
    weight: Weight::Destination,
    meaning: "The account belongs to no supplier on file yet.",
    next_step: "Set the supplier up, and verify the account on a number that you find yourself.",
};

pub static UNKNOWN_ACCOUNT: Signal = Signal {
    name: "unknown_account",
    weight: Weight::Destination,
    meaning: "The account is not on any supplier's file, and the request for money is not a supplier's bill.",
    next_step: "Pay nothing to it. Find out who here agreed to it, without replying to the mail.",
};

pub static BANK_CHANGE_REQUEST: Signal = Signal {
    name: "bank_change_request",
    weight: Weight::Destination,
    meaning: "The message says that the supplier's bank details have changed.",
    next_step: "Change nothing until you have called the supplier on the number on file.",
};

pub static UNVERIFIED_PAYMENT_DETAILS: Signal = Signal {
    name: "unverified_payment_details",
    weight: Weight::Destination,
    meaning: "The only payment details shown are incomplete or unusual, and match no verified account.",
    next_step: "Call the supplier on the number on file, and have them read out the account.",
};

pub static PAYMENT_SERVICE_REQUESTED: Signal = Signal {
    name: "payment_service_requested",
    weight: Weight::Destination,
    meaning: "We are asked to pay through a service such as Zelle, UPI or a giro number, in place of a verified account.",
    next_step: "Pay only the account on file, and call the supplier on the number on file.",
};

pub static ACCOUNTS_DISAGREE: Signal = Signal {
    name: "accounts_disagree",
    weight: Weight::Deception,
    meaning: "The page, QR code, XML or text layer of one invoice name different accounts.",
    next_step: "Do not pay from this file. Call the supplier on the number on file for a fresh copy.",
};

pub static UNREADABLE_PAYMENT_DETAILS: Signal = Signal {
    name: "unreadable_payment_details",
    weight: Weight::Hold,
    meaning: "Something looks like payment details, but could not be read as an account.",
    next_step: "Read the details yourself, and compare them with the supplier's file.",
};

pub static POSSIBLE_BANK_CHANGE: Signal = Signal {
    name: "possible_bank_change",
    weight: Weight::Hold,
    meaning: "The message says something about where, whether or how we should pay, and we could not tell that it is harmless.",
    next_step: "Read the sentence. If it asks for a change or a delay, call the supplier on the number on file.",
};

pub static ACCOUNT_VERIFIED: Signal = Signal {
    name: "account_verified",
    weight: Weight::Note,
    meaning: "The account is verified for the supplier.",
    next_step: "None.",
};

pub static ACCOUNT_MISREAD: Signal = Signal {
    name: "account_misread",
    weight: Weight::Note,
    meaning: "A character or two were misread in the scan of an account that is verified for the supplier.",
    next_step: "Glance at the account in the picture.",
};

pub static BANK_CHANGE_CONFIRMED: Signal = Signal {
    name: "bank_change_confirmed",
    weight: Weight::Note,
    meaning: "The message announces a new account, which we have already verified.",
    next_step: "None.",
};

pub static BAD_CHECK_DIGITS: Signal = Signal {
    name: "bad_check_digits",
    weight: Weight::Note,
    meaning: "An account has the wrong check digits or length, so a bank would refuse it.",
    next_step: "Ask the supplier, on the number on file, for the right account.",
};

pub static DIRECT_DEBIT: Signal = Signal {
    name: "direct_debit",
    weight: Weight::Note,
    meaning: "An account is given as the buyer's, for a direct debit or a refund.",
    next_step: "Check that the account is ours, and do not also pay by transfer.",
};

pub static PAYMENT_SERVICE_OFFERED: Signal = Signal {
    name: "payment_service_offered",
    weight: Weight::Note,
    meaning: "A service such as Zelle, UPI or a giro number is offered beside a verified account.",
    next_step: "Pay the verified account.",
};
