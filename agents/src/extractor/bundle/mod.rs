//! Cuts a PDF or a scan into the documents that it holds, by the heads of its pages. Where that is
//! unsure, the file stays whole and is held, since one's number could be read with another's total.

mod head;

use alloc::collections::BTreeMap;

use countersign_domain::{
    claim::Claim,
    evidence::Cited,
    message::{Channel, Document, Part, Place, Span},
    name::name_key,
    signal::extractor::SEVERAL_INVOICES,
};
use countersign_letters::caption::fold;
use rust_decimal::Decimal;

use self::head::{Head, Numbered, is_same};
use super::{differences::has_code, layout::seen, reading::Reading};
use crate::prelude::*;

/// Only the head of each page is read, which keeps a long file cheap.
const HEAD_DEPTH: f32 = 0.6;
const SPANS_IN_HEAD: usize = 100;
const MOST_READ_IN_FULL: usize = 3;
/// A shorter number is on any page by chance.
const SHORTEST_CITED_NUMBER: usize = 4;

/// The pages from one on, up to the next section's first.
struct Section {
    first_page: u32,
    /// `None` for a delivery note, terms or the like.
    bill: Option<Numbered>,
}

/// A claim if some page begins another invoice than the first one's.
pub(super) fn claim(document: &Document) -> Option<Claim> {
    let (mut numbered, mut unnumbered) = (Vec::new(), Vec::new());
    for (page, head) in heads(document) {
        match head {
            Head::Bill(head) => numbered.push(head),
            Head::Unnumbered(text) => unnumbered.push((page, text)),
            _ => {}
        }
    }
    let first = numbered.first()?;
    let other = numbered.iter().find(|head| head.begins_another_than(first));
    let other = other.map(|head| (head.page, head.number.clone())).or_else(|| {
        let strangers =
            unnumbered.iter().filter(|(_, text)| !has_code([&**text], &first.number.value));
        let mut pages = strangers.map(|(page, _)| *page).take(MOST_READ_IN_FULL);
        pages.find_map(|page| Some((page, bill_on(document, page, first)?)))
    });
    let mut both = [(first.page, first.number.clone()), other?];
    both.sort_by_key(|(page, _)| *page);
    let [(page, number), (other_page, other)] = both;
    let text = format!(
        "This file holds more than one invoice: {} on page {page}, and {} on page {other_page}.",
        number.value, other.value
    );
    Some(Claim::new(&SEVERAL_INVOICES, text, &number).citing(&other))
}

/// The number of another bill that this page is by itself, though its head gave none.
fn bill_on(document: &Document, page: u32, known: &Numbered) -> Option<Cited<String>> {
    let piece = document.only(&Part::Pages(page..=page));
    let reading = Reading::of(&piece, None);
    let number = reading.invoice().invoice_number.clone()?;
    let is_another = !is_same(&number.value, &known.number.value)
        && !seen(&piece).iter().any(|span| has_code([&*span.text], &known.number.value));
    (reading.is_bill() && reading.page.shown.is_total_sure && is_another).then_some(number)
}

/// The file's documents, which between them have every page. `None` if it is one, or may be.
pub(super) fn split(document: &Document, most: usize) -> Option<Vec<Document>> {
    // Embedded XML speaks for the whole file.
    if document.spans.iter().any(|span| span.channel == Channel::Xml) {
        return None;
    }
    let mut sections = sections(document)?;
    if !(2..=most).contains(&sections.len()) {
        return None;
    }
    // What follows a bill with no sure total may be the rest of it, under a heading of its own.
    for at in (1..sections.len()).rev() {
        let may_continue = sections[at].bill.is_none() && sections[at - 1].bill.is_some();
        let is_complete =
            || Reading::of(&pages_of(document, &sections, at - 1), None).page.shown.is_total_sure;
        if may_continue && !is_complete() {
            sections.remove(at);
        }
    }
    let pieces: Vec<_> = (0..sections.len()).map(|at| pages_of(document, &sections, at)).collect();
    let bills = sections.iter().zip(&pieces);
    let bills = bills.filter_map(|(section, piece)| Some(Bill::of(piece, section.bill.as_ref()?)));
    let are_sure = stand_alone(&bills.collect::<Option<Vec<_>>>()?);
    (are_sure && pieces.len() > 1).then_some(pieces)
}

