//! The signals about what a case shares with a fraud that people have confirmed.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[&UNDER_WATCH, &DENIED_ACCOUNT, &DENIED_DOMAIN];

pub static UNDER_WATCH: Signal = Signal {
    name: "under_watch",
    weight: Weight::Hold,
    meaning: "The supplier or the mailbox is under watch, because the supplier denied a change or a case was a fraud.",
    next_step: "Confirm it by telephone, on the number on file. An approver ends the watch once the mailbox is safe.",
};

pub static DENIED_ACCOUNT: Signal = Signal {
    name: "denied_account",
    weight: Weight::Deception,
    meaning: "The account is one that a supplier denied, or that a fraud asked us to pay.",
    next_step: "Do not pay it. Reject the case as fraud, and tell your bank of the account.",
};

pub static DENIED_DOMAIN: Signal = Signal {
    name: "denied_domain",
    weight: Weight::Deception,
    meaning: "The mail comes from a domain that a fraud came from, or asks for replies there.",
    next_step: "Do not reply. Call the supplier on the number on file.",
};
