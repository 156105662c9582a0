//! Reads an electronic invoice from its flattened XML, by the table of its format.

mod sums;
mod terms;

use countersign_domain::{
    claim::Claim,
    evidence::{Cited, Source},
    invoice::{Advance, Invoice, Kind},
    message::{Channel, Document, Part},
    signal::extractor::SEVERAL_INVOICES,
    supplier::identifies,
};

use self::sums::Sums;
pub(super) use self::sums::unexplained_amount_due;
use super::kind;
use crate::{
    prelude::*,
    xml_formats::{Query, Values},
};

/// What is written where a field is required and there is nothing to put in it.
const PLACEHOLDERS: [&str; 5] = ["NA", "N/A", "-", "0", "NONE"];

/// `None` unless the document is, or embeds, an electronic invoice.
pub(super) fn read(document: &Document) -> Option<Invoice> {
    let values = values_in(document)?;
    let (fields, kinds) = (&values.format.fields, &values.format.kind);
    let currency = values.text(&fields.currency).map(|code| code.map(|code| code.to_uppercase()));
    let sums = Sums { values: &values, currency: currency.as_ref().map(|it| it.value.as_str()) };
    let (net, tax) = sums.net_and_tax().unzip();
    let filled = |queries| {
        values.text(queries).filter(|it| !PLACEHOLDERS.contains(&&*it.value.to_uppercase()))
    };
    let mut invoice = Invoice {
        supplier_name: values.text(&fields.supplier),
        supplier_address: values.texts(&fields.address, ", ").next(),
        tax_id: tax_id(&values),
        invoice_number: values.text(&fields.number),
        issue_date: values.date(&fields.issue_date),
        net,
        tax,
        total: sums.total(),
        amount_due: sums.due(),
        order_number: filled(&fields.order),
        payment_reference: values.text(&fields.payment_reference),
        billed_to: values.text(&fields.buyer),
        advance: first_of(
            &values,
            [(&kinds.pro_forma, Advance::ProForma), (&kinds.deposit, Advance::Deposit)],
        ),
        currency: currency.clone(),
        ..Invoice::default()
    };
    invoice.kind = Some(kind::with_sign(stated_kind(&values)?, &invoice));
    // An invoice may cite an earlier one for any reason, and a credit for several belongs to none.
    let follows_another = invoice.kind() == Kind::CreditNote || sums.is_prepaid();
    let earlier = [Some(&fields.paid_ahead), Some(&fields.preceding).filter(|_| follows_another)];
    let earlier = earlier.into_iter().flatten().find(|queries| values.first(queries).is_some());
    invoice.refers_to = earlier.filter(|it| values.all(it).count() == 1).and_then(|it| filled(it));
    terms::fill_in(&mut invoice, &values);
    Some(invoice)
}

/// A document for each invoice of a batch. `None` for any other file.
pub(super) fn split(document: &Document, most: usize) -> Option<Vec<Document>> {
    let bodies = values_in(document)?.bodies();
    let piece = |path: &&str| document.only(&Part::Element((*path).into()));
    (2..=most).contains(&bodies.len()).then(|| bodies.iter().map(piece).collect())
}

/// A claim if a batch was not split, since its fields would come from different invoices.
pub(super) fn several(document: &Document) -> Option<Claim> {
    let count = values_in(document)?.bodies().len();
    let text = format!("This file holds {count} invoices.");
    (count > 1).then(|| Claim::new(&SEVERAL_INVOICES, text, Source::Document(document.id)))
}

fn values_in(document: &Document) -> Option<Values<'_>> {
    let spans: Vec<_> = document.spans.iter().filter(|span| span.channel == Channel::Xml).collect();
    Values::of(&spans).next()
}

/// The meaning of the first of these that is there.
fn first_of<T, const N: usize>(values: &Values, signs: [(&Vec<Query>, T); N]) -> Option<Cited<T>> {
    signs.into_iter().find_map(|(queries, meaning)| Some(values.first(queries)?.cite(meaning)))
}

fn stated_kind(values: &Values) -> Option<Cited<Kind>> {
    let format = values.format;
    let coded = [
        (&format.kind.credit_note, Kind::CreditNote),
        (&format.kind.reminder, Kind::Reminder),
        (&format.kind.no_bill, Kind::Other),
    ];
    first_of(values, coded).or_else(|| {
        let witness = values.first(&format.fields.number).or(values.first(&format.sums.total))?;
        let is_credit = witness.root().ends_with("CreditNote");
        Some(witness.cite(if is_credit { Kind::CreditNote } else { Kind::Invoice }))
    })
}

fn tax_id(values: &Values) -> Option<Cited<String>> {
    let ids = values.texts(&values.format.fields.tax_id, "");
    let stated = ids.filter(|id| !PLACEHOLDERS.contains(&&*id.value.to_uppercase()));
    let id = stated.min_by_key(|id| !identifies(&id.value));
    Some(id?.map(|id| id.replace(' ', "")))
}
