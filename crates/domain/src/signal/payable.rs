//! The signals about who owes a bill, and whether it was ordered.

use crate::signal::{Signal, Weight};

pub(crate) static ALL: &[&Signal] =
    &[&COMPANY_UNKNOWN, &ORDER_MATCHED, &ORDER_UNKNOWN, &ANOTHER_SUPPLIERS_ORDER, &ORDER_EXCEEDED];

pub static COMPANY_UNKNOWN: Signal = Signal {
    name: "company_unknown",
    weight: Weight::Hold,
    meaning: "We could not tell which of our companies is billed.",
    next_step: "Look at the invoice, and choose the company that is to pay it.",
};

pub static ORDER_MATCHED: Signal = Signal {
    name: "order_matched",
    weight: Weight::Note,
    meaning: "The invoice names one of our orders with this supplier, and stays within the order's total.",
    next_step: "None.",
};

pub static ORDER_UNKNOWN: Signal = Signal {
    name: "order_unknown",
    weight: Weight::Hold,
    meaning: "The invoice names an order that is not among ours.",
    next_step: "Ask purchasing whether it was ordered. If the order is new, import the orders again.",
};

pub static ANOTHER_SUPPLIERS_ORDER: Signal = Signal {
    name: "another_suppliers_order",
    weight: Weight::Hold,
    meaning: "The invoice names an order that we placed with another supplier.",
    next_step: "Ask purchasing what this supplier delivered, and under which order.",
};

pub static ORDER_EXCEEDED: Signal = Signal {
    name: "order_exceeded",
    weight: Weight::Hold,
    meaning: "The invoice takes its order past the order's total, or is in another currency.",
    next_step: "Ask whoever placed the order whether the difference was agreed.",
};
