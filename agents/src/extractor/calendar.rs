//! Reads dates as they are written, without yet deciding whether the day or the month is first.

use core::ops::{Range, RangeInclusive};

use jiff::civil::Date;

use super::{
    phrase::{Phrase, Snippet},
    tokens::{DASHES, Token},
    vocabulary::{Label, VOCABULARY},
};
use crate::prelude::*;

const YEARS: RangeInclusive<i16> = 1900..=2199;
/// A two-digit year from this one on is in the last century.
const CENTURY_PIVOT: i16 = 70;
/// As in `the 1st of March, 2026`.
const MAX_DATE_TOKENS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A date in the text, with what it would be in each order. One of the two is always there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written<'a> {
    pub(super) snippet: Snippet<'a>,
    day_first: Option<Date>,
    month_first: Option<Date>,
}

impl Written<'_> {
    pub(super) fn read(&self, order: Option<DateOrder>) -> Option<Date> {
        match (self.day_first, self.month_first) {
            (Some(day_first), Some(month_first)) if day_first != month_first => order
                .map(|order| if order == DateOrder::DayFirst { day_first } else { month_first }),
            (day_first, month_first) => day_first.or(month_first),
        }
    }

    /// The order that it gives away by making sense in no other.
    pub(super) fn order(&self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (Some(_), None) => Some(DateOrder::DayFirst),
            (None, Some(_)) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }
}

pub(super) fn dates_in<'s>(phrase: &'s Phrase<'s>) -> Vec<Written<'s>> {
    let find = || {
        let names_month =
            phrase.whole().has_digits() && phrase.tokens.iter().any(|it| month(it).is_some());
        let (mut found, mut at) = (Vec::new(), 0);
        while at < phrase.tokens.len() {
            let date = in_figures(phrase, at)
                .or_else(|| names_month.then(|| with_month_name(phrase, at))?);
            at = date.map_or(at + 1, |date| date.snippet.end);
            found.extend(date.map(|it| (it.snippet.start..at, [it.day_first, it.month_first])));
        }
        found
    };
    let written = |&(ref tokens, [day_first, month_first]): &(Range<usize>, [_; 2])| Written {
        snippet: phrase.snippet(tokens.clone()),
        day_first,
        month_first,
    };
    phrase.memo.dates.get_or_init(find).iter().map(written).collect()
}

fn in_figures<'s>(phrase: &'s Phrase<'s>, at: usize) -> Option<Written<'s>> {
    let [first, mark, second, same_mark, third, ..] = &phrase.tokens[at..] else { return None };
    let snippet = phrase.snippet(at..at + 5);
    let is_marked = (mark.is_any("./") || mark.is_any(DASHES)) && mark.first() == same_mark.first();
    if !is_marked || is_inside_code(snippet, mark.first()) {
        return None;
    }
    let (day_first, month_first) = if first.key.len() == 4 {
        let date = date(first, small(second), third);
        (date, date)
    } else {
        // `2.1.10` is a version.
        let is_short = third.key.len() == 2
            && mark.is_any(".")
            && second.key.len() == 1
            && first.key.len() == 1;
        let day_first = date(third, small(second), first).filter(|_| !is_short);
        let month_first = date(third, small(first), second).filter(|_| !is_short);
        // Nobody who puts the month first writes dots, unless the figures prove it.
        (day_first, if mark.is_any(".") { day_first.or(month_first) } else { month_first })
    };
    day_first.or(month_first).map(|_| Written { snippet, day_first, month_first })
}

fn is_inside_code(snippet: Snippet, mark: char) -> bool {
    let phrase = snippet.phrase;
    let continues = |token: &Token| token.first() == mark || (token.is_word() && token.key != "r");
    let is_range = mark == '-' && phrase.tokens.len() >= snippet.end + 6;
    let before =
        phrase.joined(snippet.start).is_some() && continues(&phrase.tokens[snippet.start - 1]);
    let after = phrase.joined(snippet.end).is_some_and(continues)
        && phrase.joined(snippet.end + 1).is_some();
    let is_time = phrase.joined(snippet.end + 2).is_some_and(|token| token.is_any(":"));
    before || (after && !is_range && !is_time)
}

fn with_month_name<'s>(phrase: &'s Phrase<'s>, at: usize) -> Option<Written<'s>> {
    let opener = &phrase.tokens[at];
    if !opener.is_digits() && month(opener).is_none() {
        return None;
    }
    let counts = |at: &usize| {
        let token = &phrase.tokens[*at];
        let is_ordinal = matches!(token.key.as_str(), "st" | "nd" | "rd" | "th" | "er" | "o");
        let is_padding = token.is_any(".,/'’") || token.is_any(DASHES) || is_ordinal;
        month(token).is_some() || !(is_padding || phrase.is_labelled(*at, Label::Filler))
    };
    let mut parts = (at..phrase.tokens.len()).take(MAX_DATE_TOKENS).filter(counts);
    let (second, last) = (&phrase.tokens[parts.nth(1)?], parts.next()?);
    let third = &phrase.tokens[last];
    let is_year = third.key.len() == 4 || phrase.tokens[last - 1].is_any("'’");
    let date = match (month(opener), month(second)) {
        (None, month @ Some(_)) if opener.key.len() == 4 => date(opener, month, third),
        (None, month @ Some(_)) => date(third, month, opener),
        (month @ Some(_), None) if is_year => date(third, month, second),
        _ => None,
    };
    date.map(|_| Written {
        snippet: phrase.snippet(at..last + 1),
        day_first: date,
        month_first: date,
    })
}

fn month(token: &Token) -> Option<i8> {
    token.is_word().then(|| VOCABULARY.month(&token.key))?
}

fn small(token: &Token) -> Option<i8> {
    token.key.parse().ok().filter(|_| token.key.len() <= 2)
}

fn date(year: &Token, month: Option<i8>, day: &Token) -> Option<Date> {
    let year = match (year.key.len(), year.key.parse::<i16>().ok()?) {
        (2, short) if short < CENTURY_PIVOT => 2000 + short,
        (2, short) => 1900 + short,
        (4, year) if YEARS.contains(&year) => year,
        _ => return None,
    };
    Date::new(year, month?, small(day)?).ok()
}
