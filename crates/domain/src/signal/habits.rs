//! The signals about how an invoice compares with those that people have vouched for.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] = &[
    &HABITS_KEPT,
    &HABIT_DIFFERS,
    &MADE_DIFFERENTLY,
    &UNLIKE_THE_SUPPLIER,
    &IN_PAST_MAIL,
    &STANDING_SENTENCE,
    &READ_AS_TAUGHT,
];

pub static HABITS_KEPT: Signal = Signal {
    name: "habits_kept",
    weight: Weight::Note,
    meaning: "The invoice is like the supplier's earlier ones in every way that we compare.",
    next_step: "None.",
};

pub static HABIT_DIFFERS: Signal = Signal {
    name: "habit_differs",
    weight: Weight::Note,
    meaning: "Its sender, mail server, number, amount or timing is not the supplier's usual.",
    next_step: "None, while it is the only difference.",
};

pub static MADE_DIFFERENTLY: Signal = Signal {
    name: "made_differently",
    weight: Weight::Oddity,
    meaning: "It was made with another program, or laid out differently, than the supplier's invoices are.",
    next_step: "Do not reply, since someone else may be using their mailbox. Call the supplier on the number on file.",
};

pub static UNLIKE_THE_SUPPLIER: Signal = Signal {
    name: "unlike_the_supplier",
    weight: Weight::Hold,
    meaning: "It differs from the supplier's invoices in several ways that no one change explains.",
    next_step: "Ask whoever ordered it, or call the supplier on the number on file, before it is paid.",
};

pub static IN_PAST_MAIL: Signal = Signal {
    name: "in_past_mail",
    weight: Weight::Hold,
    meaning: "An invoice with this number, date and total was in the old mail that your administrator imported.",
    next_step: "Look it up in the ERP, and close the case if it has been paid.",
};

pub static STANDING_SENTENCE: Signal = Signal {
    name: "standing_sentence",
    weight: Weight::Note,
    meaning: "A sentence about paying is no reason to hold it, since the supplier's earlier invoices had it word for word.",
    next_step: "None.",
};

pub static READ_AS_TAUGHT: Signal = Signal {
    name: "read_as_taught",
    weight: Weight::Note,
    meaning: "A value was read from where a reviewer pointed on an earlier invoice of this layout.",
    next_step: "If it is wrong, point at the right value.",
};
