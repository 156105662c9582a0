//! A phrase of the document with its terms looked up, and the snippets within one.

use core::{cell::OnceCell, ops::Range};

use countersign_domain::{
    evidence::{Cited, Source},
    message::{Bounds, PageSize, Place, Span},
};
use jiff::civil::Date;

use super::{
    tokens::{Token, tokenise},
    vocabulary::{Label, Labels, VOCABULARY},
};
use crate::prelude::*;

/// Keeps the work on one phrase bounded. No field lies deeper than this in a line.
const MAX_TOKENS: usize = 200;

/// A box in points, from the top left corner of its page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub(super) left: f32,
    pub(super) top: f32,
    pub(super) right: f32,
    pub(super) bottom: f32,
}

impl Rect {
    pub(super) fn on(page: PageSize, bounds: Bounds) -> Self {
        Self {
            left: bounds.left * page.width,
            top: bounds.top * page.height,
            right: bounds.right * page.width,
            bottom: bounds.bottom * page.height,
        }
    }

    pub(super) fn middle(self) -> f32 {
        (self.top + self.bottom) / 2.0
    }

    pub(super) fn height(self) -> f32 {
        self.bottom - self.top
    }

    /// How much width two boxes share; below zero, the gap between them.
    pub(super) fn shared_width(self, other: Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    pub(super) fn shares_row(self, other: Self) -> bool {
        let shorter = self.height().min(other.height());
        self.bottom.min(other.bottom) - self.top.max(other.top) > 0.45 * shorter
    }
}

/// Where a phrase stands, and how it is set.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setting {
    pub(super) page: u32,
    pub(super) paper: PageSize,
    pub(super) rect: Rect,
    pub(super) size: f32,
    pub(super) bold: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) tokens: Range<usize>,
    pub(super) key: &'static str,
    pub(super) labels: Labels,
}

#[derive(Debug)]
pub(super) struct Phrase<'a> {
    pub(super) span: &'a Span,
    /// Its place in the layout, which runs down each page in turn.
    pub(super) index: usize,
    pub(super) at: Setting,
    pub(super) tokens: Vec<Token>,
    pub(super) terms: Vec<Term>,
    pub(super) memo: Memo,
}

/// What many rules ask of each phrase, worked out once. Neighbours are by their index.
#[derive(Debug, Default)]
pub(super) struct Memo {
    pub(super) codes: OnceCell<Vec<Range<usize>>>,
    /// Each with what it is if the day comes first, and if the month does.
    pub(super) dates: OnceCell<Vec<(Range<usize>, EitherOrder)>>,
    /// The name that it opens with.
    pub(super) name: OnceCell<Option<Range<usize>>>,
    pub(super) left: OnceCell<Option<usize>>,
    pub(super) right: OnceCell<Option<usize>>,
    pub(super) just_above: OnceCell<Option<usize>>,
}

type EitherOrder = [Option<Date>; 2];

impl<'a> Phrase<'a> {
    /// `None` where these bytes of the span are blank.
    pub(super) fn new(span: &'a Span, bytes: Range<usize>, at: Setting) -> Option<Self> {
        let tokens = tokenise(&span.text, bytes, MAX_TOKENS);
        let terms = look_up(&tokens);
        (!tokens.is_empty()).then_some(Self {
            span,
            index: 0,
            at,
            tokens,
            terms,
            memo: Memo::default(),
        })
    }

    pub(super) fn snippet(&self, tokens: Range<usize>) -> Snippet<'_> {
        Snippet { phrase: self, start: tokens.start, end: tokens.end.max(tokens.start) }
    }

    pub(super) fn whole(&self) -> Snippet<'_> {
        self.snippet(0..self.tokens.len())
    }

    pub(super) fn term_at(&self, token: usize) -> Option<&Term> {
        let term = self.terms.get(self.terms.partition_point(|term| term.tokens.end <= token))?;
        term.tokens.contains(&token).then_some(term)
    }

    pub(super) fn is_labelled(&self, token: usize, label: Label) -> bool {
        self.term_at(token).is_some_and(|term| term.labels.has(label))
    }

    /// The token at this place, if it touches the one before it.
    pub(super) fn joined(&self, token: usize) -> Option<&Token> {
        self.tokens.get(token).filter(|token| !token.spaced)
    }

    /// How far down its page it stands, from 0 to 1.
    pub(super) fn depth(&self) -> f32 {
        (self.at.rect.top / self.at.paper.height).clamp(0.0, 1.0)
    }
}

