//! A sentence, reduced to its cues and the figures between them.

use alloc::collections::BTreeMap;
use core::{iter::successors, ops::Range};

use countersign_domain::{
    evidence::{Source, Sources},
    message::SpanId,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::Cue;
use crate::{
    extractor::{
        amounts::Amount,
        calendar::{DateOrder, dates_in},
        layout::Layout,
        phrase::Snippet,
    },
    prelude::*,
    text::{Lexicon, Passage, Term, Terms, compiled},
};

static CUES: Lexicon<Cue> = Lexicon(compiled!("extractor/wording/cues"));
static NUMBERS: Lexicon<u16> = Lexicon(compiled!("extractor/wording/numbers"));

/// A line of up to so many words is a caption or a stamp, and no sentence.
pub(super) const SHORT_LINE: usize = 5;
/// Text with no full stop is cut into sentences of this many words, which bounds the work on each.
const MAX_WORDS: usize = 80;
/// A quantity and a unit may stand between an item and its price.
const MAX_CELLS: usize = 4;
/// How many words before a cue, and after it, a negation reaches.
const NEGATION_REACH: (usize, usize) = (4, 1);
/// As in `30gg` and `net30`.
const DAY_SUFFIXES: [&str; 8] = ["d", "days", "tage", "dagen", "j", "jours", "dias", "gg"];
const NET_PREFIXES: [&str; 2] = ["net", "n"];

/// A value, and the place of its first word.
pub(super) type Placed<T> = (usize, T);

pub(in crate::extractor) struct Sentence {
    pub(super) words: Range<usize>,
    pub(super) cues: Vec<Term<Cue>>,
    pub(super) counts: Vec<Placed<u16>>,
    pub(super) percents: Vec<Placed<Decimal>>,
    pub(super) dates: Vec<Placed<Date>>,
    /// Without their signs.
    pub(super) sums: Vec<Placed<Decimal>>,
    /// It is the value of a caption such as `Payment method:`.
    pub(super) is_captioned: bool,
    /// It is itself the caption or the heading of a sum.
    pub(super) heads_sum: bool,
    /// It is the caption of a bare number, as `Abonado` is of a subscriber's.
    pub(super) heads_code: bool,
    /// The first sum in the cells that follow in its row.
    pub(super) sum_beside: Option<Decimal>,
    /// Another cell follows in its row.
    pub(super) is_cell: bool,
    /// It has a line to write on.
    pub(super) is_blank: bool,
    pub(super) is_question: bool,
    /// The words that follow a comma or a semicolon.
    clauses: Vec<usize>,
    pub(super) sources: Sources,
}

impl Sentence {
    pub(super) fn has(&self, wanted: &[Cue]) -> bool {
        self.terms(wanted).next().is_some()
    }

    pub(super) fn terms(&self, wanted: &[Cue]) -> impl DoubleEndedIterator<Item = &Term<Cue>> {
        self.cues.iter().filter(|term| wanted.contains(&term.meaning))
    }

    /// Whether one of these cues ends at most `reach` words before this place.
    pub(super) fn has_before(&self, wanted: &[Cue], at: usize, reach: usize) -> bool {
        self.terms(wanted).any(|term| (term.words.end..=term.words.end + reach).contains(&at))
    }

    /// Whether it has one of these cues, and denies none of them.
    pub(super) fn affirms(&self, wanted: &[Cue]) -> bool {
        let (before, after) = NEGATION_REACH;
        let is_denied = |term: &Term<Cue>| {
            self.has_before(&[Cue::Negation], term.words.start, before)
                || self.terms(&[Cue::Negation]).any(|negation| {
                    (term.words.end..term.words.end + after).contains(&negation.words.start)
                })
        };
        self.has(wanted) && !self.terms(wanted).any(is_denied)
    }

    /// Whether it only says what could be. In `We will collect it, so you can relax` the offer comes
    /// too late for that.
    pub(super) fn is_hedged(&self) -> bool {
        let stated = self.terms(&[Cue::Takes, Cue::Debits, Cue::PaidInFull]).next();
        let end = stated.and_then(|term| self.clauses.iter().find(|at| **at >= term.words.end));
        let is_offer =
            self.terms(&[Cue::Offer]).any(|it| end.is_none_or(|end| it.words.start < *end));
        self.is_question || is_offer || self.has(&[Cue::Condition])
    }

    pub(super) fn is_of_this_bill(&self) -> bool {
        let aside = [Cue::Failure, Cue::Refund, Cue::Earlier, Cue::Penalty, Cue::Part];
        !self.is_hedged() && !self.has(&aside)
    }

    /// Whether these cues are all of its words.
    pub(super) fn is_only(&self, wanted: &[Cue]) -> bool {
        self.words.clone().all(|at| self.terms(wanted).any(|term| term.words.contains(&at)))
    }
}

/// Whether an excerpt begins within one of these.
pub(super) fn covers(sources: &Sources, excerpt: &Source) -> bool {
    let Source::Excerpt { span, bytes } = excerpt else { return false };
    sources.iter().any(|own| {
        matches!(own, Source::Excerpt { span: own, bytes: whole }
            if own == span && whole.contains(&bytes.start))
    })
}

#[derive(Clone, Copy)]
enum Figure {
    /// `None` if the order of its day and month is unknown.
    Date(Option<Date>),
    Sum(Decimal),
}

/// The dates and sums of a layout by their span and first byte, each with the byte that it ends at.
struct Figures(BTreeMap<(SpanId, usize), (usize, Figure)>);

impl Figures {
    fn of(layout: &Layout, amounts: &[Amount], order: Option<DateOrder>) -> Self {
        let placed = |snippet: Snippet, figure| {
            let bytes = snippet.bytes();
            ((snippet.phrase.span.id, bytes.start), (bytes.end, figure))
        };
        let sums = amounts.iter().filter(|amount| amount.looks_like_money());
        let sums = sums.map(|amount| placed(amount.snippet, Figure::Sum(amount.value.abs())));
        let dates = layout.phrases.iter().flat_map(dates_in);
        let dates = dates.map(|date| placed(date.snippet, Figure::Date(date.read(order))));
        Self(sums.chain(dates).collect())
    }

    fn in_word(&self, passage: &Passage, at: usize) -> Option<(usize, Figure)> {
        let (span, bytes) = (passage.span(at).id, passage.bytes(at));
        self.0.range((span, bytes.start)..(span, bytes.end)).next().map(|(_, found)| *found)
    }

    /// The sum in a word's line, if that holds little else.
    fn sum_in_cell(&self, passage: &Passage, at: usize) -> Option<Decimal> {
        const WORDS_IN_SUM: usize = 4;
        let mut words = Some(passage.line(at)).filter(|words| words.len() <= WORDS_IN_SUM)?;
        words.find_map(|at| match self.in_word(passage, at)? {
            (_, Figure::Sum(sum)) => Some(sum),
            (_, Figure::Date(_)) => None,
        })
    }
}

/// Those that have a cue. Most of a long bill is cells that have none.
pub(in crate::extractor) fn sentences(
    layout: &Layout,
    amounts: &[Amount],
    order: Option<DateOrder>,
) -> Vec<Sentence> {
    let passage = Passage::new(layout.spans.clone());
    let figures = Figures::of(layout, amounts, order);
    let (cues, numbers) = (CUES.find(&passage), NUMBERS.find(&passage));
    let bounds = bounds(&passage);
    let captions = captions_of_values(&bounds, &cues, &passage);
    let read = |words: Range<usize>| {
        let (own, caption) = (cues.within(words.clone()), captions.get(&words.start));
        let has_count = words.clone().any(|at| count_at(&passage, at).is_some_and(Count::has_cue));
        if own.is_empty() && caption.is_none() && !has_count {
            return None;
        }
        let handed_on = caption.map(|it| Term { words: words.start..words.start, ..**it });
        let inline = opening_caption(own, &words).filter(|it| it.words != words);
        // One bare word, as `Payment` is, may head a list of ways to pay.
        let is_plain =
            |it: &Term<Cue>| it.words.len() > 1 || passage.after(it.words.start).contains(':');
        let excerpts = passage.excerpts(words.clone()).into_iter();
        let last = words.end - 1;
        let next_cell = passage.beside(last);
        let [beside, below] = [next_cell, passage.below(last)].map(|cell| {
            figures.sum_in_cell(&passage, cell?).filter(|_| !passage.after(last).contains('.'))
        });
        let cells = successors(next_cell, |&cell| passage.beside(passage.line(cell).end - 1));
        let opens_clause = |at: &usize| passage.after(at - 1).contains([',', ';']);
        let mut sentence = Sentence {
            cues: handed_on.into_iter().chain(own.iter().cloned()).collect(),
            counts: Vec::new(),
            percents: Vec::new(),
            dates: Vec::new(),
            sums: Vec::new(),
            is_captioned: caption.copied().into_iter().chain(inline).any(is_plain),
            heads_sum: beside.or(below).is_some(),
            heads_code: next_cell
                .is_some_and(|at| passage.is_number(at) && passage.line(at).len() == 1),
            sum_beside: cells.take(MAX_CELLS).find_map(|cell| figures.sum_in_cell(&passage, cell)),
            is_cell: next_cell.is_some(),
            clauses: words.clone().skip(1).filter(opens_clause).collect(),
            is_blank: words.clone().any(|at| passage.after(at).contains("___")),
            is_question: passage.after(last).contains('?'),
            sources: Sources::gather(excerpts.map(|(span, bytes)| span.cite_part(bytes)))?,
            words: words.clone(),
        };
        sentence.read_figures(&passage, &figures);
        let written_out = numbers.within(words).iter();
        sentence.counts.extend(written_out.map(|number| (number.words.end - 1, number.meaning)));
        sentence.counts.sort_unstable();
        Some(sentence).filter(|it| !it.cues.is_empty())
    };
    bounds.into_iter().filter_map(read).collect()
}

/// The passage's sentences, joined again where a full stop only ended `15.` or `inkl.`
fn bounds(passage: &Passage) -> Vec<Range<usize>> {
    let mut bounds: Vec<Range<usize>> = Vec::new();
    for words in passage.sentences() {
        let goes_on = |last: usize| {
            let is_ordinal = passage.word(last).len() <= 2
                && !passage.before(last).ends_with(['.', ',', '/', '-']);
            !passage.ends_line(last)
                && passage.after(last).starts_with('.')
                && (is_ordinal || !passage.written(words.start).starts_with(char::is_uppercase))
        };
        match bounds.last_mut() {
            Some(previous) if goes_on(previous.end - 1) => previous.end = words.end,
            _ => bounds.push(words),
        }
    }
    let cut = |words: Range<usize>| {
        words.clone().step_by(MAX_WORDS).map(move |at| at..words.end.min(at + MAX_WORDS))
    };
    bounds.into_iter().flat_map(cut).collect()
}

fn opening_caption<'t>(cues: &'t [Term<Cue>], words: &Range<usize>) -> Option<&'t Term<Cue>> {
    let is_caption = |term: &&Term<Cue>| matches!(term.meaning, Cue::Method | Cue::Terms);
    cues.iter().filter(is_caption).find(|term| term.words.start == words.start)
}

