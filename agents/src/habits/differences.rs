//! Each way in which an invoice departs from its supplier's habits.

use countersign_domain::{
    case::Case,
    evidence::{Cited, Source, Sources},
    habits::{Habits, Specimen},
    invoice::Invoice,
    message::Span,
};

use super::{listed, series, specimen};
use crate::{extractor::bill_document, mentions, prelude::*};

/// What would have had to change at an honest supplier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Software,
    Mail,
    Numbering,
    Amount,
    Timing,
}

pub(super) struct Difference {
    pub(super) cause: Cause,
    /// Completes "in its".
    pub(super) matter: &'static str,
    pub(super) text: String,
    pub(super) sources: Sources,
}

pub(super) fn between(
    specimen: &Specimen,
    habits: &Habits,
    case: &Case,
    invoice: &Invoice,
) -> Vec<Difference> {
    let document = bill_document(&case.message, invoice).map(|it| Source::Document(it.id).into());
    let parties = mentions::parties(case);
    let from = parties.iter().find(|party| Some(party.address.bare()) == specimen.sender);
    let headers = specimen::senders_mail(case).into_iter().flat_map(specimen::signature_headers);
    let (bill, past) = (&specimen.bill, &habits.bills[..]);
    let found = [
        (Cause::Software, "program", make(specimen, habits), document.clone()),
        (Cause::Software, "layout", layout(specimen, habits), document),
        (Cause::Mail, "sender", sender(specimen, habits), from.map(|it| it.source.clone().into())),
        (
            Cause::Mail,
            "mail server",
            signing(specimen, habits),
            Sources::gather(headers.map(Span::cite)),
        ),
        (Cause::Numbering, "number", numbering(specimen, habits), cite(&invoice.invoice_number)),
        (
            Cause::Amount,
            "amount or currency",
            series::beyond_the_usual(bill, past),
            cite(&invoice.total),
        ),
        (Cause::Timing, "timing", series::too_soon(bill, past), cite(&invoice.issue_date)),
    ];
    let difference = |(cause, matter, text, sources): (_, _, Option<_>, Option<_>)| {
        Some(Difference {
            cause,
            matter,
            text: text?,
            sources: sources.unwrap_or(Source::Message.into()),
        })
    };
    found.into_iter().filter_map(difference).collect()
}

fn cite<T>(field: &Option<Cited<T>>) -> Option<Sources> {
    field.as_ref().map(Sources::from)
}

fn unusual<'a, T: PartialEq>(value: &'a Option<T>, usual: &[T]) -> Option<&'a T> {
    value.as_ref().filter(|value| !usual.is_empty() && !usual.contains(value))
}

fn make(specimen: &Specimen, habits: &Habits) -> Option<String> {
    let (make, usual) = (unusual(&specimen.make, &habits.makes)?, listed(&habits.makes, "or"));
    Some(format!("This invoice is {make}, while each of the supplier's earlier ones was {usual}."))
}

fn layout(
    Specimen { landmarks, .. }: &Specimen,
    Habits { layouts, .. }: &Habits,
) -> Option<String> {
    let is_new = landmarks.are_telling()
        && !layouts.is_empty()
        && !layouts.iter().any(|it| it.fit(landmarks));
    is_new.then(|| "This invoice is not laid out as the supplier's earlier ones were.".into())
}

fn sender(specimen: &Specimen, habits: &Habits) -> Option<String> {
    let (sender, usual) =
        (unusual(&specimen.sender, &habits.senders)?, listed(&habits.senders, "or"));
    Some(format!("It is from {sender}, while the supplier's invoices have come from {usual}."))
}

fn signing(specimen: &Specimen, habits: &Habits) -> Option<String> {
    let (signing, usual) =
        (unusual(&specimen.signing, &habits.signings)?, listed(&habits.signings, "or"));
    Some(format!("This mail is {signing}, while the supplier's mail has been {usual}."))
}

fn numbering(Specimen { bill, .. }: &Specimen, habits: &Habits) -> Option<String> {
    if unusual(&bill.numbering(), &habits.numberings).is_none() {
        return series::out_of_order(bill, &habits.bills);
    }
    let (number, latest) =
        (bill.number.as_ref()?, habits.bills.iter().find_map(|it| it.number.as_ref())?);
    Some(format!(
        "Its number, {number}, is not of the form that the supplier uses, as in {latest}."
    ))
}
