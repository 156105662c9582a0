//! The days that a sentence sets for paying: by a date, or by a time after the invoice's own.

use jiff::{
    ToSpan,
    civil::{Date, Weekday},
};

use super::{Cue, Cue::*, Sentence};
use crate::prelude::*;

pub(super) const OF_PAYING: [Cue; 8] =
    [Pay, Via, Terms, Method, Transfer, Request, Discount, Debit];
const OF_SOMETHING_ELSE: [Cue; 2] = [OtherLimit, Penalty];
const UNITS: [Cue; 3] = [Days, WorkingDays, Weeks];
const MONTH_ENDS: [Cue; 3] = [FromMonthEnd, ToMonthEnd, ToCommercialMonthEnd];
const LONGEST_TERM: u16 = 365;
const COMMERCIAL_MONTH: u16 = 30;
/// How many words may stand between "by" and its date, as in `au plus tard le`.
const BY_REACH: usize = 2;
/// A longer sentence needs a word for paying beside its `30 days net`.
const SHORT_SENTENCE: usize = 9;

impl Sentence {
    /// The dates that it asks for payment by.
    pub(super) fn dates_to_pay_by(&self) -> impl Iterator<Item = Date> {
        let is_deadline =
            |at: usize| self.has_before(&[By, Terms], at, BY_REACH) && self.is_of_paying(at);
        self.dates.iter().filter(move |(at, _)| is_deadline(*at)).map(|(_, date)| *date)
    }

    /// The ends of the times that it gives to pay, in the order in which it gives them.
    pub(super) fn ends_of_terms(&self, issued: Date) -> Vec<Date> {
        let periods = self.counts.iter().filter_map(|&(at, count)| {
            let unit =
                self.unit_of(at).filter(|_| count <= LONGEST_TERM && self.is_of_paying(at))?;
            self.end_of(issued, at, count, unit)
        });
        let mut ends: Vec<_> = periods.collect();
        ends.dedup();
        if ends.is_empty() {
            ends.extend(self.without_days(issued));
        }
        ends
    }

    fn unit_of(&self, at: usize) -> Option<Cue> {
        let follows = |wanted: &[Cue]| {
            self.terms(wanted).find(|term| term.words.start == at + 1).map(|term| term.meaning)
        };
        // In `2/10 net 30` the ten is not the net term.
        let is_before_count = self.counts.iter().any(|(other, _)| *other == at + 2);
        let is_bare = self.has_before(&[Net], at, 0)
            || (follows(&[Net]).is_some() && !is_before_count)
            || follows(&MONTH_ENDS).is_some();
        // In `30/60/90 gg` the last count has the unit for all.
        let shared = || {
            self.counts.iter().find(|(next, _)| *next == at + 1 && !self.has(&[Net]))?;
            self.unit_of(at + 1)
        };
        follows(&UNITS).or(is_bare.then_some(Days)).or_else(shared)
    }

    /// Whether the time limit at this place is for paying, going by the cue that is nearest to it.
    fn is_of_paying(&self, at: usize) -> bool {
        // "Must be paid" asks as "pay" does.
        let asks = |cue: &Cue| {
            OF_PAYING.contains(cue) || [Paid, PaidInFull].contains(cue) && self.has(&[Obligation])
        };
        let tells = |cue: &Cue| asks(cue) || OF_SOMETHING_ELSE.contains(cue);
        let mut telling = self.cues.iter().filter(|term| tells(&term.meaning));
        let before = telling.clone().rfind(|term| term.words.start <= at);
        match before.or_else(|| telling.next()) {
            // In `late payment after 30 days` the payment is what the penalty is for.
            Some(term) => {
                asks(&term.meaning) && !self.has_before(&OF_SOMETHING_ELSE, term.words.start, 2)
            }
            None => {
                self.words.len() <= SHORT_SENTENCE
                    && self.sums.is_empty()
                    && (self.has(&[Net, NextMonthEnd])
                        || self.has(&MONTH_ENDS) && self.has(&[Days]))
            }
        }
    }

    fn end_of(&self, issued: Date, at: usize, count: u16, unit: Cue) -> Option<Date> {
        let days = i64::from(count) * if unit == Weeks { 7 } else { 1 };
        let after = |day: Date| day.checked_add(days.days()).ok();
        if unit == WorkingDays {
            let is_working =
                |day: &Date| !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday);
            let later = issued.series(1.day()).skip(1).filter(is_working);
            return later.take(count.into()).last();
        }
        let Some(month_end) = self.terms(&MONTH_ENDS).next() else { return after(issued) };
        if month_end.meaning == FromMonthEnd || month_end.words.start < at {
            return after(issued.last_of_month());
        }
        let reached = match month_end.meaning {
            ToCommercialMonthEnd if count.is_multiple_of(COMMERCIAL_MONTH) => {
                issued.checked_add(i64::from(count / COMMERCIAL_MONTH).months()).ok()?
            }
            _ => after(issued)?,
        };
        // `Fin de mois le 10` is the tenth of the month after.
        let is_day = |(at, day): &&(usize, u16)| {
            self.has_before(&MONTH_ENDS, *at, 1) && *day <= 31 && self.unit_of(*at).is_none()
        };
        let day = self.counts.iter().find(is_day).map_or(0, |(_, day)| i64::from(*day));
        reached.last_of_month().checked_add(day.days()).ok()
    }

    fn without_days(&self, issued: Date) -> Option<Date> {
        let says = |wanted: &[Cue]| self.terms(wanted).find(|it| self.is_of_paying(it.words.start));
        let next_month = issued.last_of_month().tomorrow().ok()?;
        if says(&[NextMonthEnd]).is_some() {
            Some(next_month.last_of_month())
        } else if let Some(month) = says(&[NextMonth]) {
            let (_, day) = self.counts.iter().rfind(|(at, _)| *at < month.words.start)?;
            next_month.with().day(i8::try_from(*day).ok()?).build().ok()
        } else if says(&MONTH_ENDS).is_some() {
            Some(issued.last_of_month())
        } else {
            says(&[AtOnce]).filter(|_| !self.is_hedged()).map(|_| issued)
        }
    }
}
