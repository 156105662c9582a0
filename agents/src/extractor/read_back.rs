//! Reads the payment values back from the text that is cited for them, so that a real citation
//! cannot carry an invented value. The host calls this on its own copy of the message.

use countersign_domain::{
    account::Account,
    evidence::{Cited, Source},
    invoice::{Invoice, Kind},
    message::{Channel, Message, Span},
};
use rust_decimal::Decimal;

use super::{
    amounts, einvoice, kind, layout::Layout, locale, page, payment_code, vocabulary::Money,
};
use crate::{accounts::is_written_in, prelude::*};

/// Removes each payment value that its source does not bear out, and names its field.
pub fn drop_misquoted(invoice: &mut Invoice, message: &Message) -> Vec<&'static str> {
    let claimed = invoice.clone();
    let mut witness = Witness { message, read: Vec::new(), misquoted: Vec::new() };
    witness.check(
        "kind",
        invoice,
        |it| &mut it.kind,
        |layout, it| is_of_kind(layout, it, &claimed),
    );
    witness.check("total", invoice, |it| &mut it.total, shows_amount);
    witness.check("amount_due", invoice, |it| &mut it.amount_due, shows_amount);
    witness.check("currency", invoice, |it| &mut it.currency, shows_currency);
    witness.check("invoice_number", invoice, |it| &mut it.invoice_number, shows_text);
    witness.check("payment_reference", invoice, |it| &mut it.payment_reference, shows_text);
    witness.check("order_number", invoice, |it| &mut it.order_number, shows_text);
    witness.check("refers_to", invoice, |it| &mut it.refers_to, shows_text);
    witness.check("billed_to", invoice, |it| &mut it.billed_to, is_in_view);
    witness.check("due_date", invoice, |it| &mut it.due_date, is_in_view);
    witness.check("settlement", invoice, |it| &mut it.settlement, is_in_view);
    witness.check("advance", invoice, |it| &mut it.advance, is_in_view);
    witness.check("discount", invoice, |it| &mut it.discount, is_in_view);
    witness.check("instalments", invoice, |it| &mut it.instalments, is_in_view);
    let accounts = invoice.accounts.extract_if(.., |account| !shows_account(message, account));
    witness.misquoted.into_iter().chain(accounts.map(|_| "accounts")).collect()
}

struct Witness<'a> {
    message: &'a Message,
    /// Each origin is read once, however many values cite it.
    read: Vec<(Origin, Content<'a>)>,
    misquoted: Vec<&'static str>,
}

/// By its place among the message's mails or documents.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Mail(usize),
    Pages(usize),
    Xml(usize),
    Code(usize),
}

enum Content<'a> {
    /// What a person sees. Hidden text is not in it, and so bears nothing out.
    Text(Layout<'a>),
    /// Data keeps each field in a place of its own.
    Data(Box<Invoice>),
}

impl<'a> Witness<'a> {
    /// A value comes from its first source. Any others only show a reviewer where it is repeated.
    fn check<T: PartialEq>(
        &mut self,
        name: &'static str,
        invoice: &mut Invoice,
        field: fn(&mut Invoice) -> &mut Option<Cited<T>>,
        shows: impl Fn(&Layout, &Cited<T>) -> bool,
    ) {
        let dropped = field(invoice).take_if(|cited| match self.content(cited.sources.first()) {
            Some(Content::Text(layout)) => !shows(layout, cited),
            Some(Content::Data(data)) => !is_same(field(data).as_ref(), cited),
            None => true,
        });
        self.misquoted.extend(dropped.map(|_| name));
    }

    fn content(&mut self, source: &Source) -> Option<&mut Content<'a>> {
        let origin = self.origin(source)?;
        if !self.read.iter().any(|(known, _)| *known == origin) {
            let Message { mails, documents } = self.message;
            let content = match origin {
                Origin::Mail(at) => Content::Text(Layout::of_mail(&mails[at])),
                Origin::Pages(at) => Content::Text(Layout::of_document(&documents[at])),
                Origin::Xml(at) => Content::Data(einvoice::read(&documents[at])?.into()),
                Origin::Code(at) => {
                    Content::Data(payment_code::read(&documents[at]).next()?.into())
                }
            };
            self.read.push((origin, content));
        }
        self.read.iter_mut().find(|(known, _)| *known == origin).map(|(_, content)| content)
    }

    fn origin(&self, source: &Source) -> Option<Origin> {
        let Source::Excerpt { span: id, .. } = source else { return None };
        let holds = |spans: &[Span]| spans.iter().any(|span| span.id == *id);
        let Some(at) = self.message.documents.iter().position(|it| holds(&it.spans)) else {
            return self.message.mails.iter().position(|it| holds(&it.spans)).map(Origin::Mail);
        };
        Some(match self.message.span(*id)?.channel {
            Channel::Xml => Origin::Xml(at),
            Channel::Qr => Origin::Code(at),
            _ => Origin::Pages(at),
        })
    }
}

