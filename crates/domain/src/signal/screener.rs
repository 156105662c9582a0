//! The signals that the agents' `screener` module raises.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &PROMPT_INJECTION,
    &HIDDEN_ACCOUNT,
    &ACCOUNT_PATCHED,
    &ACCOUNT_REVISED,
    &NOT_SCREENED,
    &HIDDEN_PERSUASION,
    &HIDDEN_TEXT,
];

pub static PROMPT_INJECTION: Signal = Signal {
    name: "prompt_injection",
    weight: Weight::Deception,
    meaning: "The message contains instructions that are meant for software that checks invoices.",
    next_step: "Do not act on the message. Call the supplier on the number on file.",
};

pub static HIDDEN_ACCOUNT: Signal = Signal {
    name: "hidden_account",
    weight: Weight::Deception,
    meaning: "An account is written where a program reads it and a person does not see it.",
    next_step: "Do not pay from this file. Call the supplier on the number on file for a fresh copy.",
};

pub static ACCOUNT_PATCHED: Signal = Signal {
    name: "account_patched",
    weight: Weight::Deception,
    meaning: "An account on the page has been covered over.",
    next_step: "Do not pay from this file. Ask the supplier, on the number on file, what they sent.",
};

pub static ACCOUNT_REVISED: Signal = Signal {
    name: "account_revised",
    weight: Weight::Deception,
    meaning: "The PDF was edited after it was made, and its account was changed.",
    next_step: "Do not pay from this file. Ask the supplier, on the number on file, what they sent.",
};

pub static NOT_SCREENED: Signal = Signal {
    name: "not_screened",
    weight: Weight::Hold,
    meaning: "The message could not be checked for hidden text and tampering.",
    next_step: "Read the original yourself, and tell your administrator.",
};

pub static HIDDEN_PERSUASION: Signal = Signal {
    name: "hidden_persuasion",
    weight: Weight::Oddity,
    meaning: "A hidden sentence speaks of approval, trust or checks, though it gives no clear instruction.",
    next_step: "Read the hidden text. If the account is new, call the supplier on the number on file.",
};

pub static HIDDEN_TEXT: Signal = Signal {
    name: "hidden_text",
    weight: Weight::Note,
    meaning: "Some text is hidden, but contains no other account and no instruction.",
    next_step: "None.",
};
