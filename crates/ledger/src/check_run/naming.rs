//! Which of a supplier's bills a payment's reference names. ERPs wrap a number in captions, dates
//! and other numbers, so the reference is searched for the numbers that we know.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::LazyLock,
};

use countersign_domain::{
    number::{groups, is_digits, number_index, same_number},
    text::{Words, glyphs::latin},
};
use serde::Deserialize;

/// Enough for a Swiss QR reference, written with its spaces.
const MOST_GROUPS: usize = 8;
/// A shorter number is more often a count, unless a caption says otherwise.
const SHORTEST_NUMBER: usize = 3;
/// Fewer digits do not stand for a number that has letters too.
const SHORTEST_TAIL: usize = 4;
/// A reference with fewer digits is often our customer number, and the same on every invoice.
const SHORTEST_REFERENCE: usize = 9;
/// Those of NACHA, Bacs and SEPA. A reference that fills one was probably cut.
const FIELD_WIDTHS: [usize; 3] = [15, 18, 140];

#[derive(Deserialize)]
struct Vocabulary {
    captions: Words,
    fillers: Words,
    months: Words,
}

static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| toml::from_str(include_str!("references.toml")).expect("it is built in"));

/// The numbers of one supplier's bills.
#[derive(Default)]
pub(super) struct Numbers {
    by_index: BTreeMap<String, Vec<String>>,
    /// Other ways to name a bill, each with the bill's number.
    aliases: BTreeMap<String, Vec<(String, String)>>,
    shapes: BTreeSet<String>,
}

impl Numbers {
    pub(super) fn add(&mut self, number: &str) {
        self.by_index.entry(number_index(number)).or_default().push(number.to_owned());
        self.shapes.insert(shape(number));
        let tail = number.trim_start_matches(|c: char| !c.is_ascii_digit());
        if tail != number && digits_in(tail) >= SHORTEST_TAIL {
            self.add_alias(tail, number);
        }
    }

    /// The reference that the supplier asks to be paid under, in place of the number.
    pub(super) fn add_reference(&mut self, reference: &str, number: &str) {
        if digits_in(reference) >= SHORTEST_REFERENCE {
            self.add_alias(reference, number);
        }
    }

    fn add_alias(&mut self, alias: &str, number: &str) {
        let known = self.aliases.entry(number_index(alias)).or_default();
        known.push((alias.to_owned(), number.to_owned()));
    }

    fn find(&self, written: &str, is_own_word: bool) -> Option<&String> {
        let index = number_index(written);
        let mut numbers = self.by_index.get(&index).into_iter().flatten();
        numbers.find(|number| same_number(number, written)).or_else(|| {
            let aliases = self.aliases.get(&index).filter(|_| is_own_word)?.iter();
            let mut meant = aliases.filter(|(alias, _)| same_number(alias, written));
            let (_, number) = meant.next()?;
            meant.all(|(_, other)| same_number(other, number)).then_some(number)
        })
    }
}

fn digits_in(text: &str) -> usize {
    text.chars().filter(char::is_ascii_digit).count()
}

