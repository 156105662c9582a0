//! Questions for a language model. An agent names a task and points at material; the host writes
//! the prompt, leaves out what the screener withheld, and masks the rest.

use serde::{Deserialize, Serialize};

use super::tool;
use crate::{evidence::Sources, message::SpanId, prelude::*};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskModel {
    pub task: Task,
    /// The model cites these by number, counting from 1.
    pub passages: Vec<Passage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    PickFields,
    WeighNews,
    Summarise,
    Prosecute,
    Defend,
    Judge,
    ReadWording,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passage {
    Span(SpanId),
    /// A claim, a search hit or a side's point. `label` says which, in our own words.
    Statement {
        label: String,
        text: String,
        sources: Sources,
    },
}

/// The fields that a model may point at. An account is never one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wanted {
    SupplierName,
    InvoiceNumber,
    IssueDate,
    Total,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    /// Why there is nothing to go by: a failure, a time-out, or a reply that did not fit.
    pub failure: Option<String>,
    pub picks: Vec<(Wanted, SpanId)>,
    /// Only those whose citations resolve.
    pub points: Vec<Point>,
    /// Whether the model thinks that a person should look.
    pub concern: bool,
    pub usage: Usage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    pub text: String,
    pub sources: Sources,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub millis: u64,
    pub cached: bool,
    /// The model's own words, a reply for each try.
    pub replies: Vec<String>,
}

tool!("ask_model" needs ModelAsk: AskModel => Answer);