/// Each caption that stands alone, by the first word of what is beside it or below.
fn captions_of_values<'t>(
    bounds: &[Range<usize>],
    cues: &'t Terms<Cue>,
    passage: &Passage,
) -> BTreeMap<usize, &'t Term<Cue>> {
    let alone = bounds.iter().filter_map(|words| {
        opening_caption(cues.within(words.clone()), words).filter(|it| it.words == *words)
    });
    let values = alone.flat_map(|caption| {
        let last = caption.words.end - 1;
        let neighbours = match passage.position(last) {
            Some(_) => [passage.beside(last), passage.below(last)],
            None => [passage.following(last), None],
        };
        neighbours.into_iter().flatten().map(move |start| (start, caption))
    });
    values.collect()
}

impl Sentence {
    fn read_figures(&mut self, passage: &Passage, figures: &Figures) {
        let mut at = self.words.start;
        while at < self.words.end {
            let bytes = passage.bytes(at);
            let mut end = bytes.end;
            if let Some((last_byte, figure)) = figures.in_word(passage, at) {
                match figure {
                    Figure::Date(date) => self.dates.extend(date.map(|date| (at, date))),
                    Figure::Sum(sum) => self.sums.push((at, sum)),
                }
                end = last_byte;
            } else if let Some((length, rate)) = percentage(&passage.span(at).text[bytes.start..]) {
                self.percents.push((at, rate));
                end = bytes.start + length;
            } else if let Some(Count { count, is_net, is_days }) = count_at(passage, at) {
                self.cues.extend(is_net.then_some(Term { meaning: Cue::Net, words: at..at }));
                self.cues
                    .extend(is_days.then_some(Term { meaning: Cue::Days, words: at + 1..at + 1 }));
                self.counts.push((at, count));
            }
            let within =
                (at + 1..passage.line(at).end).take_while(|at| passage.bytes(*at).start < end);
            at += 1 + within.count();
        }
        self.cues.sort_by_key(|term| term.words.start);
    }
}

