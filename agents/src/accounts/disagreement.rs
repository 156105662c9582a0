//! Two readings of one invoice that name different accounts.

use countersign_domain::{
    account::Account,
    claim::Claim,
    message::{Channel, Place, Span},
    signal::accounts::ACCOUNTS_DISAGREE,
};

use super::{
    judge::Shown,
    misreading::{could_be_garbled, is_read_from_pixels},
};
use crate::prelude::*;

/// One way of reading an invoice.
struct Reading {
    name: &'static str,
    channels: &'static [Channel],
}

const PAGE: Reading =
    Reading { name: "the page", channels: &[Channel::Page, Channel::Annotation, Channel::Ocr] };
const PICTURE: Reading = Reading { name: "the picture of the page", channels: &[Channel::Ocr] };
const TEXT: Reading = Reading { name: "the page's text", channels: &[Channel::Page] };
const TEXT_LAYER: Reading =
    Reading { name: "the scan's text layer", channels: &[Channel::TextLayer] };
const XML: Reading = Reading { name: "the XML", channels: &[Channel::Xml] };
const QR: Reading = Reading { name: "the QR code", channels: &[Channel::Qr] };

impl Reading {
    fn spans<'a>(&self, shown: &Shown<'a>) -> impl Iterator<Item = &'a Span> {
        let is_read = |span: &&Span| span.hidden.is_none() && self.channels.contains(&span.channel);
        shown.spans.iter().copied().filter(is_read)
    }

    fn accounts<'s, 'a>(&self, all: &'s [Shown<'a>]) -> Vec<&'s Shown<'a>> {
        all.iter().filter(|shown| self.spans(shown).next().is_some()).collect()
    }

    /// The accounts in this reading that the other lacks.
    fn beyond<'s, 'a>(&self, other: &Self, all: &'s [Shown<'a>]) -> Vec<&'s Shown<'a>> {
        let (mut these, others) = (self.accounts(all), other.accounts(all));
        these.retain(|this| !others.iter().any(|other| agree(this, other)));
        these
    }
}

pub(super) fn among(all: &[Shown]) -> impl Iterator<Item = Claim> {
    // With no account on the page, the two that programs read can still contradict each other.
    let for_qr = if PAGE.accounts(all).is_empty() { &XML } else { &PAGE };
    let claims = [
        coded_differently(&XML, &PAGE, all),
        coded_differently(&QR, for_qr, all),
        drawn_differently(&TEXT_LAYER, all, |_, _| true),
        // A picture may add an account to the text, as a letterhead does, but not in its place.
        drawn_differently(&TEXT, all, |text, seen| {
            TEXT.spans(text).zip(PICTURE.spans(seen)).any(|(a, b)| overlap(a, b))
        }),
    ];
    claims.into_iter().flatten()
}

/// A code may name one of the page's accounts. It may not name one that the page does not.
fn coded_differently(code: &Reading, page: &Reading, all: &[Shown]) -> Option<Claim> {
    let only_printed = page.beyond(code, all);
    // An extra account that contradicts nothing printed is suspect only beside a verified one.
    let verified = page.accounts(all).into_iter().filter(|shown| shown.verified.is_some());
    let printed: Vec<_> = only_printed.into_iter().chain(verified).collect();
    contradiction((code, &code.beyond(page, all)), (page, &printed), |_, _| true)
}

/// OCR can miss an account, so each reading must have one that the other lacks.
fn drawn_differently(
    text: &Reading,
    all: &[Shown],
    compete: impl Fn(&Shown, &Shown) -> bool,
) -> Option<Claim> {
    let (written, seen) = (text.beyond(&PICTURE, all), PICTURE.beyond(text, all));
    contradiction((text, &written), (&PICTURE, &seen), compete)
}

fn contradiction(
    (this, these): (&Reading, &[&Shown]),
    (other, others): (&Reading, &[&Shown]),
    compete: impl Fn(&Shown, &Shown) -> bool,
) -> Option<Claim> {
    let mut pairs = these.iter().flat_map(|a| others.iter().map(move |b| (a, b)));
    let (a, b) =
        pairs.find(|(a, b)| (a.verified.is_none() || b.verified.is_none()) && compete(a, b))?;
    let (seen, named) = (&b.account.value, &a.account.value);
    let text = format!("The account is {seen} in {}, but {named} in {}.", other.name, this.name);
    Some(Claim::new(&ACCOUNTS_DISAGREE, text, b.account).citing(a.account))
}

fn agree(a: &Shown, b: &Shown) -> bool {
    let is_scanned =
        |shown: &Shown| shown.spans.iter().all(|span| is_read_from_pixels(span.channel));
    let (this, that) = (&a.account.value, &b.account.value);
    this == that
        || is_domestic_form(this, that)
        || is_domestic_form(that, this)
        || ((is_scanned(a) || is_scanned(b)) && could_be_garbled(this, that))
}

/// The same number under another of its bank's codes. It needs verifying, but is no tampering.
fn is_domestic_form(account: &Account, of: &Account) -> bool {
    matches!(account, Account::Numbered { number, .. } if of.contains_number(number))
}

fn overlap(a: &Span, b: &Span) -> bool {
    matches!((&a.place, &b.place), (Place::Page(a), Place::Page(b)) if a.page == b.page && a.bounds.overlaps(b.bounds))
}
