//! The signals that a model can raise. Each is a hold, which can take a case to `review` and can
//! neither lower a level nor make one `high`.

use crate::signal::{Signal, Weight};

pub static MODEL_NEWS: Signal = Signal {
    name: "model_adverse_news",
    weight: Weight::Hold,
    meaning: "A language model reads a news story as adverse, and as about this very supplier.",
    next_step: "Read the story yourself: a model can be wrong.",
};

pub static MODEL_CONCERN: Signal = Signal {
    name: "model_concern",
    weight: Weight::Hold,
    meaning: "Rules found only an oddity, and a language model that weighed it thinks that a person should look.",
    next_step: "Read the points for and against, and check what they cite.",
};

pub static MODEL_WORDING: Signal = Signal {
    name: "model_payment_request",
    weight: Weight::Hold,
    meaning: "Rules found nothing, and a language model reads the message as asking us to pay otherwise than usual.",
    next_step: "Read the lines that it cites. If they ask for money or a change, confirm it on a number that you already have.",
};

pub(crate) static ALL: &[&Signal] = &[&MODEL_NEWS, &MODEL_CONCERN, &MODEL_WORDING];
