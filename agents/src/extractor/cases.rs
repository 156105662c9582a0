//! Sorts the documents of one message into cases.

use countersign_domain::{
    message::{DocumentId, Message},
    number::same_number,
};
use rust_decimal::Decimal;

use super::reading::Reading;
use crate::prelude::*;

/// Sorts a message's documents into cases, one for each invoice. There is always at least one,
/// and every document is in one: terms, logos and letters go with the first invoice.
pub fn sort_into_cases(message: &Message) -> Vec<Vec<DocumentId>> {
    if message.documents.len() < 2 {
        return vec![message.documents.iter().map(|document| document.id).collect()];
    }
    let mut cases: Vec<(Bill, Vec<DocumentId>)> = Vec::new();
    let mut riders = Vec::new();
    for document in &message.documents {
        let Some(bill) = Bill::of(&Reading::of(document, None)) else {
            riders.push(document.id);
            continue;
        };
        match cases.iter_mut().find(|(known, _)| known.is_same(&bill)) {
            Some((_, documents)) => documents.push(document.id),
            None => cases.push((bill, vec![document.id])),
        }
    }
    pair_xml_with_pages(&mut cases);
    let mut cases: Vec<_> = cases.into_iter().map(|(_, documents)| documents).collect();
    match cases.first_mut() {
        Some(first) => first.append(&mut riders),
        None => cases.push(riders),
    }
    cases
}

/// An XML file and a page with one total, each left by itself, are one invoice under two numbers.
/// Apart, neither would be compared with the other and both could be paid.
fn pair_xml_with_pages(cases: &mut Vec<(Bill, Vec<DocumentId>)>) {
    let mut at = 0;
    while let Some((bill, documents)) = cases.get(at) {
        let is_its_page = |(page, documents): &(Bill, Vec<DocumentId>)| {
            documents.len() == 1 && !page.is_xml && page.total.is_some() && page.total == bill.total
        };
        let is_alone = documents.len() == 1 && bill.is_bare_xml;
        match cases.iter().position(is_its_page).filter(|_| is_alone) {
            Some(page) => {
                let (_, xml) = cases.remove(at);
                cases[page - usize::from(page > at)].1.extend(xml);
            }
            None => at += 1,
        }
    }
}

/// What tells one invoice from another.
struct Bill {
    number: Option<String>,
    total: Option<Decimal>,
    is_xml: bool,
    /// It has no page of its own.
    is_bare_xml: bool,
}

impl Bill {
    fn of(reading: &Reading) -> Option<Self> {
        let invoice = reading.invoice();
        reading.is_bill().then(|| Self {
            number: invoice.invoice_number.as_ref().map(|number| number.value.clone()),
            total: invoice.total.as_ref().map(|total| total.value.abs()),
            is_xml: reading.xml.is_some(),
            is_bare_xml: reading.xml.is_some() && reading.document.pages.is_empty(),
        })
    }

    /// Two pages with one number and two totals stay apart, to be seen as duplicates. A page and
    /// an XML stay together, so that their totals are compared.
    fn is_same(&self, other: &Self) -> bool {
        let totals_agree = self.total.zip(other.total).map(|(this, that)| this == that);
        match self.number.as_ref().zip(other.number.as_ref()) {
            Some((this, that)) => {
                same_number(this, that)
                    && (self.is_xml != other.is_xml || totals_agree != Some(false))
            }
            // A payment slip has the invoice's total and no number of its own.
            None => totals_agree == Some(true) && (self.number.is_some() || other.number.is_some()),
        }
    }
}
