//! Fraud that needs no invoice. Each kind is named, since none calls for setting a supplier up.

use countersign_domain::{
    case::Case,
    claim::Claim,
    invoice::Invoice,
    signal::{Signal, wording::*},
    supplier::{Contacts, Supplier},
};

use super::{clues, impostor, request::is_paid};
use crate::{
    mentions::{Party, Role},
    prelude::*,
    wording::{self, Errand, Sentence, Wording, suspicion},
};

/// Who wrote the mail, as far as its addresses tell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Writer {
    Colleague,
    /// It claims to be a supplier, from an address that is not on file.
    Unfamiliar,
    Stranger,
}

/// What the message is after and whom it poses as, unless it comes from a supplier's own address.
pub(super) fn claims(case: &Case, invoice: &Invoice, supplier: Option<&Supplier>) -> Vec<Claim> {
    let outsiders: Vec<Party> = clues::outsiders(case).collect();
    let writer = match supplier {
        _ if case.message.mails.is_empty() && supplier.is_some() => return Vec::new(),
        _ if outsiders.is_empty() && !case.message.mails.is_empty() => Writer::Colleague,
        Some(supplier) if wrote(supplier, &outsiders) => return Vec::new(),
        Some(_) => Writer::Unfamiliar,
        None => Writer::Stranger,
    };
    let wording = Wording::of(case, invoice);
    // A sum in a mail reads as an invoice, whoever asks for it and however.
    let has_bill = wording::bill(case, invoice).is_some()
        && (!case.message.documents.is_empty() || invoice.invoice_number.is_some());
    let may_be_newcomer = !invoice.accounts.is_empty() && wording.speaks_of_a_bill();
    let is_suspect = |errand| match (errand, writer) {
        (Errand::Payroll | Errand::GiftCards, Writer::Colleague) => !has_bill,
        (Errand::Payroll | Errand::GiftCards, _) => true,
        (Errand::Call, _) => writer != Writer::Colleague || supplier.is_none(),
        _ if has_bill || is_paid(invoice) => false,
        (Errand::Transfer, Writer::Colleague) => wording.secrecy().is_some(),
        (Errand::OpenInvoices, _) => writer != Writer::Colleague,
        (Errand::Transfer | Errand::Link, _) => writer == Writer::Stranger && !may_be_newcomer,
    };
    let mut errands = ERRANDS.iter().filter(|(errand, ..)| is_suspect(*errand));
    let is_idle_stranger = writer == Writer::Stranger && invoice.accounts.is_empty();
    let suspicion = is_idle_stranger
        .then(|| wording.suspicion(suspicion::Writer::Stranger, |_| true))
        .flatten();
    let is_meant =
        |sentence: &Sentence| !suspicion.as_ref().is_some_and(|it| it.excuses(*sentence));
    let found = errands.find_map(|it| Some((it, wording.errand(it.0).filter(is_meant)?)));

    let manner = impostor::Manner {
        wording: &wording,
        errand: found.map(|((errand, ..), sentence)| (*errand, sentence)),
        has_bill,
        names_supplier: supplier.is_some(),
    };
    let impostor = outsiders.iter().find_map(|party| impostor::claim(case, party, &manner));
    let errand = found.map(|((_, signal, lead), sentence)| {
        Claim::new(signal, format!("{lead}: “{}”.", sentence.quote()), sentence.cite())
    });
    let hint =
        suspicion.filter(|it| it.is_suspect() && !has_bill && impostor.is_none()).map(|it| {
            let text = format!("This reads like a fraud by a stranger: “{}”.", it.sentence.quote());
            Claim::new(&SUSPECT_REQUEST, text, it.sentence.cite())
        });
    impostor.into_iter().chain(errand.or(hint)).collect()
}

/// The more particular first: a request for gift cards names a sum too.
static ERRANDS: [(Errand, &Signal, &str); 6] = [
    (Errand::Payroll, &PAYROLL_CHANGE_REQUEST, "We are asked to pay a salary somewhere else"),
    (Errand::GiftCards, &GIFT_CARD_REQUEST, "We are asked for gift cards"),
    (Errand::Call, &CALL_ABOUT_A_CHARGE, "We are told to ring a number about a charge"),
    (
        Errand::OpenInvoices,
        &OPEN_INVOICES_REQUEST,
        "A sender that is not on file asks which invoices we owe",
    ),
    (Errand::Transfer, &PAYMENT_WITHOUT_INVOICE, "We are asked for money, with no invoice"),
    (
        Errand::Link,
        &LINK_FROM_A_STRANGER,
        "A sender that is not on file asks us to follow a link, to see a bill or to log in",
    ),
];

/// A supplier with no address on file gets the benefit of the doubt, except at free mail.
fn wrote(supplier: &Supplier, outsiders: &[Party]) -> bool {
    let contacts = Contacts::of(supplier);
    let is_own = |party: &Party| {
        contacts.includes(&party.address)
            || (contacts.is_empty() && !party.address.host.is_free_mail())
    };
    let is_carried = |party: &Party| party.role == Role::From && party.address.host.is_carrier();
    outsiders.iter().any(is_own) && outsiders.iter().all(|it| is_own(it) || is_carried(it))
}
