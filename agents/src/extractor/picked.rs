//! Reads a field from the span that a model pointed at. The model chooses the place, and the same
//! rules as ever read the value.

use countersign_domain::{
    evidence::Source,
    invoice::Invoice,
    message::{Message, SpanId},
    tools::model::Wanted,
};

use super::{amounts, calendar::dates_in, codes, layout::Layout, phrase::Snippet};

/// Leaves the field empty if the span holds no such value.
pub fn read_picked(message: &Message, field: Wanted, picked: SpanId, into: &mut Invoice) {
    let Some(document) = message.document_of(picked) else { return };
    let layout = Layout::of_document(document);
    let is_picked = |snippet: Snippet| matches!(snippet.source(), Source::Excerpt { span, .. } if span == picked);
    let mut phrases = layout.phrases.iter().filter(|phrase| is_picked(phrase.whole()));
    match field {
        Wanted::SupplierName => {
            into.supplier_name = phrases.next().map(|phrase| phrase.whole().cite_text());
        }
        Wanted::InvoiceNumber => {
            into.invoice_number = phrases.flat_map(codes::codes_in).next().map(Snippet::cite_text);
        }
        Wanted::IssueDate => {
            let mut dates = phrases.flat_map(dates_in);
            into.issue_date =
                dates.find_map(|written| Some(written.snippet.cite(written.read(None)?)));
        }
        Wanted::Total => {
            let mut amounts = amounts::all(&layout).into_iter();
            let total =
                amounts.rfind(|amount| is_picked(amount.snippet) && amount.looks_like_money());
            into.total = total.map(|amount| amount.snippet.cite(amount.value));
        }
    }
}
