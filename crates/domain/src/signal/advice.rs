//! The signals that a model can raise. Each is a hold, which can take a case to `review` and can
//! neither lower a level nor make one `high`.

use crate::signal::{Signal, Weight};

pub static MODEL_NEWS: Signal = Signal {
    name: "model_adverse_news",
    weight: Weight::Hold,
    meaning: "A language model thinks that a news story is about this very supplier, and is bad news.",
    next_step: "Read the story yourself: a model can be wrong.",
};

pub static MODEL_CONCERN: Signal = Signal {
    name: "model_concern",
    weight: Weight::Hold,
    meaning: "Our checks found only something unusual, and a language model that weighed it thinks that a person should look.",
    next_step: "Read the points for and against, and check what they cite.",
};

pub static MODEL_WORDING: Signal = Signal {
    name: "model_payment_request",
    weight: Weight::Hold,
    meaning: "Our checks found nothing, but a language model thinks that the message asks us to pay in an unusual way.",
    next_step: "Read the lines that it cites. If they ask for money or a change, confirm it on a number that you already have.",
};

pub(crate) static ALL: &[&Signal] = &[&MODEL_NEWS, &MODEL_CONCERN, &MODEL_WORDING];
