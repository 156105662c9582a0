//! Whether a sentence tells of a payment as something that has happened.

use countersign_domain::invoice::Invoice;
use rust_decimal::Decimal;

use super::{Cue, Cue::*, Sentence};

/// How many words before "paid" turn it into "to be paid".
const OBLIGATION_REACH: usize = 2;

/// Whether it speaks of the whole bill's payment as something that has happened.
pub(super) fn may_say_paid(sentence: &Sentence, invoice: &Invoice) -> bool {
    let is_of_money = sentence.has(&[Paid, PaidInFull])
        || sentence.has(&[Method, Via]) && !sentence.has(&[Request, Obligation]);
    is_of_money && tells_as_done(sentence, &[Paid, PaidInFull, Received], invoice)
}

/// Whether one of these has happened, and to no other sum than the total.
pub(super) fn tells_as_done(sentence: &Sentence, done: &[Cue], invoice: &Invoice) -> bool {
    let total = invoice.total.as_ref().map(|total| total.value);
    let is_still_to_do = sentence.terms(done).any(|paid| {
        sentence.has_before(&[Obligation], paid.words.start, OBLIGATION_REACH)
            || sentence.terms(&[Obligation]).any(|it| it.words.start.abs_diff(paid.words.end) <= 1)
    });
    let sets_deadline = sentence.has(&[Days, WorkingDays, Weeks, AtOnce, Discount, Instalments])
        && !sentence.has(&[Cash])
        || sentence.dates.iter().any(|(at, _)| sentence.has_before(&[By], *at, 1));
    let sums = || sentence.sums.iter().map(|(_, sum)| *sum);
    let is_of_another_sum = sums().any(|sum| Some(sum) != total && !sum.is_zero())
        || sums().max().is_some_and(|sum| sum.is_zero())
        || sentence.percents.iter().any(|(_, rate)| *rate != Decimal::ONE_HUNDRED);
    // As a caption, it leaves its sum to say how much was paid.
    sentence.affirms(done)
        && sentence.is_of_this_bill()
        && !(is_still_to_do || sets_deadline || is_of_another_sum || sentence.heads_sum)
}
