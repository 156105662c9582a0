//! Works out the due date, and the discount for paying early, from the terms of payment.

use countersign_domain::{
    evidence::{Cited, Sources},
    invoice::{Discount, Invoice},
};
use jiff::{ToSpan, civil::Date};
use rust_decimal::{Decimal, RoundingStrategy};

use super::{Cue, Sentence, sentence::covers, settlement};
use crate::prelude::*;

/// In percent. More than this is a trade discount or a rate of tax.
const LARGEST_DISCOUNT: u8 = 10;

/// Fills in what the invoice lacks. Its issue date and its sums must have been read.
pub(in crate::extractor) fn complete(invoice: &mut Invoice, sentences: &[Sentence]) {
    let issued = invoice.issue_date.as_ref().map(|date| date.value);
    let mut all: Vec<_> = sentences.iter().filter_map(|it| Terms::of(it, issued)).collect();
    // The small print about late payment may have a time limit of its own.
    all.sort_by_key(|terms| terms.sentence.has(&[Cue::Penalty, Cue::Condition]));
    let total = invoice.total.as_ref().map(|total| total.value);
    // The sum that is left after the discount is often called the amount to pay.
    invoice.amount_due.take_if(|due| {
        let offers =
            |it: &Terms| it.early.is_some() && covers(&it.sentence.sources, due.sources.first());
        Some(due.value) != total && all.iter().any(offers)
    });
    if invoice.discount.is_none() {
        let owed = invoice.payable().map(|sum| sum.value).filter(|sum| *sum > Decimal::ZERO);
        invoice.discount = all.iter().find_map(|terms| terms.discount(owed?, invoice));
    }
    let in_full = |is_dated: bool| {
        let mut stated = all.iter().filter(|terms| terms.is_dated == is_dated);
        stated.find_map(|terms| Some(Cited::new(terms.in_full?, terms.sources(invoice))))
    };
    let stated = in_full(true).or_else(|| settlement::day_of_collection(sentences, invoice));
    let stated = stated.or_else(|| in_full(false));
    let until = invoice.discount.as_ref().map(|discount| discount.value.until);
    let captioned = invoice.due_date.take();
    let is_for_discount = |due: &Cited<Date>| Some(due.value) == until && stated.is_some();
    invoice.due_date = captioned.filter(|due| !is_for_discount(due)).or(stated);
}

/// What one sentence says of the time to pay.
struct Terms<'a> {
    sentence: &'a Sentence,
    /// The last day of a discount, and its rate if it is given.
    early: Option<(Date, Option<Decimal>)>,
    in_full: Option<Date>,
    /// It gives dates, and so does not rest on the issue date.
    is_dated: bool,
}

impl<'a> Terms<'a> {
    fn of(sentence: &'a Sentence, issued: Option<Date>) -> Option<Self> {
        if sentence.has(&[Cue::Earlier]) {
            return None;
        }
        let is_ahead = |day: &Date| issued.is_none_or(|issued| *day >= issued);
        let mut days: Vec<_> = sentence.dates_to_pay_by().filter(is_ahead).collect();
        let is_dated = !days.is_empty();
        let mut rates: Vec<_> = sentence.percents.iter().map(|(_, rate)| *rate).collect();
        rates.retain(|rate| !rate.is_zero() && *rate <= LARGEST_DISCOUNT.into());
        if !is_dated {
            days = sentence.ends_of_terms(issued?);
        }
        days.sort_unstable();
        let (first, last) = (*days.first()?, *days.last()?);
        let terms = |early, in_full| Some(Self { sentence, early, in_full, is_dated });
        if let Some((rate, days)) = shorthand(sentence) {
            return terms(Some((issued?.checked_add(days.days()).ok()?, Some(rate))), Some(last));
        }
        let has_figure = !rates.is_empty() || !sentence.sums.is_empty();
        let is_implied = days.len() > 1 && !rates.is_empty() && sentence.has(&[Cue::Net]);
        if has_figure && sentence.has(&[Cue::Discount]) || is_implied {
            // Each rate has its own last day, and a further one is for the whole sum.
            let in_full = (days.len() > rates.len().max(1)).then_some(last).or_else(|| {
                let ends = sentence.ends_of_terms(issued?).into_iter();
                ends.max().filter(|end| is_dated && *end > last)
            });
            return terms(Some((first, rates.into_iter().max())), in_full);
        }
        terms(None, Some(first))
    }

    fn sources(&self, invoice: &Invoice) -> Sources {
        let issued = invoice.issue_date.iter().filter(|_| !self.is_dated);
        issued.fold(self.sentence.sources.clone(), Sources::and)
    }

    /// A sum that the sentence gives counts for more than our own arithmetic, since the rate may be
    /// of the net amount.
    fn discount(&self, owed: Decimal, invoice: &Invoice) -> Option<Cited<Discount>> {
        let (until, rate) = self.early?;
        let share = |rate: Decimal| {
            (owed * rate / Decimal::ONE_HUNDRED)
                .round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
        };
        let most = share(rate.unwrap_or(LARGEST_DISCOUNT.into())) + Decimal::new(1, 2);
        let savings = self.sentence.sums.iter().flat_map(|(_, sum)| [*sum, owed - sum]);
        let stated = savings.filter(|saving| *saving > Decimal::ZERO && *saving <= most).max();
        let saving = stated.or(rate.map(share))?;
        Some(Cited::new(Discount { saving, until }, self.sources(invoice)))
    }
}

/// The rate and the days of `2/10 net 30` and `2% 10, n/30`.
fn shorthand(sentence: &Sentence) -> Option<(Decimal, i64)> {
    let net = sentence.terms(&[Cue::Net]).next()?.words.start;
    let &(at, days) = sentence.counts.iter().rfind(|(at, _)| *at < net && net - at <= 2)?;
    let counts = sentence.counts.iter().map(|(at, count)| (*at, Decimal::from(*count)));
    let rates = sentence.percents.iter().copied().chain(counts);
    let (_, rate) = rates.filter(|(before, _)| *before < at && at - before <= 2).max()?;
    let is_followed = sentence.counts.iter().any(|(at, full)| *at >= net && *full > days);
    (is_followed && rate <= LARGEST_DISCOUNT.into()).then_some((rate, days.into()))
}
