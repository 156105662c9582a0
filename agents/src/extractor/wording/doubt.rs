//! Sentences that touch on collecting a bill or on its having been paid, and say neither plainly.
//!
//! There are more ways to say so than a vocabulary can list, and each that is missed pays twice.
//! The topic has far fewer words, so whatever touches on it is held.

use countersign_domain::invoice::Invoice;

use super::{
    Cue::*,
    Sentence,
    done::{may_say_paid, tells_as_done},
    sentence::SHORT_LINE,
};

/// `has_other_ways` says that the bill offers a choice of how to pay.
pub(super) fn of_collection(it: &Sentence, has_other_ways: bool) -> bool {
    // `Do not pay by cheque` forbids one way only.
    let forbids = it.has(&[DoNotPay]) && !it.has(&[Cash, By]);
    let is_taken = it.affirms(&[Takes])
        && (it.has(&[ThisBill, Money, Automatic, Method])
            || !it.dates.is_empty()
            || !it.sums.is_empty());
    let is_from_ours = it.affirms(&[YourAccount, Card])
        && it.has(&[Automatic, ThisBill, Money])
        && !it.has(&[Pay, Via, Discount]);
    // `Payment by card`, or `Card` under `Payment`, with no word of when.
    let is_by_card = it.words.len() <= SHORT_LINE
        && it.has(&[Via, Method])
        && it.has(&[Card])
        && !has_other_ways;
    let touches = it.affirms(&[Debit]) || is_taken || is_from_ours || is_by_card;
    it.is_of_this_bill() && (forbids || touches && !it.affirms(&[Transfer]))
}

pub(super) fn of_payment(it: &Sentence, invoice: &Invoice) -> bool {
    let is_of_money =
        it.has(&[Method, Card, Cash, Transfer, Money, ThisBill]) || !it.sums.is_empty();
    let is_done = is_of_money && tells_as_done(it, &[Completed, Received], invoice);
    // A deposit may have been for all of it.
    let is_covered = it.has(&[Part])
        && (it.has(&[PaidInFull]) || it.has(&[Whole]) && it.affirms(&[Completed, Paid]))
        && !it.has(&[Obligation]);
    let is_zero = it.sums.last().is_some_and(|(_, sum)| sum.is_zero());
    let is_none_left = it.has(&[Open]) && (it.has(&[Nil]) || is_zero) && it.is_of_this_bill();
    // A heading waits for its value, and `Paid on: ____` for our own clerk.
    let is_heading = it.is_cell && it.words.len() <= SHORT_LINE || it.heads_code || it.is_blank;
    (may_say_paid(it, invoice) || is_done || is_covered || is_none_left)
        && !is_heading
        && !it.is_hedged()
}
