//! Reads the fields of a document or a mail from the text that a person sees.

use countersign_domain::{
    claim::Claim,
    evidence::{Cited, Source},
    invoice::{Invoice, Kind},
    message::{Channel, Document},
};
use rust_decimal::Decimal;

use super::{
    addressee,
    amounts::{self, Amount},
    codes, data_table, dates,
    group::{Buyers, Group},
    invoice_number, kind,
    layout::Layout,
    locale,
    other_bills::{self, OtherBill},
    parties::Blocks,
    paying,
    phrase::Snippet,
    references, rows,
    scoring::Contest,
    supplier, tax_id, totals,
    vocabulary::{Label, Labels, Money},
};
use crate::prelude::*;

const CREDIT: Labels = Labels::of(&[Label::CreditNote, Label::CreditNumber]);

#[derive(Clone, Default)]
pub(super) struct Page {
    pub(super) invoice: Invoice,
    pub(super) shown: Shown,
    /// Money on a scan that gave neither a title nor a total: most likely an invoice, badly read.
    pub(super) unplaced_sum: Option<Source>,
    pub(super) other_bills: Vec<OtherBill>,
    /// Why we cannot tell what is to be paid.
    pub(super) doubts: Vec<Claim>,
    /// What else each scored field could have been.
    pub(super) contests: Vec<Contest>,
}

/// What else a page shows, by which a misreading is told from a real difference with its XML.
#[derive(Clone, Default)]
pub(super) struct Shown {
    /// Whether the total's caption and the arithmetic leave no doubt about it.
    pub(super) is_total_sure: bool,
    pub(super) is_due_sure: bool,
    /// Whether its other figures, its data or its mail bear out what is to be paid.
    pub(super) is_corroborated: bool,
    pub(super) is_number_sure: bool,
    /// Every amount, without its sign.
    pub(super) amounts: Vec<Decimal>,
    /// Those that are captioned as a total or as due.
    pub(super) asked: Vec<Decimal>,
    /// The first amount that is written as money is.
    pub(super) first_sum: Option<Source>,
    /// What the total seems to be in, even where the sign is one that currencies share.
    pub(super) money: Option<Cited<&'static Money>>,
    /// The currencies that are written with the total or the amount due, wherever those stand.
    pub(super) monies_asked: Vec<&'static Money>,
    pub(super) monies: Vec<&'static Money>,
    pub(super) is_titled: bool,
    pub(super) speaks_of_credit: bool,
}

/// The candidates for each scored field on a document's pages, from which weights are fitted.
pub fn contests(document: &Document) -> Vec<Contest> {
    read(&Layout::of_document(document), None).contests
}

pub(super) fn read(layout: &Layout, group: Option<&Group>) -> Page {
    let buyers = Buyers { group, issuer: group.and_then(|group| addressee::issuer(layout, group)) };
    let blocks = Blocks::find(layout, buyers);
    let amounts = amounts::all(layout);
    let rows = rows::all(layout, &amounts);
    if data_table::is_one(layout) {
        let other_bills = other_bills::read(layout, &rows, &Invoice::default(), None);
        return Page { other_bills, ..Page::default() };
    }
    let title = kind::titled(layout);
    // With no title to say that money is asked for, a bare count is no total.
    let totals = Some(totals::read(layout, &amounts, &rows))
        .filter(|totals| {
            title.is_some() || totals.total.is_some_and(|total| total.looks_like_money())
        })
        .unwrap_or_default();
    let country = locale::country(layout, &blocks, |_| true);
    let money = locale::money(layout, &amounts, totals.total);
    let likeliest_currency = money.and_then(|(money, _)| money.codes().first()).copied();
    let dates =
        dates::read(layout, country.as_ref().map(|country| country.value), likeliest_currency);
    let advance = kind::advance(layout);
    let codes = codes::captioned(layout);
    let is_credit_note = title.as_ref().is_some_and(|title| title.value == Kind::CreditNote);
    let numbers = invoice_number::rank(layout, &codes, is_credit_note, advance.is_some());
    let number = numbers.leader().copied();
    let references = references::read(layout, &codes, number);
    let (supplier, names) = supplier::read(layout, &blocks, buyers);
    let billed_to = addressee::read(layout, &blocks, buyers, supplier.as_ref());
    let tax_ids = tax_id::rank(
        layout,
        &blocks,
        buyers,
        supplier.as_ref().filter(|_| names.rivals().next().is_none()).map(|it| it.key.as_str()),
    );
    let (supplier_name, supplier_address) =
        supplier.map(|supplier| (supplier.name, supplier.address)).unzip();
    let cite = |amount: Amount| amount.snippet.cite(amount.value);
    let (net, tax) = totals.net_and_tax.unzip();
    let mut invoice = Invoice {
        supplier_name,
        supplier_address: supplier_address.flatten(),
        tax_id: tax_ids.leader().cloned(),
        invoice_number: number.map(Snippet::cite_text),
        issue_date: dates.issued,
        due_date: dates.due,
        currency: money
            .and_then(|(money, written)| locale::currency(layout, &blocks, money, written)),
        net: net.map(cite),
        tax: tax.flatten().map(cite),
        total: totals.total.map(cite),
        amount_due: totals.due.map(cite),
        order_number: references.order,
        payment_reference: references.payment,
        billed_to,
        advance,
        ..Invoice::default()
    };
    let is_titled = title.is_some();
    invoice.kind = kind::settle(layout, title, &invoice);
    let other_bills = other_bills::read(layout, &rows, &invoice, dates.order);
    invoice.refers_to = other_bills::referred_to(&other_bills, &invoice);
    let doubts = paying::from_page(&mut invoice, layout, &amounts, &rows, &totals, dates.order);
    let unplaced_sum = amounts
        .iter()
        .find(|amount| {
            amount.looks_like_money() && amount.snippet.phrase.span.channel == Channel::Ocr
        })
        .filter(|_| invoice.kind.is_none())
        .map(|amount| amount.snippet.source());
    let is_asked = |amount: &&Amount| {
        [totals.total, totals.due].iter().flatten().any(|it| it.value == amount.value)
    };
    let monies_asked =
        amounts.iter().filter(is_asked).filter_map(|it| locale::written_with(layout, *it));
    let monies = layout.phrases.iter().flat_map(locale::mentions);
    let shown = Shown {
        is_total_sure: totals.is_sure,
        is_due_sure: totals.is_due_sure,
        is_corroborated: totals.adds_up,
        is_number_sure: number.is_some_and(|number| invoice_number::is_sure(layout, number)),
        amounts: amounts.iter().map(|amount| amount.value.abs()).collect(),
        first_sum: amounts.iter().find(|it| it.looks_like_money()).map(|it| it.snippet.source()),
        money: money.map(|(money, written)| written.cite(money)),
        monies_asked: monies_asked.map(|(money, _)| money).collect(),
        monies: monies.chain(amounts.iter().filter_map(locale::beside)).map(|it| it.0).collect(),
        asked: totals.asked,
        is_titled,
        speaks_of_credit: layout.phrases.iter().any(|it| it.whole().labels().meets(CREDIT)),
    };
    let mut contests = vec![numbers.filter_map(|code| Some(code.cite_text())), names, tax_ids];
    contests.extend(dates.contests.into_iter().chain(totals.contests));
    Page { invoice, shown, unplaced_sum, other_bills, doubts, contests }
}
