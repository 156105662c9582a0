//! Brings together what a document says in its XML, on its page and in its payment code.

use super::{
    einvoice,
    page::{self, Page},
    payment_code,
    sheet::Sheet,
    signals,
};
use crate::{
    claim::Claim,
    evidence::Cited,
    identity::number_key,
    invoice::{Invoice, Kind},
    message::{Document, Message},
    prelude::*,
};

pub(super) struct Reading {
    pub(super) xml: Option<Invoice>,
    pub(super) page: Page,
}

impl Reading {
    pub(super) fn of(document: &Document, our_name: Option<&str>) -> Self {
        let sheet = Sheet::of_document(document);
        let mut page =
            if sheet.phrases.is_empty() { Page::default() } else { page::read(&sheet, our_name) };
        if let Some(code) = payment_code::read(document) {
            page.invoice = completed(page.invoice, code);
        }
        Self { xml: einvoice::read(document), page }
    }

    /// The reading that leads.
    pub(super) fn invoice(&self) -> &Invoice {
        self.xml.as_ref().unwrap_or(&self.page.invoice)
    }

    /// The higher, the better its claim to be what its case is about.
    fn standing(&self) -> impl Ord + use<> {
        let invoice = self.invoice();
        let (has_total, has_number) = (invoice.total.is_some(), invoice.invoice_number.is_some());
        (self.is_bill(), self.xml.is_some(), invoice.kind() != Kind::Other, has_total, has_number)
    }

    /// Whether it is an invoice or a credit note with something to know it by.
    pub(super) fn is_bill(&self) -> bool {
        let invoice = self.invoice();
        matches!(invoice.kind(), Kind::Invoice | Kind::CreditNote)
            && (invoice.total.is_some() || invoice.invoice_number.is_some())
    }
}

/// The fields of a case, and a claim if they cannot be relied on.
pub(super) fn of_case(message: &Message, our_name: Option<&str>) -> (Invoice, Option<Claim>) {
    let mut readings: Vec<_> =
        message.documents.iter().map(|document| Reading::of(document, our_name)).collect();
    readings.sort_by_key(|reading| core::cmp::Reverse(reading.standing()));
    let mut readings = readings.into_iter();
    match readings.next() {
        Some(Reading { xml: Some(xml), page }) => {
            let beside = readings.find(|other| other.xml.is_none() && other.is_bill());
            let page = beside.filter(|_| page.amounts.is_empty()).map_or(page, |other| other.page);
            let claim = totals_at_odds(&xml, &page);
            (with_page(xml, page.invoice), claim)
        }
        Some(reading) if reading.invoice().kind() != Kind::Other => (reading.page.invoice, None),
        other => {
            let attached = other.map(|reading| reading.page).unwrap_or_default();
            let claim = attached.unplaced_sum.map(|sum| {
                let text =
                    "A scan shows sums of money, but we could not make out what it asks for.";
                Claim::new(&signals::ILLEGIBLE, text, sum)
            });
            (in_mail(message, our_name).unwrap_or(attached.invoice), claim)
        }
    }
}

/// What the mail itself asks for or announces. A forwarded mail comes before its covering note.
fn in_mail(message: &Message, our_name: Option<&str>) -> Option<Invoice> {
    message.mails.iter().rev().find_map(|mail| {
        let invoice = page::read(&Sheet::of_mail(mail), our_name).invoice;
        (invoice.kind() != Kind::Other).then_some(invoice)
    })
}

/// The XML's fields, citing the page too where it agrees, so that a reviewer can be shown them.
fn with_page(mut xml: Invoice, page: Invoice) -> Invoice {
    fn confirm<T>(
        field: &mut Option<Cited<T>>,
        shown: &Option<Cited<T>>,
        same: impl Fn(&T, &T) -> bool,
    ) {
        if let (Some(field), Some(shown)) = (field, shown)
            && same(&field.value, &shown.value)
        {
            shown.sources.iter().for_each(|source| field.sources.push(source.clone()));
        }
    }
    confirm(&mut xml.supplier_name, &page.supplier_name, |a, b| a.eq_ignore_ascii_case(b));
    confirm(&mut xml.invoice_number, &page.invoice_number, |a, b| number_key(a) == number_key(b));
    confirm(&mut xml.issue_date, &page.issue_date, PartialEq::eq);
    confirm(&mut xml.total, &page.total, PartialEq::eq);
    completed(xml, page)
}

/// Fills the gaps in one reading from another. Sums are taken together or not at all.
fn completed(first: Invoice, second: Invoice) -> Invoice {
    let sums = if first.total.is_some() { &first } else { &second };
    Invoice {
        net: sums.net.clone(),
        tax: sums.tax.clone(),
        total: sums.total.clone(),
        amount_due: sums.amount_due.clone(),
        kind: first.kind.or(second.kind),
        supplier_name: first.supplier_name.or(second.supplier_name),
        supplier_address: first.supplier_address.or(second.supplier_address),
        tax_id: first.tax_id.or(second.tax_id),
        invoice_number: first.invoice_number.or(second.invoice_number),
        issue_date: first.issue_date.or(second.issue_date),
        due_date: first.due_date.or(second.due_date),
        currency: first.currency.or(second.currency),
        order_number: first.order_number.or(second.order_number),
        payment_reference: first.payment_reference.or(second.payment_reference),
        accounts: first.accounts,
    }
}

/// A person approves what the page shows while a program pays what the XML says. To rule out a
/// misreading, the page's total must be beyond doubt and the XML's nowhere on the page.
fn totals_at_odds(xml: &Invoice, page: &Page) -> Option<Claim> {
    let (stated, shown) = (xml.total.as_ref()?, page.invoice.total.as_ref()?);
    let is_amount_due =
        xml.amount_due.as_ref().is_some_and(|due| due.value.abs() == shown.value.abs());
    if !page.is_total_sure || is_amount_due || page.amounts.contains(&stated.value.abs()) {
        return None;
    }
    let text = format!(
        "The page shows a total of {}, but the invoice's XML says {}.",
        shown.value, stated.value
    );
    Some(Claim::new(&signals::TOTALS_DIFFER, text, shown).citing(stated))
}
