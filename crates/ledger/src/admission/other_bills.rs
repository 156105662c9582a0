//! What a case says of its supplier's other bills.

use countersign_agents::{
    extractor,
    extractor::{Extracted, Link},
};
use countersign_domain::{
    dossier::Dossier,
    invoice::{Kind, Settlement},
    message::Message,
    signal::verdict::{DUPLICATE_INVOICE, PAID_IN_ADVANCE, REISSUED_INVOICE},
};

use crate::{
    cases::{Mention, Review, Says},
    ledger::Writer,
    refusal::Result,
};

/// By the ledger's own reading.
pub(super) fn read(message: &Message, extracted: &Extracted) -> Vec<(String, Says)> {
    let invoice = &extracted.invoice;
    let paid =
        extractor::acknowledged(message, invoice).into_iter().map(|number| (number, Says::Paid));
    let replaced = extracted.names_bills(Link::Replaced).into_iter().map(|it| (it, Says::Replaced));
    let own =
        invoice.invoice_number.as_ref().zip(invoice.settlement.as_ref()).map(|(number, how)| {
            (
                number.value.clone(),
                if how.value == Settlement::Paid { Says::Paid } else { Says::Collected },
            )
        });
    let is_letter = match invoice.kind() {
        Kind::Invoice => false,
        // One with an amount settles the bill that it cancels.
        Kind::CreditNote => invoice.total.is_none(),
        _ => true,
    };
    let withdrawn = is_letter.then(|| extractor::withdrawn(message, invoice));
    let withdrawn = withdrawn.into_iter().flatten().map(|it| (it.value, Says::Withdrawn));
    let of_invoice = replaced.chain(own).filter(|_| invoice.kind() == Kind::Invoice);
    paid.chain(withdrawn).chain(of_invoice).collect()
}

/// By the agents' comparison with the history, which can only keep money in.
pub(super) fn reported(dossier: &Dossier, extracted: &Extracted) -> Vec<(String, Says)> {
    let again = Says::Again {
        amount: extracted.invoice.payable().map(|amount| amount.value),
        company: extracted.invoice.company.as_ref().map(|company| company.value.clone()),
    };
    let said = [
        (&PAID_IN_ADVANCE, Says::Covers),
        (&REISSUED_INVOICE, Says::Replaced),
        (&DUPLICATE_INVOICE, again),
    ];
    let said = said.into_iter().filter(|_| extracted.invoice.kind() == Kind::Invoice);
    said.filter_map(|(signal, says)| Some((dossier.bill_cited_by(signal)?.number.clone()?, says)))
        .collect()
}

pub(super) async fn record(writer: &mut Writer, review: &Review) -> Result<()> {
    let Some(supplier) = &review.supplier else { return Ok(()) };
    for (number, says) in review.reading.mentions.clone() {
        if !says.is_the_suppliers_to_say() || review.is_from_the_supplier() {
            let (by, at) = (Some(review.case_id().clone()), review.reading.received_at);
            Mention { supplier_id: supplier.id.clone(), number, says, by, at }
                .record(writer)
                .await?;
        }
    }
    Ok(())
}
