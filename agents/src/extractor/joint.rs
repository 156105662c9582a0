//! Parts a caption such as `Invoice / customer no.`, and the value under it.

use super::{
    codes::trim,
    phrase::Snippet,
    vocabulary::{Label, Labels},
};
use crate::prelude::*;

const OWN: Labels = Labels::of(&[Label::Invoice, Label::InvoiceNumber]);
const OTHERS: Labels = Labels::of(&[Label::OtherNumber, Label::Order, Label::Buyer]);

/// The invoice's part of a code whose caption also names another number. A code with no parts
/// belongs to the caption's first.
pub(super) fn invoice_number<'s>(code: Snippet<'s>, caption: Snippet) -> Option<Snippet<'s>> {
    let captions = parts(caption);
    let own = captions.iter().position(|part| part.labels().meets(OWN))?;
    let is_joint =
        captions.iter().any(|part| !part.labels().meets(OWN) && part.labels().meets(OTHERS));
    let is_of_dates =
        caption.labels().meets(Labels::of(&[Label::Date, Label::IssueDate, Label::OtherDate]));
    let values = parts(code);
    let is_paired = values.len() == captions.len()
        || (own == 0 && code.before().is_wordless() && values.len() == 1);
    values
        .get(own)
        .copied()
        .filter(|value| is_joint && is_paired && !is_of_dates && value.has_digits())
}

/// A number may have slashes of its own, so those with a space before them part it if there are any.
fn parts(whole: Snippet<'_>) -> Vec<Snippet<'_>> {
    let tokens = &whole.phrase.tokens;
    let slashes = (whole.start..whole.end).filter(|at| tokens[*at].is_any("/"));
    let is_spaced = slashes.clone().any(|at| tokens[at].spaced);
    let ends = slashes.filter(|at| tokens[*at].spaced || !is_spaced).chain([whole.end]);
    let mut start = whole.start;
    ends.map(|end| trim(whole.phrase.snippet(core::mem::replace(&mut start, end + 1)..end)))
        .collect()
}
