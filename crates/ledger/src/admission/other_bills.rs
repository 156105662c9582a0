//! What a case says of its supplier's other bills.

use countersign_agents::{
    extractor,
    extractor::{Extracted, Link},
};
use countersign_domain::{
    dossier::Dossier,
    invoice::{Kind, Settlement},
    message::Message,
    signal::{
        ledger::{BOOKED_BILL_CANCELLED, PAID_BILL_CANCELLED},
        verdict::{DUPLICATE_INVOICE, PAID_IN_ADVANCE, REISSUED_INVOICE},
    },
};

use crate::{
    cases::{Cancellation, Hold, Mention, Review, Says, in_full},
    ledger::{Affected, Writer},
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
    let credited = invoice.refers_to.iter().filter(|_| invoice.kind() == Kind::CreditNote);
    let credited = credited.map(|it| (it.value.clone(), Says::Credited));
    paid.chain(withdrawn).chain(of_invoice).chain(credited).collect()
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
    let (case_id, at) = (review.case_id(), review.reading.received_at);
    for (mut number, says) in review.reading.mentions.clone() {
        if says.is_the_suppliers_to_say() && !review.is_from_the_supplier() {
            continue;
        }
        if says.takes_it_back() {
            number = in_full(writer, supplier, &number).await?;
            Mention::affect_speakers(writer, supplier, &number).await?;
        }
        let (supplier_id, by) = (supplier.id.clone(), Some(case_id.clone()));
        Mention { supplier_id, number, says, by, at }.record(writer).await?;
    }
    let is_cancellation = |hold: &Hold| {
        [PAID_BILL_CANCELLED.name, BOOKED_BILL_CANCELLED.name].contains(&&*hold.signal)
    };
    if review.is_from_the_supplier() && review.assessment.holds.iter().any(is_cancellation) {
        let (supplier_id, letter) = (supplier.id.clone(), case_id.clone());
        writer.add(&Cancellation { supplier_id, letter, at }).await?;
        writer.affects(Affected::Undecided(Some(supplier.id.clone())));
    }
    Ok(())
}