fn look_up(tokens: &[Token]) -> Vec<Term> {
    let (mut terms, mut at) = (Vec::new(), 0);
    let may_have_address = tokens.iter().any(|token| token.first() == '@' || opens_link(token));
    while at < tokens.len() {
        // `invoice@example.com` is no title.
        if may_have_address && let Some(length) = web_address(&tokens[at..]) {
            at += length;
        } else if let Some((length, key, labels)) =
            VOCABULARY.longest(&tokens[at..]).or_else(|| VOCABULARY.compound(&tokens[at]))
        {
            terms.push(Term { tokens: at..at + length, key, labels });
            at += length;
        } else {
            at += 1;
        }
    }
    let regions = terms.iter().filter(|term| is_region(term, tokens, &terms));
    let regions: Vec<_> = regions.map(|term| term.tokens.start).collect();
    terms.retain(|term| !regions.contains(&term.tokens.start));
    terms
}

/// In `00184 Roma (RM)` and `Porto Alegre RS 90010` the letters follow a town, and are no currency.
fn is_region(term: &Term, tokens: &[Token], terms: &[Term]) -> bool {
    if !term.labels.has(Label::Currency)
        || !term.key.bytes().all(|it| it.is_ascii_alphabetic())
        || term.key.len() > 3
    {
        return false;
    }
    let is_town = |at: usize| {
        let known = terms.iter().find(|term| term.tokens.contains(&at));
        let word = &tokens[at];
        word.is_word()
            && !word.is_lower_case()
            && known.is_none_or(|it| it.labels.has(Label::Country))
    };
    let has_fraction =
        tokens.windows(3).any(|it| it[0].is_digits() && it[1].is_any(".,") && !it[2].spaced);
    let has_postcode = tokens.iter().any(|token| token.is_digits() && token.key.len() == 5);
    let Some(before) = (0..term.tokens.start).rfind(|at| !tokens[*at].is_sign()) else {
        return false;
    };
    let is_country =
        terms.iter().any(|it| it.tokens.contains(&before) && it.labels.has(Label::Country));
    let is_bracketed = tokens[term.tokens.start - 1].is_any("(");
    let is_short = term.key.len() == 2;
    is_town(before)
        && !has_fraction
        && (is_short && (has_postcode || is_bracketed) || is_country && term.key == "sar")
}

/// The length of the e-mail or web address that these tokens begin with.
pub(super) fn web_address(tokens: &[Token]) -> Option<usize> {
    let first = tokens.first().filter(|first| !first.is_sign())?;
    let is_link = opens_link(first);
    let belongs = |token: &&Token| !token.spaced && (is_link || !token.is_any(":,;<>()"));
    let length = 1 + tokens[1..].iter().take_while(belongs).count();
    (is_link || tokens[..length].iter().any(|token| token.is_any("@"))).then_some(length)
}

fn opens_link(token: &Token) -> bool {
    matches!(token.key.as_str(), "www" | "http" | "https")
}

pub(super) fn web_addresses<'s>(phrase: &'s Phrase<'s>) -> impl Iterator<Item = Snippet<'s>> {
    let starts = (0..phrase.tokens.len())
        .filter(|at| phrase.tokens[*at].spaced || phrase.tokens[at - 1].is_any(":<("));
    starts.filter_map(|at| Some(phrase.snippet(at..at + web_address(&phrase.tokens[at..])?)))
}