/// A small number, and what is joined to it.
#[derive(Clone, Copy)]
struct Count {
    count: u16,
    is_net: bool,
    is_days: bool,
}

impl Count {
    fn has_cue(self) -> bool {
        self.is_net || self.is_days
    }
}

fn count_at(passage: &Passage, at: usize) -> Option<Count> {
    let word = passage.word(at);
    let rest = word.trim_start_matches(char::is_alphabetic);
    let digits = Some(rest.trim_end_matches(char::is_alphabetic)).filter(|it| it.len() <= 3)?;
    let count = digits.parse().ok()?;
    let (prefix, suffix) = (&word[..word.len() - rest.len()], &rest[digits.len()..]);
    let is_net = NET_PREFIXES.contains(&prefix)
        || (at > 0 && passage.word(at - 1) == "n" && passage.after(at - 1) == "/");
    let is_days = DAY_SUFFIXES.contains(&suffix);
    (is_net || prefix.is_empty()).then_some(Count { count, is_net, is_days })
}

/// The rate that a text opens with, as `2,5 %` does, and the length of its figure.
fn percentage(text: &str) -> Option<(usize, Decimal)> {
    const LONGEST: usize = "100.000".len();
    let is_figure = |byte: &u8| byte.is_ascii_digit() || b".,".contains(byte);
    let (figure, rest) = text.split_at(text.bytes().take(LONGEST).take_while(is_figure).count());
    let is_rate = !figure.is_empty() && rest.trim_start().starts_with('%');
    Some((figure.len(), is_rate.then(|| figure.replace(',', "."))?.parse().ok()?))
}