fn heads(document: &Document) -> impl Iterator<Item = (u32, Head)> {
    let mut pages = BTreeMap::<u32, Vec<&Span>>::new();
    let spans = if document.pages.len() < 2 { Vec::new() } else { seen(document) };
    for span in spans {
        let Place::Page(on_page) = &span.place else { continue };
        let spans = pages.entry(on_page.page).or_default();
        if on_page.bounds.top < HEAD_DEPTH && spans.len() < SPANS_IN_HEAD {
            spans.push(span);
        }
    }
    pages.into_iter().map(|(page, spans)| (page, Head::of(document, page, spans)))
}

fn sections(document: &Document) -> Option<Vec<Section>> {
    let mut sections: Vec<Section> = Vec::new();
    for (page, head) in heads(document) {
        let latest = sections.iter().rposition(|section| section.bill.is_some());
        let bill = latest.and_then(|at| sections[at].bill.as_ref());
        let is_in_bill = sections.last().is_some_and(|section| section.bill.is_some());
        // Pages with no head of their own, such as a covering letter, go with what follows.
        let first_page = if sections.is_empty() { 1 } else { page };
        match head {
            Head::Bill(head) if bill.is_none_or(|bill| head.begins_another_than(bill)) => {
                sections.push(Section { first_page, bill: Some(head) });
            }
            Head::Bill(_) => sections.truncate(latest? + 1),
            // A reminder's further pages are copies of what came before.
            Head::Reminder if sections.is_empty() => return None,
            Head::Reminder | Head::Enclosure if is_in_bill || sections.is_empty() => {
                sections.push(Section { first_page, bill: None });
            }
            // It may begin an invoice whose number we missed.
            Head::Unnumbered(text) => {
                bill.filter(|bill| is_in_bill && has_code([text.as_str()], &bill.number.value))?;
            }
            Head::Reminder | Head::Enclosure | Head::None => {}
        }
    }
    Some(sections)
}

fn pages_of(document: &Document, sections: &[Section], at: usize) -> Document {
    let next = sections.get(at + 1);
    let last = next.map_or(document.pages.len() as u32, |next| next.first_page - 1);
    document.only(&Part::Pages(sections[at].first_page..=last))
}

/// A section that reads as the bill which its head announces.
struct Bill<'a> {
    number: &'a str,
    total: Decimal,
    issuer: Option<String>,
    is_credit: bool,
    amounts: Vec<Decimal>,
    text: String,
    folded: String,
}

impl<'a> Bill<'a> {
    fn of(piece: &Document, head: &'a Numbered) -> Option<Self> {
        let reading = Reading::of(piece, None);
        let (invoice, number) = (reading.invoice(), head.number.value.as_str());
        if !reading.is_bill() || !is_same(&invoice.invoice_number.as_ref()?.value, number) {
            return None;
        }
        let lines: Vec<&str> = seen(piece).into_iter().map(|span| span.text.as_str()).collect();
        let text = lines.join("\n");
        Some(Self {
            number,
            total: invoice.total.as_ref()?.value.abs(),
            issuer: invoice.supplier_name.as_ref().map(|name| name_key(&name.value)),
            is_credit: head.is_credit,
            amounts: reading.page.shown.amounts.clone(),
            folded: fold(&text),
            text,
        })
    }

    /// Whether the other may be attached only as proof: of a deposit, or of a cost passed on.
    fn may_include(&self, other: &Self) -> bool {
        if is_same(self.number, other.number) {
            return self.total != other.total;
        }
        let cites = other.number.len() >= SHORTEST_CITED_NUMBER
            && self.folded.contains(&fold(other.number))
            && has_code([self.text.as_str()], other.number);
        let is_billed_to_issuer =
            self.issuer.as_ref().is_some_and(|issuer| other.folded.contains(issuer));
        let passes_on = self.issuer != other.issuer
            && (is_billed_to_issuer || self.amounts.contains(&other.total));
        (cites && !self.is_credit) || passes_on
    }
}

/// Whether each is a debt of its own, so that paying them all pays nothing twice.
fn stand_alone(bills: &[Bill]) -> bool {
    let sum: Decimal = bills.iter().map(|bill| bill.total).sum();
    let sums_up_the_rest = |bill: &Bill| bills.len() > 2 && bill.total == sum - bill.total;
    let includes_another = |bill: &Bill| {
        bills.iter().any(|other| !core::ptr::eq(bill, other) && bill.may_include(other))
    };
    !bills.is_empty() && !bills.iter().any(|bill| sums_up_the_rest(bill) || includes_another(bill))
}
