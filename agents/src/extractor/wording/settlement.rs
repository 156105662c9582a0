//! Whether a bill says that the supplier will collect the money, or has it already.
//!
//! Either mistake costs: a bill that is collected and also paid is paid twice, and one that is
//! wrongly called paid is never paid. So only a plain statement counts, and a doubt is reported.

use countersign_domain::{
    evidence::{Cited, Sources},
    invoice::{Invoice, Settlement},
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Cue::*, Sentence, done::may_say_paid, doubt, sentence::SHORT_LINE};

/// `Direct debit (SEPA Core)` by itself is a way of paying. A longer line may say anything of one.
const BARE_MENTION: usize = 4;

pub(in crate::extractor) enum Said {
    Plainly(Cited<Settlement>),
    /// It speaks of collecting or of not paying, and we cannot tell whether a transfer is wanted.
    Unclearly(Sources),
}

pub(in crate::extractor) fn read(sentences: &[Sentence], invoice: &Invoice) -> Option<Said> {
    let find = |test: &dyn Fn(&Sentence) -> bool| {
        sentences.iter().find(|it| test(it)).map(|it| it.sources.clone())
    };
    let plainly = |how, sources| Some(Said::Plainly(Cited::new(how, sources)));
    // A bill that carries an older balance thanks us for paying that one.
    let has_older_balance = find(&|it| it.has(&[Earlier]) && (it.heads_sum || !it.sums.is_empty()));
    let is_paid = |it: &Sentence| {
        says_paid(it, invoice) && (has_older_balance.is_none() || it.has(&[PaidInFull, Card]))
    };
    let collected = find(&|it| says_collected(it, invoice));
    let paid = find(&is_paid).filter(|_| !is_part_paid(invoice));
    match (collected, paid, find(&asks_for_transfer)) {
        // `Nothing to pay: we will collect it` is no receipt.
        (Some(collected), _, None) if find(&|it| it.affirms(&[Debit, Debits])).is_some() => {
            plainly(Settlement::Collected, collected)
        }
        (_, Some(paid), _) => plainly(Settlement::Paid, paid),
        (Some(collected), None, None) => plainly(Settlement::Collected, collected),
        (Some(collected), None, Some(request)) => Some(Said::Unclearly(collected.and(request))),
        (None, None, Some(_)) => None,
        (None, None, None) => {
            let has_other_ways = find(&|it| it.has(&[Transfer, Offer])).is_some();
            let is_bare = |it: &Sentence| it.words.len() <= BARE_MENTION && it.affirms(&[Debit]);
            let is_own = |it: &Sentence| it.is_of_this_bill() && !is_item(it, invoice);
            // Among other ways to pay, a bare one is only offered.
            let is_listed = |it: &Sentence| has_other_ways && is_bare(it) && !it.has(&[DoNotPay]);
            if let Some(bare) = find(&|it| is_own(it) && is_bare(it) && !is_listed(it)) {
                return plainly(Settlement::Collected, bare);
            }
            let is_whole = has_older_balance.is_none() && !is_part_paid(invoice);
            let is_in_doubt = |it: &Sentence| {
                doubt::of_collection(it, has_other_ways)
                    || is_whole && doubt::of_payment(it, invoice)
            };
            find(&|it| !is_item(it, invoice) && !is_listed(it) && is_in_doubt(it))
                .map(Said::Unclearly)
        }
    }
}

/// As [`read`], for a covering mail. Its thanks for a payment may be for an older bill, unless it
/// says how or how much was paid.
pub(in crate::extractor) fn read_cover(sentences: &[Sentence], invoice: &Invoice) -> Option<Said> {
    let Said::Plainly(said) = read(sentences, invoice)? else { return None };
    let is_particular = |it: &Sentence| {
        it.has(&[DoNotPay])
            || says_paid(it, invoice) && (it.has(&[Card, Cash]) || !it.sums.is_empty())
    };
    let is_plain = said.value == Settlement::Collected || sentences.iter().any(is_particular);
    Some(if is_plain { Said::Plainly(said) } else { Said::Unclearly(said.sources) })
}

/// Whether the bill wants money sent, which a receipt never does.
pub(in crate::extractor) fn is_demand(sentences: &[Sentence]) -> bool {
    sentences
        .iter()
        .any(|it| it.affirms(&[Request, Transfer, Debit]) && !it.has(&[Paid, PaidInFull]))
}

/// Where a credit says that it is paid out, or may be, and so may not be ours to take off.
pub(in crate::extractor) fn refund(sentences: &[Sentence]) -> Option<Cited<Settlement>> {
    let said = sentences.iter().find(|it| it.affirms(&[Refund]))?;
    Some(Cited::new(Settlement::Paid, said.sources.clone()))
}

