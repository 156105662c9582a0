//! Reads the payment values back from the text that the extractor cites for them, so that a real
//! citation cannot carry an invented value.

use countersign_agents::extractor;
use countersign_domain::{dossier::Flaw, invoice::Invoice, message::Message};

/// Removes each value that its source does not bear out, and returns why.
pub(super) fn drop_misquoted(invoice: &mut Invoice, message: &Message) -> Vec<Flaw> {
    let fields = extractor::drop_misquoted(invoice, message);
    fields.into_iter().map(|field| Flaw::Misquoted(field.to_owned())).collect()
}
