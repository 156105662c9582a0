//! The signals that the ledger raises, which no dossier carries.

use super::{Signal, Weight};

pub static ALL: &[&Signal] = &[&ALREADY_PAID, &DOSSIER_DISPUTED];

pub static ALREADY_PAID: Signal = Signal {
    name: "already_paid",
    weight: Weight::Hold,
    meaning: "This supplier's invoice of this number has been paid, by us or from the ERP.",
    next_step: "Close this case. If it is another debt under the same number, an approver can record an exception.",
};

pub static DOSSIER_DISPUTED: Signal = Signal {
    name: "dossier_disputed",
    weight: Weight::Hold,
    meaning: "A second reading of the original does not give what the agents reported.",
    next_step: "Read the original yourself, and tell your administrator.",
};