/// Where it says that a collection failed and a transfer is wanted. Small print about the fee for
/// a returned debit says neither.
pub(in crate::extractor) fn failure(sentences: &[Sentence]) -> Option<Sources> {
    let mut plain = sentences.iter().filter(|it| !it.is_hedged() && !it.has(&[Penalty]));
    let failed = plain.clone().find(|it| it.affirms(&[Failure]) && it.has(&[Debit, Card]))?;
    let request = plain.find(|it| it.affirms(&[Request, Transfer]) && !it.has(&[DoNotPay]))?;
    Some(failed.sources.clone().and(request.sources.clone()))
}

/// Whether a note with no bill in it says that something has been paid, and asks for nothing.
pub(in crate::extractor) fn acknowledges_payment(sentences: &[Sentence]) -> bool {
    let acknowledges = |it: &Sentence| {
        it.affirms(&[Paid, PaidInFull]) && it.is_of_this_bill() && !it.has(&[Obligation, Negation])
    };
    sentences.iter().any(acknowledges) && !is_demand(sentences)
}

pub(super) fn day_of_collection(sentences: &[Sentence], invoice: &Invoice) -> Option<Cited<Date>> {
    sentences.iter().filter(|it| says_collected(it, invoice)).find_map(|sentence| {
        let [(_, day)] = sentence.dates.as_slice() else { return None };
        Some(Cited::new(*day, sentence.sources.clone()))
    })
}

fn asks_for_transfer(sentence: &Sentence) -> bool {
    let has_deadline = sentence.affirms(&[Transfer])
        && !sentence.has(&[Debit, Debits, Takes])
        && sentence.dates_to_pay_by().next().is_some();
    (sentence.affirms(&[Request]) || has_deadline)
        && !sentence.is_hedged()
        && !sentence.has(&[DoNotPay])
}

fn says_collected(sentence: &Sentence, invoice: &Invoice) -> bool {
    let has_source = sentence.affirms(&[Debit, Card])
        || sentence.has(&[YourAccount, DoNotPay])
        || sentence.affirms(&[Automatic]) && sentence.has(&[ThisBill]);
    let is_taken = sentence.affirms(&[Takes]) && has_source;
    let is_the_method = sentence.is_captioned && sentence.affirms(&[Debit, Card]);
    let has_particulars = !sentence.dates.is_empty()
        || !sentence.sums.is_empty()
        || sentence.has(&[Via, DoNotPay, Paid, YourAccount, Days, ThisBill]);
    let is_scheduled = sentence.affirms(&[Debit]) && has_particulars && !is_item(sentence, invoice);
    sentence.is_of_this_bill()
        && (sentence.affirms(&[Debits])
            || (is_taken || is_the_method || is_scheduled)
                && (!sentence.has(&[Transfer, Cash]) || sentence.has(&[DoNotPay])))
}

/// A line of the bill may be for a "debit" or for something "paid", at a price of its own.
fn is_item(sentence: &Sentence, invoice: &Invoice) -> bool {
    let known = [&invoice.total, &invoice.amount_due];
    sentence.sum_beside.is_some_and(|sum| !known.into_iter().flatten().any(|it| it.value == sum))
}

fn says_paid(sentence: &Sentence, invoice: &Invoice) -> bool {
    let is_stamp = sentence.is_only(&[Paid, Method]) && !sentence.heads_sum && !sentence.heads_code;
    let is_short_transfer = sentence.has(&[Transfer]) && sentence.words.len() <= SHORT_LINE;
    let has_particulars = sentence
        .has(&[Card, Cash, DoNotPay, Thanks, ThisBill, Received, Already, Whole])
        || !sentence.dates.is_empty()
        || is_short_transfer;
    may_say_paid(sentence, invoice) && (sentence.has(&[PaidInFull]) || is_stamp || has_particulars)
}

/// A deposit that a sentence says was paid, with its sum.
pub(in crate::extractor) fn deposits(
    sentences: &[Sentence],
) -> impl Iterator<Item = Cited<Decimal>> {
    let is_paid = |it: &&Sentence| {
        it.has(&[Part])
            && it.affirms(&[Paid, Received])
            && !it.is_hedged()
            && !it.has(&[Obligation])
    };
    sentences
        .iter()
        .filter(is_paid)
        .filter_map(|it| Some(Cited::new(it.sums.first()?.1, it.sources.clone())))
}

fn is_part_paid(invoice: &Invoice) -> bool {
    let sums = invoice.amount_due.as_ref().zip(invoice.total.as_ref());
    sums.is_some_and(|(due, total)| !due.value.is_zero() && due.value < total.value)
}
