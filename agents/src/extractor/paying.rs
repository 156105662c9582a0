//! Reads whether a bill is to be paid by transfer, and when, from its page and its covering mail.

use countersign_domain::{
    claim::Claim,
    evidence::{Cited, Sources},
    invoice::{Invoice, Kind, Settlement},
    message::Mail,
    number::same_number,
    signal::extractor::{
        AMOUNT_UNCLEAR, ARREARS_INCLUDED, COLLECTION_FAILED, DEDUCTION_UNCLEAR, SETTLEMENT_UNCLEAR,
    },
};
use rust_decimal::Decimal;

use super::{
    amounts::{self, Amount},
    calendar::DateOrder,
    codes, dates, invoice_number, kind,
    layout::Layout,
    other_bills::{self, OtherBill},
    references,
    rows::{self, Row},
    totals::Totals,
    wording::{
        Sentence, instalments, sentences,
        settlement::{self, Said},
        terms,
    },
};
use crate::prelude::*;

/// Completes an invoice whose other fields have been read, and returns what stays in doubt.
pub(super) fn from_page(
    invoice: &mut Invoice,
    layout: &Layout,
    amounts: &[Amount],
    rows: &[Row],
    totals: &Totals,
    order: Option<DateOrder>,
) -> Vec<Claim> {
    if !matches!(invoice.kind(), Kind::Invoice | Kind::CreditNote | Kind::Reminder) {
        return Vec::new();
    }
    let sentences = sentences(layout, amounts, order);
    if invoice.kind() == Kind::Reminder {
        return Vec::from_iter(failed_collection(&sentences));
    } else if !asks_for_money(invoice) {
        invoice.settlement = settlement::refund(&sentences);
        return Vec::new();
    }
    terms::complete(invoice, &sentences);
    instalments::complete(invoice, &sentences, rows, order);
    let said = match settlement::read(&sentences, invoice) {
        // A card that is named under a payment of the whole total has been charged.
        said @ Some(Said::Plainly(_)) if totals.full_payment.is_none() => said,
        said => paid_by_figures(invoice, layout, totals, &sentences).map(Said::Plainly).or(said),
    };
    let unclear = settle(invoice, said);
    let loose = totals.loose_deduction.map(|sum| sum.snippet.cite(sum.value.abs()));
    let loose = loose.or_else(|| {
        settlement::deposits(&sentences).find(|sum| is_left_out(sum.value, invoice, amounts))
    });
    let loose = loose.filter(|_| invoice.settlement.is_none()).map(|sum| {
        let text = format!(
            "{} is shown as paid or withheld, but the invoice does not say what is left to pay.",
            sum.value
        );
        Claim::new(&DEDUCTION_UNCLEAR, text, &sum)
    });
    let arrears = totals.arrears.filter(|_| invoice.settlement.is_none()).map(|sum| {
        let text = format!("The amount to pay includes {} from earlier bills.", sum.value);
        Claim::new(&ARREARS_INCLUDED, text, sum.snippet.source())
    });
    let larger = totals.larger_sum.zip(totals.total).filter(|_| invoice.settlement.is_none()).map(
        |(sum, total)| {
            let text = format!(
                "The amount to pay reads as {}, but that is only a part of {}.",
                total.value, sum.value
            );
            Claim::new(&AMOUNT_UNCLEAR, text, total.snippet.source()).citing(sum.snippet.source())
        },
    );
    [failed_collection(&sentences).or(unclear), loose, arrears, larger]
        .into_iter()
        .flatten()
        .collect()
}

fn failed_collection(sentences: &[Sentence]) -> Option<Claim> {
    let sources = settlement::failure(sentences)?;
    Some(Claim::new(&COLLECTION_FAILED, COLLECTION_FAILED.meaning, sources))
}

