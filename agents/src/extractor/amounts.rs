//! Reads sums of money as they are written: `1,234.56`, `1.234,56`, `1 234,56`, `1'234.56`, `12€50`.

use compact_str::CompactString;
use rust_decimal::Decimal;

use super::{
    caption::lead_in,
    layout::Layout,
    phrase::{Phrase, Snippet, Term},
    tokens::{DASHES, Token},
    vocabulary::{Label, Labels},
};
use crate::prelude::*;

const GROUP: usize = 3;
/// Anything longer is an identifier, and sums of amounts stay far from overflow.
const MAX_DIGITS: usize = 15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Amount<'a> {
    pub(super) value: Decimal,
    pub(super) snippet: Snippet<'a>,
    /// The currency that is written against it.
    pub(super) currency: Option<&'a Term>,
}

impl Amount<'_> {
    /// Whether it is written as money is, rather than as a count.
    pub(super) fn looks_like_money(&self) -> bool {
        self.currency.is_some() || self.value.scale() == 2
    }
}

/// Every amount, in reading order.
pub(super) fn all<'s>(layout: &'s Layout<'s>) -> Vec<Amount<'s>> {
    among(layout, |_| true)
}

/// Those that are wanted. All figures have a say in which mark is the decimal one.
pub(super) fn among<'s>(
    layout: &'s Layout<'s>,
    is_wanted: impl Fn(&Snippet) -> bool,
) -> Vec<Amount<'s>> {
    let figures: Vec<Snippet> = layout.phrases.iter().flat_map(figures).collect();
    let count =
        |mark| figures.iter().filter(|snippet| plain_decimal_mark(**snippet) == Some(mark)).count();
    let (points, commas) = (count('.'), count(','));
    let mark = (points != commas).then_some(if points > commas { '.' } else { ',' });
    let amounts = figures.into_iter().filter(is_wanted).filter_map(|snippet| read(snippet, mark));
    let signed = |amount: Amount<'s>| {
        let is_ours = amount.value > Decimal::ZERO
            && amount.looks_like_money()
            && is_in_our_favour(layout, amount);
        if is_ours { Amount { value: -amount.value, ..amount } } else { amount }
    };
    amounts.map(signed).collect()
}

/// As in `82.00 CR`, `£82.00 in credit` and `Guthaben: 82,00 €`.
fn is_in_our_favour(layout: &Layout, amount: Amount) -> bool {
    let (snippet, marks) = (amount.snippet, Labels::of(&[Label::CreditMark, Label::InCredit]));
    let is_mark = |words: Snippet| {
        let next = words.terms().find(|term| !term.labels.has(Label::Currency));
        next.is_some_and(|term| {
            term.labels.meets(marks)
                && words.phrase.snippet(words.start..term.tokens.start).strays() == 0
                && term.tokens.start <= words.start + 2
        })
    };
    let in_next_cell = || {
        let cell = layout.right_of(snippet.phrase).map(Phrase::whole);
        cell.is_some_and(|cell| cell.tokens().len() == 1 && cell.has(Label::CreditMark))
    };
    let caption = || {
        let left = layout.left_of(snippet.phrase).filter(|_| snippet.before().is_wordless());
        left.map_or(lead_in(snippet), Phrase::whole)
    };
    is_mark(snippet.after())
        || in_next_cell()
        || caption().has(Label::InCredit) && !caption().has_digits()
}

/// The runs of digits and separators that stand free of any code, date or percentage.
fn figures<'s>(phrase: &'s Phrase<'s>) -> Vec<Snippet<'s>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < phrase.tokens.len() {
        if phrase.tokens[at].is_digits() {
            let snippet = phrase.snippet(at..figure_end(phrase, at));
            found.extend(stands_free(snippet).then_some(snippet));
            at = snippet.end;
        } else {
            at += 1;
        }
    }
    found
}

fn figure_end(phrase: &Phrase, start: usize) -> usize {
    let mut end = start + 1;
    let mut may_group_by_space = phrase.tokens[start].key.len() <= GROUP;
    loop {
        let is_group = |token: &Token| token.is_digits() && token.key.len() == GROUP;
        if phrase.joined(end).is_some_and(|mark| mark.is_any(".,'’‘`´€"))
            && phrase.joined(end + 1).is_some_and(Token::is_digits)
        {
            may_group_by_space = false;
            end += 2;
        } else if may_group_by_space && phrase.tokens.get(end).is_some_and(is_group) {
            end += 1;
        } else {
            return end;
        }
    }
}

