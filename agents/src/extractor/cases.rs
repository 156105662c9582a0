//! Sorts the documents of one message into cases.

use alloc::borrow::Cow;

use countersign_domain::{
    message::{Document, Format, Message, Portion},
    number::same_number,
};
use rust_decimal::Decimal;

use super::{bundle, einvoice, reading::Reading};
use crate::prelude::*;

/// A file with more is held whole.
const MOST_PIECES: usize = 200;
/// Each case has its own copy of the mail and of an XML file's shared parts, up to so many bytes.
const ROOM_FOR_COPIES: usize = 100 << 20;
const BYTES_IN_A_SPAN: usize = 200;

/// Sorts a message's documents into cases, one for each invoice. There is always at least one,
/// and every page is in one: a delivery note or terms go with the invoice before them in their
/// file, and any other letter or logo with the first invoice.
pub fn sort_into_cases(message: &Message) -> Vec<Vec<Portion>> {
    let pieces: Vec<_> = message.documents.iter().flat_map(|file| pieces(file, message)).collect();
    if pieces.len() < 2 {
        return vec![pieces.iter().map(|piece| piece.portion()).collect()];
    }
    let mut cases: Vec<(Bill, Vec<Portion>)> = Vec::new();
    let (mut riders, mut latest) = (Vec::new(), None);
    for piece in &pieces {
        if let Some(bill) = Bill::of(&Reading::of(piece, None)) {
            let known = cases.iter().position(|(known, _)| known.is_same(&bill));
            latest = Some((piece.id, known.unwrap_or(cases.len())));
            cases.extend(known.is_none().then_some((bill, Vec::new())));
        }
        match latest {
            Some((file, case)) if file == piece.id => cases[case].1.push(piece.portion()),
            _ => riders.push(piece.portion()),
        }
    }
    pair_xml_with_pages(&mut cases);
    let mut cases: Vec<_> = cases.into_iter().map(|(_, portions)| portions).collect();
    match cases.first_mut() {
        Some(first) => first.append(&mut riders),
        None => cases.push(riders),
    }
    cases
}

fn pieces<'a>(file: &'a Document, message: &Message) -> Vec<Cow<'a, Document>> {
    let in_mails = message.mails.iter().flat_map(|mail| &mail.spans);
    let shared = in_mails.chain(file.spans.iter().filter(|_| file.format == Format::Xml));
    let bytes: usize = shared.map(|span| span.text.len() + BYTES_IN_A_SPAN).sum();
    let most = MOST_PIECES.min(ROOM_FOR_COPIES / message.documents.len() / bytes.max(1));
    match einvoice::split(file, most).or_else(|| bundle::split(file, most)) {
        Some(pieces) => pieces.into_iter().map(Cow::Owned).collect(),
        None => vec![Cow::Borrowed(file)],
    }
}

/// An XML file and a page with one total, each left by itself, are one invoice under two numbers.
/// Apart, neither would be compared with the other and both could be paid.
fn pair_xml_with_pages(cases: &mut Vec<(Bill, Vec<Portion>)>) {
    let mut at = 0;
    while let Some((bill, documents)) = cases.get(at) {
        let is_its_page = |(page, documents): &(Bill, Vec<Portion>)| {
            let is_alone = documents.iter().all(|it| it.document() == documents[0].document());
            is_alone && !page.is_xml && page.total.is_some() && page.total == bill.total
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
        // A timesheet or a list of items has a total too.
        let is_data = matches!(reading.document.format, Format::Text | Format::Office)
            && !reading.page.shown.is_titled;
        (reading.is_bill() && !is_data).then(|| Self {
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
