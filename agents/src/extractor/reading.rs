//! Brings together what a document says in its XML, on its page and in its payment code.

use countersign_domain::{
    claim::Claim,
    evidence::Cited,
    invoice::{Invoice, Kind},
    message::{Document, Format, Message},
    number::same_number,
    signal::extractor::ILLEGIBLE,
};

use super::{
    bundle, corroboration, differences, einvoice, group::Group, kind, layout::Layout, page,
    page::Page, paying, payment_code,
};
use crate::prelude::*;

pub(super) struct Reading<'a> {
    pub(super) document: &'a Document,
    pub(super) xml: Option<Invoice>,
    pub(super) page: Page,
    pub(super) codes: Vec<Invoice>,
    /// The page's fields, with the gaps filled from its first payment code.
    printed: Invoice,
}

impl<'a> Reading<'a> {
    pub(super) fn of(document: &'a Document, group: Option<&Group>) -> Self {
        let layout = Layout::of_document(document);
        let mut page =
            if layout.phrases.is_empty() { Page::default() } else { page::read(&layout, group) };
        let codes: Vec<_> = payment_code::read(document).collect();
        let printed = match codes.first() {
            Some(code) => completed(page.invoice.clone(), code.clone()),
            None => page.invoice.clone(),
        };
        page.shown.is_corroborated |= corroboration::by_code(&printed, &codes);
        Self { document, xml: einvoice::read(document), page, codes, printed }
    }

    /// The reading that leads.
    pub(super) fn invoice(&self) -> &Invoice {
        self.xml.as_ref().unwrap_or(&self.printed)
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

/// The page or mail that a case is about, with the case's fields in place of its own. Its doubts are
/// every reason why those cannot be relied on.
pub(super) fn of_case(message: &Message, group: &Group) -> Page {
    let mut readings: Vec<_> =
        message.documents.iter().map(|document| Reading::of(document, Some(group))).collect();
    readings.sort_by_key(|reading| core::cmp::Reverse(reading.standing()));
    let mut claims = differences::among(&readings);
    // An XML file's pages are its enclosures, and a reminder's are copies of what came before.
    let may_bundle =
        |it: &&Reading| it.document.format != Format::Xml && it.invoice().kind() != Kind::Reminder;
    claims.extend(readings.iter().filter(may_bundle).filter_map(|it| bundle::claim(it.document)));
    claims.extend(message.documents.iter().filter_map(einvoice::several));
    // A receipt often comes beside the invoice that it is for.
    let settlement =
        readings.iter().filter(|it| it.is_bill()).find_map(|it| it.invoice().settlement.clone());
    let mut readings = readings.into_iter();
    let mut read = match readings.next() {
        Some(Reading { xml: Some(xml), page, printed, .. }) => {
            let beside = readings.find(|other| other.xml.is_none() && other.is_bill());
            let beside = beside.filter(|_| page.shown.amounts.is_empty());
            let (mut page, printed) = beside.map_or((page, printed), |it| (it.page, it.printed));
            page.shown.is_corroborated |= xml.total.is_some();
            Page { invoice: with_page(xml, printed), doubts: Vec::new(), ..page }
        }
        Some(Reading { page, printed, .. })
            if printed.kind() != Kind::Other
                && (page.shown.is_titled || !announces_statement(message)) =>
        {
            Page { invoice: printed, ..page }
        }
        other => {
            let attached =
                other.map(|it| Page { invoice: it.printed, ..it.page }).unwrap_or_default();
            claims.extend(attached.unplaced_sum.clone().map(|sum| {
                let text =
                    "A scan shows sums of money, but we could not make out what it asks for.";
                Claim::new(&ILLEGIBLE, text, sum)
            }));
            let mut read = in_mail(message, group, attached);
            read.doubts.extend(claims);
            return read;
        }
    };
    read.invoice.settlement = read.invoice.settlement.or(settlement);
    read.shown.is_corroborated |= corroboration::by_mail(&read.invoice, &message.mails);
    claims.extend(
        message.mails.iter().rev().filter_map(|mail| paying::from_cover(&mut read.invoice, mail)),
    );
    read.doubts.extend(claims);
    read
}

/// A table with a total and no title is what the subject says that it is.
fn announces_statement(message: &Message) -> bool {
    let mut titles = message.mails.iter().filter_map(|mail| kind::titled(&Layout::of_mail(mail)));
    titles.any(|title| title.value == Kind::Statement)
}

/// What the mail itself asks for or announces. A forwarded mail comes before its covering note.
fn in_mail(message: &Message, group: &Group, attached: Page) -> Page {
    // A note that repeats the total of the quotation that it encloses asks for nothing.
    let repeats_attached = |mail: &Page| {
        let total = |page: &Page| page.invoice.total.as_ref().map(|total| total.value);
        attached.invoice.kind.is_some()
            && !mail.shown.is_titled
            && total(mail).is_some()
            && total(mail) == total(&attached)
    };
    let mut mails =
        message.mails.iter().rev().map(|mail| page::read(&Layout::of_mail(mail), Some(group)));
    let Some(mut mail) =
        mails.find(|mail| mail.invoice.kind() != Kind::Other && !repeats_attached(mail))
    else {
        return attached;
    };
    mail.other_bills.extend(attached.other_bills);
    mail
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
    confirm(&mut xml.invoice_number, &page.invoice_number, |a, b| same_number(a, b));
    confirm(&mut xml.issue_date, &page.issue_date, PartialEq::eq);
    confirm(&mut xml.total, &page.total, PartialEq::eq);
    completed(xml, page)
}

/// Fills the gaps in one reading from another. Sums are taken together or not at all.
fn completed(first: Invoice, second: Invoice) -> Invoice {
    let sums = if first.total.is_some() { &first } else { &second };
    let telling = first.telling_tax_id().or(second.telling_tax_id()).cloned();
    Invoice {
        net: sums.net.clone(),
        tax: sums.tax.clone(),
        total: sums.total.clone(),
        amount_due: sums.amount_due.clone(),
        kind: first.kind.or(second.kind),
        supplier_name: first.supplier_name.or(second.supplier_name),
        supplier_address: first.supplier_address.or(second.supplier_address),
        tax_id: telling.or(first.tax_id).or(second.tax_id),
        invoice_number: first.invoice_number.or(second.invoice_number),
        issue_date: first.issue_date.or(second.issue_date),
        due_date: first.due_date.or(second.due_date),
        currency: first.currency.or(second.currency),
        order_number: first.order_number.or(second.order_number),
        payment_reference: first.payment_reference.or(second.payment_reference),
        billed_to: first.billed_to.or(second.billed_to),
        company: first.company.or(second.company),
        settlement: first.settlement.or(second.settlement),
        advance: first.advance.or(second.advance),
        refers_to: first.refers_to.or(second.refers_to),
        discount: first.discount.or(second.discount),
        instalments: first.instalments.or(second.instalments),
        accounts: first.accounts,
    }
}