fn stands_free(snippet: Snippet) -> bool {
    let phrase = snippet.phrase;
    let is_code =
        |at: usize| !phrase.tokens[at].is_sign() && !phrase.is_labelled(at, Label::Currency);
    let is_link = |at: usize| phrase.tokens[at].is_any("/_") || phrase.tokens[at].is_any(DASHES);
    let touches = |at: usize| phrase.joined(at).is_some();
    let (start, end) = (snippet.start, snippet.end);
    let tied_before = touches(start)
        && (is_code(start - 1) || (is_link(start - 1) && touches(start - 1) && is_code(start - 2)));
    let tied_after = touches(end)
        && (is_code(end) && !phrase.is_labelled(end, Label::CreditMark)
            || (is_link(end) && touches(end + 1) && phrase.tokens[end + 1].is_digits()));
    !tied_before && !tied_after && !phrase.tokens.get(end).is_some_and(|next| next.is_any("%"))
}

/// The decimal mark of a figure that ends in cents.
fn plain_decimal_mark(snippet: Snippet) -> Option<char> {
    let [.., mark, cents] = snippet.tokens() else { return None };
    let is_first =
        snippet.tokens().iter().filter(|token| token.first() == mark.first()).count() == 1;
    (mark.is_any(".,") && cents.key.len() == 2 && is_first).then(|| mark.first())
}

fn read(snippet: Snippet<'_>, document_mark: Option<char>) -> Option<Amount<'_>> {
    let (whole, fraction) = split(snippet.tokens(), document_mark);
    let groups = whole.iter().filter(|token| token.is_digits()).map(|token| token.key.as_str());
    let mut middle = groups.clone();
    // Indian grouping has pairs before the last three digits.
    let is_grouped = middle.next().zip(middle.next_back()).is_none_or(|(first, last)| {
        first.len() <= GROUP
            && last.len() == GROUP
            && middle.all(|group| (2..=GROUP).contains(&group.len()))
    });
    let digits: CompactString = groups.chain([fraction]).collect();
    if !is_grouped || digits.len() > MAX_DIGITS {
        return None;
    }
    let value = Decimal::try_new(digits.parse().ok()?, fraction.len() as u32).ok()?;
    let value = if is_negative(snippet) && !value.is_zero() { -value } else { value };
    Some(Amount { value, snippet, currency: currency_beside(snippet) })
}

/// Parts the whole number from the fraction. `1.500` is 1.5 only where the document's other
/// figures use that mark for decimals.
fn split(tokens: &[Token], document_mark: Option<char>) -> (&[Token], &str) {
    let [whole @ .., mark, last] = tokens else { return (tokens, "") };
    let is_repeated = whole.iter().any(|token| token.first() == mark.first());
    let is_decimal = last.key.len() != GROUP
        || whole.iter().any(Token::is_sign)
        || whole.first().is_some_and(|first| first.key == "0" || first.key.len() > GROUP)
        || document_mark == Some(mark.first());
    if mark.is_any(".,€") && !is_repeated && is_decimal {
        (whole, &last.key)
    } else {
        (tokens, "")
    }
}

fn currency_before<'a>(snippet: Snippet<'a>) -> Option<&'a Term> {
    let skipped = snippet.before().tokens().iter().rev().take(2);
    let skipped = skipped.take_while(|token| token.is_any(".:(") || token.is_any(DASHES)).count();
    let term = snippet.phrase.term_at(snippet.start.checked_sub(skipped + 1)?)?;
    term.labels.has(Label::Currency).then_some(term)
}

fn currency_beside<'a>(snippet: Snippet<'a>) -> Option<&'a Term> {
    let no_cents = snippet.after().tokens().iter().take(2);
    let skipped = no_cents.take_while(|token| token.is_any(".,") || token.is_any(DASHES)).count();
    let after = snippet
        .phrase
        .term_at(snippet.end + skipped)
        .filter(|term| term.labels.has(Label::Currency));
    // In `$10.00 CAD` the code says more than the sign.
    [after, currency_before(snippet)]
        .into_iter()
        .flatten()
        .max_by_key(|term| term.key.chars().count())
}

fn is_negative(snippet: Snippet) -> bool {
    let phrase = snippet.phrase;
    let start = currency_before(snippet).map_or(snippet.start, |currency| currency.tokens.start);
    let has_minus_at = |at: usize| {
        // With a space on each side, a dash after words only parts them from the amount.
        at > 0 && phrase.tokens[at - 1].is_any(DASHES) && (at == 1 || phrase.joined(at).is_some())
    };
    let is_bracketed = start == 1 && phrase.tokens[0].is_any("(") && phrase.whole().ends_with(")");
    let has_trailing_minus = snippet.tokens().len() > 1
        && phrase.joined(snippet.end).is_some_and(|next| next.is_any(DASHES));
    has_minus_at(start) || has_minus_at(snippet.start) || is_bracketed || has_trailing_minus
}
