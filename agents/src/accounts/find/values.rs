//! Reads the bank code or account number that belongs to a caption.

use core::ops::Range;

use countersign_domain::{account::Scheme, message::Place};

use super::{Caption, Search};
use crate::{prelude::*, text::Term};

/// How many words after its caption a value may start.
const REACH: usize = 6;
/// How many of those may be prose, as in "the account number is now".
const MOST_FILLERS: usize = 3;
const NUMBER_DIGITS: Range<usize> = 5..35;
/// A group this long is a whole number, and what follows it after a space is something else.
const WHOLE_GROUP: usize = 7;
/// Of the words in a line, only so many are looked at for one that stands under a caption.
const LONGEST_ROW: usize = 32;

impl Search<'_, '_> {
    /// The first value that `read` accepts after, beside or under a caption.
    pub(super) fn value_of(
        &self,
        caption: &Term<Caption>,
        read: impl Fn(usize) -> Option<Range<usize>>,
    ) -> Option<Range<usize>> {
        let read = |start: usize| self.is_free(start).then(|| read(start))?;
        let last = caption.words.end - 1;
        let mut elsewhere = self.cells_around(last).into_iter().flatten();
        self.starts_after(last).find_map(read).or_else(|| elsewhere.find_map(read))
    }

    pub(super) fn starts_after(&self, last: usize) -> impl Iterator<Item = usize> {
        let passage = self.passage;
        let is_laid_out = matches!(passage.span(last).place, Place::Page(_));
        let next = move |&at: &usize| {
            let leaves_sentence = passage.opens_sentence(at + 1);
            let stops = if passage.ends_line(at) {
                is_laid_out && leaves_sentence
            } else {
                leaves_sentence && at != last
            };
            passage.following(at).filter(|_| !stops)
        };
        let mut fillers = 0;
        core::iter::successors(next(&last), next).take(REACH).take_while(move |&at| {
            let is_term = !self.terms.within(at..at + 1).is_empty();
            fillers += usize::from(!is_term && !passage.has_digit(at));
            fillers <= MOST_FILLERS && !self.terms.has(&[Caption::Unrelated], at..at + 1)
        })
    }

    /// The next cell of the row, the word under the caption, and the start of the line below.
    fn cells_around(&self, last: usize) -> [Option<usize>; 3] {
        let passage = self.passage;
        let mut rest = last + 1..passage.line(last).end;
        if rest.len() > REACH || rest.any(|at| passage.has_digit(at)) {
            return [None; 3];
        }
        let below = passage.below(last);
        let left = passage.position(last).map_or(0.0, |(_, caption)| caption.left);
        let reaches = |&at: &usize| passage.position(at).is_some_and(|(_, it)| it.right > left);
        let opens_value =
            |&at: &usize| self.is_free(at) && (Some(at) == below || !self.is_free(at - 1));
        let under = below.and_then(|first| {
            passage.line(first).take(LONGEST_ROW).filter(opens_value).find(reaches)
        });
        [passage.beside(last), under, below]
    }

    pub(super) fn bank_code(&self, scheme: Scheme, start: usize) -> Option<Range<usize>> {
        match scheme.digits_in_bank_code() {
            Some(length) => {
                let mut ends = (start + 1..=self.digit_groups(start).end).map(|end| start..end);
                ends.find(|words| self.length(words) == length)
            }
            None => {
                let (word, written) = (self.passage.word(start), self.passage.written(start));
                let is_code = match scheme {
                    Scheme::Ifsc => word.len() == 11 && word.get(4..5) == Some("0"),
                    _ => matches!(word.len(), 8 | 11) && !written.contains(char::is_lowercase),
                };
                let is_lettered = word.bytes().take(4).all(|byte| byte.is_ascii_lowercase());
                (is_code && is_lettered).then_some(start..start + 1)
            }
        }
    }

    pub(super) fn account_number(&self, start: usize) -> Option<Range<usize>> {
        let groups = self.digit_groups(start);
        let is_whole = |&at: &usize| {
            self.passage.word(at).len() >= WHOLE_GROUP && self.passage.after(at) != "-"
        };
        let words = start..groups.clone().next().filter(is_whole).map_or(groups.end, |at| at + 1);
        let sizes: Vec<usize> = words.clone().map(|at| self.passage.word(at).len()).collect();
        let last = words.clone().last()?;
        let is_date =
            matches!(sizes[..], [4, 2, 2] | [2, 2, 4]) && self.passage.after(start) == "-";
        let is_amount = matches!(self.passage.after(last), "." | ",")
            && !self.passage.ends_line(last)
            && self.passage.word(last + 1).len() == 2;
        (NUMBER_DIGITS.contains(&self.length(&words)) && !is_date && !is_amount).then_some(words)
    }

    /// The groups of digits that follow each other from here, with only a space or dash between.
    pub(super) fn digit_groups(&self, start: usize) -> Range<usize> {
        let passage = self.passage;
        let is_joined = |at: usize| {
            let gap = passage.after(at);
            let is_dash = matches!(gap.trim(), "-" | "‐" | "‑" | "–" | "−");
            let is_dotted =
                gap == "." && passage.word(start).len() == 2 && passage.word(at + 1).len() == 2;
            !passage.ends_line(at) && (is_dash || is_dotted || gap.trim().is_empty())
        };
        let continues = |&at: &usize| {
            passage.is_number(at) && self.is_free(at) && (at == start || is_joined(at - 1))
        };
        start..start + (start..).take(NUMBER_DIGITS.end).take_while(continues).count()
    }

    pub(super) fn length(&self, words: &Range<usize>) -> usize {
        words.clone().map(|at| self.passage.word(at).len()).sum()
    }
}
