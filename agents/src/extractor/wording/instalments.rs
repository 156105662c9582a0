//! Reads a plan of instalments. Only one that adds up to what is owed counts.

use countersign_domain::{
    evidence::{Cited, Sources},
    invoice::{Instalment, Invoice},
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Cue, Sentence, deadlines::OF_PAYING, sentence::covers};
use crate::{
    extractor::{calendar::DateOrder, rows::Row},
    prelude::*,
};

const MOST_INSTALMENTS: usize = 60;

type Plan = Cited<Vec<Instalment>>;

/// Sets the instalments, and makes the first one's day the due date.
pub(in crate::extractor) fn complete(
    invoice: &mut Invoice,
    sentences: &[Sentence],
    rows: &[Row],
    order: Option<DateOrder>,
) {
    let issued = invoice.issue_date.as_ref().map(|date| date.value);
    let is_announced = sentences.iter().any(|it| it.has(&[Cue::Instalments]));
    // The total comes first, since one instalment may have been taken for the amount due.
    let sums = [&invoice.total, &invoice.amount_due].map(|sum| sum.as_ref().map(|it| it.value));
    let payable = invoice.payable().map(|sum| sum.value);
    let found = sums.into_iter().flatten().find_map(|owed| {
        let holds = |plan: &Plan| adds_up(&plan.value, owed, issued);
        let in_words = sentences
            .iter()
            .filter_map(|it| in_sentence(it, owed, Some(owed) == payable, issued))
            .find(holds);
        let in_table = || in_rows(rows, owed, order).filter(|_| is_announced).find(holds);
        Some((owed, in_words.or_else(in_table)?))
    });
    let Some((owed, plan)) = found else { return };
    if invoice.amount_due.as_ref().is_some_and(|due| due.value != owed) {
        // A plan that is under way leaves a balance, which stands.
        if !invoice.amount_due.iter().any(|due| is_among(&plan, due)) {
            return;
        }
        invoice.amount_due = None;
    }
    invoice.due_date = plan.value.first().map(|first| Cited::new(first.due_date, &plan));
    invoice.instalments = Some(plan);
}

/// Whether a sum was read from the plan's own words.
fn is_among(plan: &Plan, sum: &Cited<Decimal>) -> bool {
    covers(&plan.sources, sum.sources.first())
}

fn adds_up(plan: &[Instalment], owed: Decimal, issued: Option<Date>) -> bool {
    plan.len() > 1
        && plan.is_sorted_by(|one, next| one.due_date < next.due_date)
        && plan.iter().all(|it| it.amount > Decimal::ZERO && Some(it.due_date) >= issued)
        && plan.iter().map(|it| it.amount).sum::<Decimal>() == owed
}

/// `is_all_due` says that `owed` is what the invoice leaves to pay, which shares are shares of.
fn in_sentence(
    sentence: &Sentence,
    owed: Decimal,
    is_all_due: bool,
    issued: Option<Date>,
) -> Option<Plan> {
    let is_announced = sentence.has(&[Cue::Instalments]);
    let speaks_of_paying = is_announced || sentence.has(&OF_PAYING);
    if !speaks_of_paying || sentence.has(&[Cue::Discount, Cue::Penalty, Cue::Net, Cue::Offer]) {
        return None;
    }
    let mut days: Vec<_> = sentence.dates.iter().map(|(_, date)| *date).collect();
    if days.is_empty() {
        days = sentence.ends_of_terms(issued?);
    }
    let sums: Vec<_> = sentence.sums.iter().map(|it| it.1).filter(|sum| *sum != owed).collect();
    let rates: Vec<_> = sentence.percents.iter().map(|(_, rate)| *rate).collect();
    // As in `30/60/90 gg`.
    let is_series = sentence.counts.windows(2).any(|pair| pair[0].0 + 1 == pair[1].0);
    let amounts = match (sums.as_slice(), rates.as_slice()) {
        ([each], _) => vec![*each; days.len()],
        ([], []) if (is_announced || is_series) && is_all_due => {
            shares(owed, &vec![Decimal::ONE; days.len()])?
        }
        ([], _) if is_all_due && rates.iter().sum::<Decimal>() == Decimal::ONE_HUNDRED => {
            shares(owed, &rates)?
        }
        _ => sums,
    };
    let is_paired = amounts.len() == days.len();
    let plan =
        amounts.into_iter().zip(days).map(|(amount, due_date)| Instalment { amount, due_date });
    is_paired.then(|| Cited::new(plan.collect(), sentence.sources.clone()))
}

/// The last share takes what rounding leaves.
fn shares(owed: Decimal, weights: &[Decimal]) -> Option<Vec<Decimal>> {
    let whole: Decimal = weights.iter().sum();
    let (_, earlier) = weights.split_last()?;
    let mut shares: Vec<_> = earlier.iter().map(|it| (owed * it / whole).round_dp(2)).collect();
    shares.push(owed - shares.iter().sum::<Decimal>());
    Some(shares)
}

/// Each run of rows with a date and a sum that reaches what is owed.
fn in_rows(rows: &[Row], owed: Decimal, order: Option<DateOrder>) -> impl Iterator<Item = Plan> {
    let instalment = |row: &Row| {
        let ([date], Some(sum)) = (row.dates.as_slice(), row.sums().next_back()) else {
            return None;
        };
        let instalment = Instalment { amount: sum.value, due_date: date.read(order)? };
        Some((instalment, [date.snippet.source(), sum.snippet.source()]))
    };
    let dated: Vec<_> = rows.iter().filter_map(instalment).collect();
    (0..dated.len()).filter_map(move |first| {
        let mut left = owed;
        let last = dated[first..].iter().take(MOST_INSTALMENTS).position(|(instalment, _)| {
            left -= instalment.amount;
            left.is_zero()
        })?;
        let run = &dated[first..=first + last];
        let sources = Sources::gather(run.iter().flat_map(|(_, sources)| sources.clone()))?;
        Some(Cited::new(run.iter().map(|(instalment, _)| *instalment).collect(), sources))
    })
}