/// Consecutive tokens of one phrase: a value, a caption or a name. It may be empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Snippet<'a> {
    pub(super) phrase: &'a Phrase<'a>,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl<'a> Snippet<'a> {
    pub(super) fn tokens(self) -> &'a [Token] {
        &self.phrase.tokens[self.start..self.end]
    }

    pub(super) fn is_whole(self) -> bool {
        self.tokens().len() == self.phrase.tokens.len()
    }

    pub(super) fn bytes(self) -> Range<usize> {
        let ends = self.tokens().first().zip(self.tokens().last());
        ends.map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
    }

    pub(super) fn text(self) -> &'a str {
        &self.phrase.span.text[self.bytes()]
    }

    /// Its letters and digits, folded.
    pub(super) fn key(self) -> String {
        let tokens = self.tokens().iter().filter(|token| !token.is_sign());
        tokens.map(|token| token.key.as_str()).collect()
    }

    pub(super) fn key_length(self) -> usize {
        self.tokens().iter().filter(|token| !token.is_sign()).map(|token| token.key.len()).sum()
    }

    pub(super) fn source(self) -> Source {
        self.phrase.span.cite_part(self.bytes())
    }

    pub(super) fn cite<T>(self, value: T) -> Cited<T> {
        Cited::new(value, self.source())
    }

    pub(super) fn cite_text(self) -> Cited<String> {
        self.cite(self.text().to_owned())
    }

    pub(super) fn before(self) -> Self {
        self.phrase.snippet(0..self.start)
    }

    pub(super) fn after(self) -> Self {
        self.phrase.snippet(self.end..self.phrase.tokens.len())
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.phrase.index == other.phrase.index && self.start < other.end && other.start < self.end
    }

    pub(super) fn terms(self) -> impl DoubleEndedIterator<Item = &'a Term> {
        let within =
            move |term: &&Term| self.start < term.tokens.end && term.tokens.end <= self.end;
        self.phrase.terms.iter().filter(within)
    }

    pub(super) fn labels(self) -> Labels {
        self.terms().fold(Labels::default(), |labels, term| labels.and(term.labels))
    }

    pub(super) fn has(self, label: Label) -> bool {
        self.labels().has(label)
    }

    pub(super) fn has_digits(self) -> bool {
        self.tokens().iter().any(Token::is_digits)
    }

    pub(super) fn ends_with(self, signs: &str) -> bool {
        self.tokens().last().is_some_and(|last| last.is_any(signs))
    }

    pub(super) fn is_capitals(self) -> bool {
        !self.text().chars().any(char::is_lowercase)
    }

    /// Its words that belong to no term, in any script.
    pub(super) fn unknown_words(self) -> impl Iterator<Item = &'a Token> {
        let unknown = (self.start..self.end).filter(move |at| self.phrase.term_at(*at).is_none());
        unknown.map(move |at| &self.phrase.tokens[at]).filter(|token| token.is_word())
    }

    /// How many unknown words dilute it as a caption. Those in another script are a translation.
    pub(super) fn strays(self) -> usize {
        self.unknown_words().filter(|word| word.key.is_ascii() && word.key.len() > 1).count()
    }

    /// Whether it holds only figures, signs and currencies.
    pub(super) fn is_wordless(self) -> bool {
        let is_money = |term: &Term| term.labels.has(Label::Currency) || term.key.len() == 1;
        self.strays() == 0 && self.terms().all(is_money)
    }

    pub(super) fn rect(self) -> Rect {
        let Setting { paper, rect, .. } = self.phrase.at;
        if let Place::Page(on_page) = &self.phrase.span.place {
            let Rect { left, right, .. } = Rect::on(paper, on_page.bounds_of(&self.bytes()));
            return Rect { left, right, ..rect };
        }
        let (whole, part) = (self.phrase.whole().bytes(), self.bytes());
        let step = (rect.right - rect.left) / whole.len() as f32;
        let x = |byte: usize| rect.left + step * byte.saturating_sub(whole.start) as f32;
        Rect { left: x(part.start), right: x(part.end), ..rect }
    }
}
