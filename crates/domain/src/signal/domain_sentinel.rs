//! The signals that the agents' `domain_sentinel` module raises.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &KNOWN_SENDER,
    &FORWARDED_BY_COLLEAGUE,
    &BILLING_PLATFORM,
    &SIMILAR_DOMAIN,
    &LOOKALIKES_REGISTERED,
    &SENDER_NOT_AUTHENTICATED,
    &SIBLING_DOMAIN,
    &UNFAMILIAR_SENDER,
    &CONFIRMED_SENDER,
    &UNVOUCHED_REQUEST,
    &NOTICE_FROM_A_FACTOR,
    &YOUNG_DOMAIN,
    &LOOKALIKE_DOMAIN,
    &LOOKALIKE_MAILBOX,
    &BORROWED_NAME,
    &DIVERTED_REPLIES,
    &DISGUISED_LINK,
    &SPOOFED_SENDER,
    &YOUNG_IMITATION,
    &UNREGISTERED_SENDER,
];

pub static KNOWN_SENDER: Signal = Signal {
    name: "known_sender",
    weight: Weight::Note,
    meaning: "The mail comes from a domain or an address on the supplier's file.",
    next_step: "None.",
};

pub static FORWARDED_BY_COLLEAGUE: Signal = Signal {
    name: "forwarded_by_colleague",
    weight: Weight::Note,
    meaning: "A colleague forwarded the mail, so we cannot check who first sent it.",
    next_step: "None.",
};

pub static BILLING_PLATFORM: Signal = Signal {
    name: "billing_platform",
    weight: Weight::Note,
    meaning: "The mail was sent through a service that anyone can sign up to.",
    next_step: "None.",
};

pub static SIMILAR_DOMAIN: Signal = Signal {
    name: "similar_domain",
    weight: Weight::Note,
    meaning: "The sender's domain is close to that of a supplier that it does not claim to be.",
    next_step: "Check that the two are different companies.",
};

pub static LOOKALIKES_REGISTERED: Signal = Signal {
    name: "lookalikes_registered",
    weight: Weight::Note,
    meaning: "Domains that resemble the supplier's are registered, often by honest firms.",
    next_step: "None, unless mail arrives from one.",
};

pub static SENDER_NOT_AUTHENTICATED: Signal = Signal {
    name: "sender_not_authenticated",
    weight: Weight::Note,
    meaning: "The mail's digital signature is not valid, or a sender that is not on file failed its own domain's checks.",
    next_step: "None. Mail gateways and carelessly set up servers cause this too.",
};

pub static SIBLING_DOMAIN: Signal = Signal {
    name: "sibling_domain",
    weight: Weight::Oddity,
    meaning: "A domain has the name of the supplier's or ours, but is not on file and could be anyone's.",
    next_step: "Ask the supplier, on the number on file, whether the domain is theirs.",
};

pub static UNFAMILIAR_SENDER: Signal = Signal {
    name: "unfamiliar_sender",
    weight: Weight::Oddity,
    meaning: "The mail is from, or replies go to, an address that is not on the supplier's file.",
    next_step: "Ask the supplier, on the number on file, whether the address is theirs.",
};

pub static CONFIRMED_SENDER: Signal = Signal {
    name: "confirmed_sender",
    weight: Weight::Oddity,
    meaning: "The sender is not on the supplier's file, but a reviewer has allowed it for invoices that pay a verified account.",
    next_step: "If the account is new, call the supplier on the number on file.",
};

pub static UNVOUCHED_REQUEST: Signal = Signal {
    name: "unvouched_request",
    weight: Weight::Hold,
    meaning: "A sender or a link that is not on file asks for payment, and shows no account that we could check.",
    next_step: "Confirm the invoice on the number on file, and do not pay through a link.",
};

pub static NOTICE_FROM_A_FACTOR: Signal = Signal {
    name: "notice_from_a_factor",
    weight: Weight::Hold,
    meaning: "Another company, writing in its own name, says that a supplier's debts are now owed to it.",
    next_step: "Pay neither until you have asked the supplier, on the number on file, whether it has sold the debt to them.",
};

pub static YOUNG_DOMAIN: Signal = Signal {
    name: "young_domain",
    weight: Weight::Hold,
    meaning: "A domain that is not on file was registered only recently.",
    next_step: "Confirm who is behind it through a number that you find yourself.",
};

pub static LOOKALIKE_DOMAIN: Signal = Signal {
    name: "lookalike_domain",
    weight: Weight::Deception,
    meaning: "An address or a link imitates the supplier's domain or ours.",
    next_step: "Do not reply or pay. Call the supplier on the number on file.",
};

pub static LOOKALIKE_MAILBOX: Signal = Signal {
    name: "lookalike_mailbox",
    weight: Weight::Deception,
    meaning: "A free-mail address imitates the one on the supplier's file.",
    next_step: "Do not reply or pay. Call the supplier on the number on file.",
};

pub static BORROWED_NAME: Signal = Signal {
    name: "borrowed_name",
    weight: Weight::Deception,
    meaning: "The sender uses the supplier's name or ours, but writes from an address that belongs to neither.",
    next_step: "Do not reply or pay. Call the supplier on the number on file.",
};

pub static DIVERTED_REPLIES: Signal = Signal {
    name: "diverted_replies",
    weight: Weight::Deception,
    meaning: "Replies would go to a free-mail address that is not on file.",
    next_step: "Do not reply or pay. Call the supplier on the number on file.",
};

pub static DISGUISED_LINK: Signal = Signal {
    name: "disguised_link",
    weight: Weight::Deception,
    meaning: "A link shows the supplier's domain or ours, and leads elsewhere.",
    next_step: "Do not follow the link. Call the supplier on the number on file.",
};

pub static SPOOFED_SENDER: Signal = Signal {
    name: "spoofed_sender",
    weight: Weight::Deception,
    meaning: "Our mail server found that the mail does not come from the domain in its From line.",
    next_step: "Do not reply or pay. Call the supplier on the number on file.",
};

pub static YOUNG_IMITATION: Signal = Signal {
    name: "young_imitation",
    weight: Weight::Deception,
    meaning: "A domain that passes for the supplier's or ours was registered only recently.",
    next_step: "Do not reply or pay. Call the supplier on the number on file.",
};

pub static UNREGISTERED_SENDER: Signal = Signal {
    name: "unregistered_sender",
    weight: Weight::Deception,
    meaning: "Nobody has registered the sender's domain, so the address is made up.",
    next_step: "Do not reply or pay. Call the supplier on the number on file.",
};