/// Fills in from a covering mail what the bill itself leaves unsaid, unless the mail names another.
pub(super) fn from_cover(invoice: &mut Invoice, mail: &Mail) -> Option<Claim> {
    let is_credit_note = invoice.kind() == Kind::CreditNote;
    if !asks_for_money(invoice) && !is_credit_note {
        return None;
    }
    let layout = Layout::of_mail(mail);
    let amounts = amounts::all(&layout);
    let others = other_bills::read(&layout, &rows::all(&layout, &amounts), invoice, None);
    if is_credit_note {
        complete_credit(invoice, &others, &sentences(&layout, &amounts, None));
        return None;
    }
    let is_known = |number: &Cited<String>| {
        invoice.refers_to.as_ref().is_some_and(|it| same_number(&it.value, &number.value))
    };
    if !others.iter().flat_map(|other| &other.numbers).all(is_known) {
        return None;
    }
    if invoice.order_number.is_none() {
        let codes = codes::captioned(&layout);
        let own = invoice_number::rank(&layout, &codes, false, false).leader().copied();
        invoice.order_number = references::read(&layout, &codes, own).order;
    }
    let currency = invoice.currency.as_ref().map(|currency| currency.value.as_str());
    let dates = dates::read(&layout, None, currency);
    let sentences = sentences(&layout, &amounts, dates.order);
    if invoice.due_date.is_none() {
        let issued = invoice.issue_date.as_ref().map(|date| date.value);
        invoice.due_date = dates.due.filter(|due| Some(due.value) >= issued);
        terms::complete(invoice, &sentences);
    }
    let said = settlement::read_cover(&sentences, invoice).filter(|_| invoice.settlement.is_none());
    let unclear = settle(invoice, said);
    failed_collection(&sentences).or(unclear)
}

/// A mail that names several invoices does not say which of them is credited.
fn complete_credit(credit: &mut Invoice, others: &[OtherBill], sentences: &[Sentence]) {
    let named = other_bills::referred_to(others, credit).filter(|named| {
        others.iter().flat_map(|it| &it.numbers).all(|it| same_number(&it.value, &named.value))
    });
    credit.refers_to = credit.refers_to.take().or(named);
    credit.settlement = credit.settlement.take().or_else(|| settlement::refund(sentences));
}

/// Whether a deposit that a sentence tells of has no part in the bill's sums.
fn is_left_out(deposit: Decimal, invoice: &Invoice, amounts: &[Amount]) -> bool {
    let Some(total) = invoice.total.as_ref().map(|total| total.value) else { return false };
    let times_shown = |sum: Decimal| amounts.iter().filter(|it| it.value.abs() == sum).count();
    invoice.payable().is_some_and(|owed| owed.value == total)
        && deposit < total
        && times_shown(deposit) == 1
        && times_shown(total + deposit) == 0
}

fn asks_for_money(invoice: &Invoice) -> bool {
    invoice.kind() == Kind::Invoice
        && invoice.payable().is_none_or(|sum| sum.value >= Decimal::ZERO)
}

/// Nothing is due, the whole total is shown as paid, or it is a receipt that asks for nothing.
fn paid_by_figures(
    invoice: &Invoice,
    layout: &Layout,
    totals: &Totals,
    sentences: &[Sentence],
) -> Option<Cited<Settlement>> {
    let nothing_due = invoice.amount_due.as_ref().filter(|due| due.value.is_zero());
    let receipt = || {
        let asks = invoice.due_date.is_some() || settlement::is_demand(sentences);
        let is_part_paid =
            invoice.payable().map(|it| it.value) != invoice.total.as_ref().map(|it| it.value);
        kind::receipt(layout).filter(|_| !asks && !is_part_paid).map(|title| title.source().into())
    };
    let payment = totals.full_payment.map(|payment| payment.snippet.source().into());
    let sources = nothing_due.map(Sources::from).or(payment).or_else(receipt)?;
    Some(Cited::new(Settlement::Paid, sources))
}

fn settle(invoice: &mut Invoice, said: Option<Said>) -> Option<Claim> {
    match said? {
        Said::Plainly(settlement) => {
            invoice.settlement = Some(settlement);
            None
        }
        Said::Unclearly(sources) => {
            let text = "This may be paid already, or the supplier may collect it, but it does not say so plainly.";
            Some(Claim::new(&SETTLEMENT_UNCLEAR, text, sources))
        }
    }
}