/// Equal for the numbers of one series.
fn shape(number: &str) -> String {
    let groups = groups(number);
    let has_letters = groups.iter().any(|group| !is_digits(group));
    let part = |group: &String| match is_digits(group) {
        true if has_letters => "#".to_owned(),
        true => "#".repeat(group.len()),
        false => group.clone(),
    };
    groups.iter().map(part).collect::<Vec<_>>().join("-")
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Naming {
    /// As the bills have them, in the reference's order, each once.
    pub(super) known: Vec<String>,
    /// What is written as an invoice's number, and is that of no bill that we know.
    pub(super) unknown: Option<String>,
}

impl Naming {
    pub(super) fn of(reference: &str, books: &[&Numbers]) -> Self {
        let text = Text::new(reference);
        let (mut naming, mut start) = (Self::default(), 0);
        while start < text.groups.len() {
            let find = |span: &Range<usize>| {
                let (written, is_own_word) = (text.of(span), text.begins_a_word(span.start));
                books.iter().find_map(|numbers| numbers.find(written, is_own_word))
            };
            if let Some((end, number)) = text.spans(start).find_map(|it| Some((it.end, find(&it)?)))
            {
                if !naming.known.iter().any(|known| same_number(known, number)) {
                    naming.known.push(number.clone());
                }
                start = end;
                continue;
            }
            let is_cut = |span: &Range<usize>| {
                span.end == text.groups.len()
                    && !naming.known.is_empty()
                    && FIELD_WIDTHS.contains(&reference.len())
            };
            let is_of_a_series = |span: &Range<usize>| {
                let shape = shape(text.of(span));
                books.iter().any(|numbers| numbers.shapes.contains(&shape))
            };
            let number = text.word_at(start).filter(|_| text.follows_a_caption(start));
            let number = number.filter(|it| !text.is_in_a_date(it) && digits_in(text.of(it)) > 0);
            let number = text.words(start).find(is_of_a_series).or(number);
            // A known number may begin further into the same word.
            let is_unknown = |span: &Range<usize>| {
                !is_cut(span) && span.clone().all(|at| text.spans(at).all(|it| find(&it).is_none()))
            };
            let number = number.filter(is_unknown).map(|span| text.of(&span).to_uppercase());
            naming.unknown = naming.unknown.or(number);
            start += 1;
        }
        naming
    }
}

/// A reference as runs of letters and runs of digits. A span is a range of those.
struct Text {
    text: String,
    groups: Vec<Range<usize>>,
}

impl Text {
    fn new(reference: &str) -> Self {
        let text = latin(reference);
        let characters: Vec<_> = text.char_indices().collect();
        let class = |c: char| (c.is_alphanumeric(), c.is_ascii_digit());
        let runs = characters.chunk_by(|one, other| class(one.1) == class(other.1));
        let bytes = |run: &[(usize, char)]| {
            run[0].0..run[0].0 + run.iter().map(|(_, c)| c.len_utf8()).sum::<usize>()
        };
        let groups = runs.filter(|run| run[0].1.is_alphanumeric()).map(bytes).collect();
        Self { text, groups }
    }

    fn of(&self, span: &Range<usize>) -> &str {
        &self.text[self.groups[span.start].start..self.groups[span.end - 1].end]
    }

    /// Empty past the end.
    fn group(&self, at: usize) -> &str {
        self.groups.get(at).map_or("", |bytes| &self.text[bytes.clone()])
    }

    /// What stands between a group and the one before it. At either end, a space.
    fn gap_before(&self, at: usize) -> &str {
        match (at.checked_sub(1).and_then(|it| self.groups.get(it)), self.groups.get(at)) {
            (Some(before), Some(group)) => &self.text[before.end..group.start],
            _ => " ",
        }
    }

    fn begins_a_word(&self, at: usize) -> bool {
        !["", "-"].contains(&self.gap_before(at)) || self.follows_a_caption(at)
    }

    fn follows_a_caption(&self, at: usize) -> bool {
        let mut before = (0..at).rev().map(|it| self.group(it));
        let word = before.find(|word| !VOCABULARY.fillers.contains(word));
        word.is_some_and(|word| VOCABULARY.captions.contains(word))
    }

    /// Those that begin here and could be a number, longest first.
    fn spans(&self, start: usize) -> impl Iterator<Item = Range<usize>> {
        let ends = start + 1..=self.groups.len().min(start + MOST_GROUPS);
        ends.rev().map(move |end| start..end).filter(|span| {
            let stands_out = self.of(span).len() >= SHORTEST_NUMBER
                || span.len() == self.groups.len()
                || self.follows_a_caption(span.start);
            stands_out && !self.is_in_a_date(span)
        })
    }

    /// The spans from here that neither begin nor end inside a word.
    fn words(&self, start: usize) -> impl Iterator<Item = Range<usize>> {
        let is_whole =
            |it: &Range<usize>| self.begins_a_word(it.start) && self.begins_a_word(it.end);
        self.spans(start).filter(is_whole)
    }

    /// From here to the next space.
    fn word_at(&self, start: usize) -> Option<Range<usize>> {
        let mut ends = start + 1..=self.groups.len().min(start + MOST_GROUPS);
        ends.find(|end| self.gap_before(*end).contains(' ')).map(|end| start..end)
    }

    /// Whether the span is a part of a date. A whole one may be a number, as 1/11/2026 is in Poland.
    fn is_in_a_date(&self, span: &Range<usize>) -> bool {
        let starts = span.start.saturating_sub(2)..=span.start;
        starts.filter_map(|it| self.date_at(it)).any(|date| date != *span && span.end <= date.end)
    }

    fn date_at(&self, start: usize) -> Option<Range<usize>> {
        let [first, second, third] = [0, 1, 2].map(|offset| self.group(start + offset));
        let up_to = |most, it: &str| {
            it.len() <= 2 && it.parse().is_ok_and(|it: u8| (1..=most).contains(&it))
        };
        let is_year = |it: &str| it.parse().is_ok_and(|year: u16| (1990..2100).contains(&year));
        let is_month = |it: &str| VOCABULARY.months.contains(it);
        let gap = self.gap_before(start + 1);
        let in_digits = [".", "/", "-"].contains(&gap)
            && gap == self.gap_before(start + 2)
            && (up_to(31, first) && up_to(31, second) && (is_year(third) || up_to(99, third))
                || is_year(first) && up_to(12, second) && up_to(31, third));
        let in_words = is_year(third)
            && (up_to(31, first) && is_month(second) || is_month(first) && up_to(31, second));
        let length = if in_digits || in_words { 3 } else { 2 };
        (length == 3 || is_month(first) && is_year(second)).then_some(start..start + length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn naming(numbers: &str, reference: &str) -> (String, String) {
        let mut book = Numbers::default();
        numbers.split(", ").for_each(|number| book.add(number));
        let Naming { known, unknown } = Naming::of(reference, &[&book]);
        (known.join(", "), unknown.unwrap_or_default())
    }

    #[test]
    fn a_number_is_found_whatever_is_written_around_it() {
        for (numbers, reference, named) in [
            ("RW-2026-1, RW-2026-12", "Rg.RW-2026-12", "RW-2026-12"),
            ("RW-2026-12, 2026", "/INV/RW-2026-12 1.12.2026", "RW-2026-12"),
            ("IG/2026/501, 501", "Invoice IG 2026 501", "IG/2026/501"),
            ("2026, 2027", "Invoice 2027 of 15 Dec 2026", "2027"),
            ("2026, 2027", "Miete Dezember 2026, Rg. 2027", "2027"),
            ("MS-42001, MS-42002", "MS-42001/MS-42002", "MS-42001, MS-42002"),
            ("MS-42001, MS-42002", "MS42001MS42002", "MS-42001, MS-42002"),
            ("MS-42001, MS-42002", "MS-42001/42002", "MS-42001, MS-42002"),
            ("MS-42001, MS-42002", "MS-42001 MS-42002 ", "MS-42001, MS-42002"),
            ("7, 12", "Invoice no. 7 for 12 chairs", "7"),
            ("1/11/2026", "FV 01/11/2026", "1/11/2026"),
            ("A-17", "A17 A-0017", "A-17"),
            ("K-4471", "CUST4471", ""),
            ("K-4471", "Invoices of 3 May 2026", ""),
            ("K-4471", "", ""),
        ] {
            assert_eq!(naming(numbers, reference), (named.into(), String::new()), "{reference}");
        }
    }

    #[test]
    fn a_number_that_we_never_had_is_told_from_a_customer_number() {
        for (numbers, reference, unknown) in [
            ("K-4471", "K-4472", "K-4472"),
            ("K-4471", "K-4471 K-9", "K-9"),
            ("K-4471", "Invoice ZX/88", "ZX/88"),
            ("44710", "44711", "44711"),
            ("44710", "ACME01", ""),
            ("44710", "Customer 900", ""),
            ("KT-44710", "KT-44710 x KT-4472", ""),
        ] {
            assert_eq!(naming(numbers, reference).1, unknown, "{reference}");
        }
    }
}
