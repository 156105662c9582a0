//! The signals that the agents' `identity` module raises.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &SUPPLIER_MATCHED,
    &NOTHING_REQUESTED,
    &SUPPLIER_NAMESAKE,
    &SEVERAL_SUPPLIERS_MATCH,
    &SUPPLIER_BLOCKED,
    &CONTACT_CHANGE_REQUEST,
    &SUPPLIER_FILE_UNAVAILABLE,
    &NEW_SUPPLIER,
];

pub static SUPPLIER_MATCHED: Signal = Signal {
    name: "supplier_matched",
    weight: Weight::Note,
    meaning: "The message was matched to a supplier on file.",
    next_step: "Check the amount against the order, and sign.",
};

pub static NOTHING_REQUESTED: Signal = Signal {
    name: "nothing_requested",
    weight: Weight::Note,
    meaning: "The message is not from a supplier on file, and asks for no money and no change.",
    next_step: "None.",
};

pub static SUPPLIER_NAMESAKE: Signal = Signal {
    name: "supplier_namesake",
    weight: Weight::Note,
    meaning: "Another supplier on file has the same name or tax number, and fits less well.",
    next_step: "Merge the records if they are one company.",
};

pub static SEVERAL_SUPPLIERS_MATCH: Signal = Signal {
    name: "several_suppliers_match",
    weight: Weight::Hold,
    meaning: "The message fits two suppliers on file, and nothing settles which it is from.",
    next_step: "Decide which supplier it is from, and merge the records if they are one company.",
};

pub static SUPPLIER_BLOCKED: Signal = Signal {
    name: "supplier_blocked",
    weight: Weight::Hold,
    meaning: "The supplier is blocked for payment or marked as deleted.",
    next_step: "Find out why it was blocked before anything is paid.",
};

pub static CONTACT_CHANGE_REQUEST: Signal = Signal {
    name: "contact_change_request",
    weight: Weight::Hold,
    meaning: "A letter announces a new phone number or contact for a supplier.",
    next_step: "Confirm it on the number already on file before you change the record.",
};

pub static SUPPLIER_FILE_UNAVAILABLE: Signal = Signal {
    name: "supplier_file_unavailable",
    weight: Weight::Hold,
    meaning: "The supplier file could not be read.",
    next_step: "Compare the sender and the account with the supplier's file yourself, and tell your administrator.",
};

pub static NEW_SUPPLIER: Signal = Signal {
    name: "new_supplier",
    weight: Weight::Destination,
    meaning: "A supplier that is not on file yet asks for money.",
    next_step: "Set the supplier up: confirm the order with whoever placed it, and the account on a number that you find yourself.",
};
