//! The values on a page that a reviewer can point at, each with where it stands.

use core::fmt;

use countersign_domain::{
    evidence::Source,
    habits::{Caption, Spot, Teachable},
    message::Document,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{
    amounts::{self, Amount},
    calendar::{DateOrder, Written, dates_in},
    caption::lead_in,
    codes::codes_in,
    layout::{Layout, gap_down},
    phrase::{Phrase, Snippet},
    vocabulary::{Label, VOCABULARY},
};
use crate::prelude::*;

/// How many cells of figures may lie between a value and its caption.
const MOST_CELLS_BETWEEN: usize = 6;
/// In ems.
const MOST_GAP_ABOVE: f32 = 2.6;
const MOST_CAPTION_WORDS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Text(String),
    Date(Date),
    Amount(Decimal),
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub value: Value,
    pub source: Source,
    pub spot: Spot,
    /// It is one of the two readings of a date such as 03/04/2026.
    pub has_twin: bool,
}

/// Every visible value of the field's kind, in reading order.
pub fn choices(document: &Document, field: Teachable) -> Vec<Choice> {
    let layout = Layout::of_document(document);
    let choice = |snippet: Snippet, value| Choice {
        value,
        source: snippet.source(),
        spot: spot(&layout, snippet),
        has_twin: false,
    };
    let phrases = layout.phrases.iter();
    match field {
        Teachable::Amount => {
            // A house number is no amount, though a total may be written without cents.
            let is_sum = |it: &Amount| {
                let stands_last = it.snippet.after().tokens().is_empty();
                let is_captioned = it.snippet.start == 0 || it.snippet.before().ends_with(":");
                !it.value.is_zero() && (it.looks_like_money() || stands_last && is_captioned)
            };
            let amounts = amounts::all(&layout).into_iter().filter(is_sum);
            amounts.map(|it| choice(it.snippet, Value::Amount(it.value))).collect()
        }
        Teachable::InvoiceNumber | Teachable::PaymentReference => {
            phrases.flat_map(codes_in).map(|it| choice(it, Value::Text(it.text().into()))).collect()
        }
        Teachable::IssueDate | Teachable::DueDate => {
            let dates = phrases.flat_map(dates_in).flat_map(|written| {
                let readings = readings(&written);
                let has_twin = readings.len() > 1;
                readings.into_iter().map(move |reading| (written.snippet, reading, has_twin))
            });
            let dated = dates.map(|(snippet, (date, is_month_first), has_twin)| {
                let plain = choice(snippet, Value::Date(date));
                Choice { has_twin, spot: Spot { is_month_first, ..plain.spot }, ..plain }
            });
            dated.collect()
        }
    }
}

/// Each date that it could be, and whether that puts the month first.
fn readings(written: &Written) -> Vec<(Date, bool)> {
    let orders =
        written.order().map_or(vec![DateOrder::DayFirst, DateOrder::MonthFirst], |it| vec![it]);
    let read = |order| Some((written.read(Some(order))?, order == DateOrder::MonthFirst));
    let mut readings: Vec<_> = orders.into_iter().filter_map(read).collect();
    readings.dedup_by_key(|(date, _)| *date);
    readings
}

fn spot(layout: &Layout, value: Snippet) -> Spot {
    let row = core::iter::successors(layout.left_of(value.phrase), |cell| layout.left_of(cell));
    let left = row.take(MOST_CELLS_BETWEEN).find_map(|cell| caption(cell.whole()));
    let above = layout.above(value).filter(|it| gap_down(it, value.phrase) < MOST_GAP_ABOVE);
    let above = above.map(Phrase::whole).filter(|it| !it.has_digits()).and_then(caption);
    // What is to its left is the caption of a neighbour, if that has a value of its own.
    let has_neighbour = layout.left_of(value.phrase).is_some_and(|cell| cell.whole().has_digits());
    let mut beside = [left.map(Caption::Left), above.map(Caption::Above)];
    if has_neighbour {
        beside.reverse();
    }
    let rect = value.rect();
    Spot {
        captions: [caption(lead_in(value)).map(Caption::Before)]
            .into_iter()
            .chain(beside)
            .flatten()
            .collect(),
        edges: [rect.left, rect.top, rect.right].map(|edge| edge as i32),
        is_on_first_page: layout.is_on_first_page(value.phrase),
        is_month_first: false,
    }
}

/// Its last words, without those that change from one invoice to the next.
fn caption(words: Snippet) -> Option<String> {
    let phrase = words.phrase;
    let is_steady = |at: &usize| {
        let token = &phrase.tokens[*at];
        token.is_word()
            && !phrase.is_labelled(*at, Label::Currency)
            && VOCABULARY.month(&token.key).is_none()
    };
    let steady: Vec<_> = (words.start..words.end).filter(is_steady).collect();
    let last = steady[steady.len().saturating_sub(MOST_CAPTION_WORDS)..].iter();
    let text = last.map(|at| phrase.snippet(*at..at + 1).text()).collect::<Vec<_>>().join(" ");
    (!text.is_empty()).then_some(text)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Amount(amount) => amount.fmt(f),
        }
    }
}