fn is_same<T: PartialEq>(read: Option<&Cited<T>>, cited: &Cited<T>) -> bool {
    read.is_some_and(|it| it.value == cited.value && it.sources.first() == cited.sources.first())
}

/// The whole figure with its sign, under the decimal mark that its document uses.
fn shows_amount(layout: &Layout, cited: &Cited<Decimal>) -> bool {
    let amounts = amounts::among(layout, |figure| figure.source() == *cited.sources.first());
    amounts.iter().any(|amount| amount.value == cited.value)
}

/// No rule repairs a number or a reference, so even OCR's must be quoted letter for letter.
fn shows_text(layout: &Layout, cited: &Cited<String>) -> bool {
    let Source::Excerpt { span, bytes } = cited.sources.first() else { return false };
    layout.phrases.iter().filter(|phrase| phrase.span.id == *span).any(|phrase| {
        phrase.tokens.iter().any(|token| token.bytes.start == bytes.start)
            && phrase.tokens.iter().any(|token| token.bytes.end == bytes.end)
            && phrase.span.text.get(bytes.clone()) == Some(&cited.value)
    })
}

/// Terms are worked out from a page's wording and not quoted from it, so they need only cite what a
/// person sees. Payments take them from the ledger's own reading.
fn is_in_view<T>(layout: &Layout, cited: &Cited<T>) -> bool {
    let Source::Excerpt { span, .. } = cited.sources.first() else { return false };
    layout.phrases.iter().any(|phrase| phrase.span.id == *span)
}

/// A sign that several currencies share must be cited with the country, or the supplier's record,
/// that settles it.
fn shows_currency(layout: &Layout, cited: &Cited<String>) -> bool {
    let written = layout.phrases.iter().find_map(|phrase| {
        let mut terms = phrase.terms.iter();
        terms.find(|term| phrase.snippet(term.tokens.clone()).source() == *cited.sources.first())
    });
    let is_by_the_file = cited.sources.iter().any(|source| matches!(source, Source::Record(_)));
    let is_settled = || {
        is_by_the_file
            || layout.phrases.iter().flat_map(locale::signs_of_country).any(|(country, snippet)| {
                country.currency == Some(&cited.value)
                    && cited.sources.iter().any(|source| *source == snippet.source())
            })
    };
    let by_grouping = || {
        let mut figures = amounts::all(layout).into_iter().map(|amount| amount.snippet);
        Some(locale::in_lakhs(figures.find(|it| it.source() == *cited.sources.first())?)?.0)
    };
    match written.and_then(|term| Money::written_as(term.key)).or_else(by_grouping) {
        Some(Money::Code(code)) => *code == cited.value,
        Some(Money::OneOf(codes)) => codes.contains(&&*cited.value) && is_settled(),
        None => is_by_the_file && layout.phrases.iter().flat_map(locale::mentions).next().is_none(),
    }
}

/// The word "invoice" is on credit notes and reminders too, so the kind is decided anew.
fn is_of_kind(layout: &Layout, cited: &Cited<Kind>, claimed: &Invoice) -> bool {
    // A total from a payment code had no part in deciding the page's kind.
    let read = Invoice {
        total: claimed.total.clone().filter(|it| is_in_view(layout, it)),
        ..claimed.clone()
    };
    is_same(kind::settle(layout, kind::titled(layout), &read).as_ref(), cited)
        // Nor is a total that was too close to call among the fields, though it had a part.
        || claimed.total.is_none() && is_same(page::read(layout, None).invoice.kind.as_ref(), cited)
}

/// An account may run over several spans, and may have a letter where its digit should be.
fn shows_account(message: &Message, cited: &Cited<Account>) -> bool {
    let excerpts = cited.sources.iter().filter_map(|source| {
        let Source::Excerpt { span, bytes } = source else { return None };
        message.span(*span)?.text.get(bytes.clone())
    });
    is_written_in(&cited.value, &excerpts.collect::<Vec<_>>().join("\n"))
}
