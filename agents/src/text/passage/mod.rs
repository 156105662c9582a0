//! Spans as words: folded so that no spelling trick hides one, and traceable to where they stand.

mod layout;

use alloc::collections::BTreeMap;
use core::ops::Range;

use countersign_domain::message::{Bounds, Channel, Concealment, Message, Place, Span};
use countersign_letters::prose;

use crate::prelude::*;

/// Seldom fewer on average, with the space after it.
const BYTES_IN_A_WORD: usize = 5;

/// The headers that a sender writes for a reader.
const WORDED_HEADERS: [&str; 4] = ["subject", "from", "reply-to", "comments"];
/// A full stop after one of these ends no sentence.
const ABBREVIATIONS: [&str; 14] =
    ["no", "nr", "n", "num", "acc", "acct", "kto", "rek", "cta", "ltd", "inc", "co", "ref", "dr"];
/// A line of at least this many bytes may have been broken for want of room.
const FULL_LINE: usize = 55;

/// Each one costs a search of the page for its caption.
const MOST_FILLED_IN: usize = 500;

/// The spans of one mail or document that reach us in the same way. What is hidden is a passage
/// of its own, so it cannot break up what is shown.
pub(crate) struct Passage<'a> {
    pub(crate) channel: Channel,
    pub(crate) hidden: Option<Concealment>,
    lines: Vec<Line<'a>>,
    words: Vec<Word>,
    folded: String,
    /// The lines that are on a page, each with its page and box, from the top of the first page down.
    downwards: Vec<(usize, u32, Bounds)>,
}

struct Line<'a> {
    span: &'a Span,
    words: Range<usize>,
    /// Its place in `Passage::downwards`.
    rank: usize,
}

/// A run of letters and digits.
struct Word {
    line: u32,
    written: Range<u32>,
    folded: Range<u32>,
    opens_sentence: bool,
}

/// Every passage of a message.
pub(crate) fn passages(message: &Message) -> Vec<Passage<'_>> {
    let mails = message.mails.iter().map(|mail| &mail.spans);
    let parts = mails.chain(message.documents.iter().map(|document| &document.spans));
    parts.flat_map(|spans| passages_of(spans)).collect()
}

/// Those of one mail or document.
pub(crate) fn passages_of(spans: &[Span]) -> impl Iterator<Item = Passage<'_>> {
    let is_worded = |span: &&Span| match &span.place {
        Place::Header { name } => WORDED_HEADERS.iter().any(|it| it.eq_ignore_ascii_case(name)),
        _ => true,
    };
    let mut groups = BTreeMap::<_, Vec<&Span>>::new();
    for span in spans.iter().filter(is_worded) {
        groups.entry((span.channel, span.hidden.map(|how| how as u8))).or_default().push(span);
    }
    let mut shown = |channel| groups.remove(&(channel, None)).unwrap_or_default();
    let (mut page, mut annotations) = (shown(Channel::Page), shown(Channel::Annotation));
    fill_in(&mut page, &mut annotations);
    let shown = [page, annotations].into_iter().filter(|spans| !spans.is_empty());
    shown.chain(groups.into_values()).map(Passage::new)
}

/// A form field or an annotation that stands after a caption on the page is that caption's value.
fn fill_in<'a>(page: &mut Vec<&'a Span>, annotations: &mut Vec<&'a Span>) {
    let mut room = MOST_FILLED_IN;
    annotations.retain(|&value| {
        let Some(left) = room.checked_sub(1) else { return true };
        room = left;
        let caption = page.iter().rposition(|span| stands_before(span, value));
        caption.map(|at| page.insert(at + 1, value)).is_none()
    });
}

fn stands_before(caption: &Span, value: &Span) -> bool {
    let (Place::Page(caption), Place::Page(value)) = (&caption.place, &value.place) else {
        return false;
    };
    let middle = (caption.bounds.top + caption.bounds.bottom) / 2.0;
    caption.page == value.page
        && caption.bounds.left < value.bounds.left
        && (value.bounds.top..value.bounds.bottom).contains(&middle)
}

impl<'a> Passage<'a> {
    pub(crate) fn new(spans: Vec<&'a Span>) -> Self {
        let bytes: usize = spans.iter().map(|span| span.text.len()).sum();
        let mut passage = Self {
            channel: spans.first().map_or(Channel::Mail, |span| span.channel),
            hidden: spans.first().and_then(|span| span.hidden),
            lines: Vec::with_capacity(spans.len()),
            words: Vec::with_capacity(spans.len() + bytes / BYTES_IN_A_WORD),
            folded: String::with_capacity(bytes),
            downwards: Vec::new(),
        };
        spans.into_iter().for_each(|span| passage.push(span));
        for at in 0..passage.len() {
            passage.words[at].opens_sentence = at == 0 || passage.ends_sentence(at - 1);
        }
        passage.rank_lines();
        passage
    }

    fn push(&mut self, span: &'a Span) {
        let (line, first) = (self.lines.len() as u32, self.words.len());
        prose::words(&span.text, &mut self.folded, |written, folded| {
            let (written, folded) = (narrow(written), narrow(folded));
            self.words.push(Word { line, written, folded, opens_sentence: false });
        });
        if self.words.len() > first {
            self.lines.push(Line { span, words: first..self.words.len(), rank: 0 });
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    /// In lower case, without accents, look-alikes or invisible characters. Empty past the end.
    pub(crate) fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |word| &self.folded[widen(&word.folded)])
    }

    pub(crate) fn joined(&self, words: impl IntoIterator<Item = usize>) -> String {
        words.into_iter().map(|at| self.word(at)).collect()
    }

    pub(crate) fn is_number(&self, at: usize) -> bool {
        at < self.len() && self.word(at).bytes().all(|byte| byte.is_ascii_digit())
    }

    pub(crate) fn has_digit(&self, at: usize) -> bool {
        self.word(at).bytes().any(|byte| byte.is_ascii_digit())
    }

    pub(crate) fn span(&self, at: usize) -> &'a Span {
        self.lines[self.line_number(at)].span
    }

    /// Where a word is in its span's text.
    pub(crate) fn bytes(&self, at: usize) -> Range<usize> {
        widen(&self.words[at].written)
    }

    pub(crate) fn written(&self, at: usize) -> &'a str {
        &self.span(at).text[self.bytes(at)]
    }

    /// The words that share a span with this one.
    pub(crate) fn line(&self, at: usize) -> Range<usize> {
        self.lines[self.line_number(at)].words.clone()
    }

    fn line_number(&self, at: usize) -> usize {
        self.words[at].line as usize
    }

    pub(crate) fn ends_line(&self, at: usize) -> bool {
        self.line(at).end == at + 1
    }

    /// The spaces and punctuation from a word to the next, or to the end of its span.
    pub(crate) fn after(&self, at: usize) -> &'a str {
        let text = &self.span(at).text;
        let end = if self.ends_line(at) { text.len() } else { self.bytes(at + 1).start };
        &text[self.bytes(at).end..end]
    }

    /// The spaces and punctuation before a word, within its span.
    pub(crate) fn before(&self, at: usize) -> &'a str {
        if self.line(at).start == at {
            &self.span(at).text[..self.bytes(at).start]
        } else {
            self.after(at - 1)
        }
    }

    pub(crate) fn opens_sentence(&self, at: usize) -> bool {
        self.words.get(at).is_none_or(|word| word.opens_sentence)
    }

    pub(crate) fn sentences(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        let ends = (1..=self.len()).filter(|&at| self.opens_sentence(at));
        ends.map(move |end| core::mem::replace(&mut start, end)..end)
    }

    /// As much of the sentence around these words as lies within `reach` words of them.
    pub(crate) fn sentence_around(&self, words: &Range<usize>, reach: usize) -> Range<usize> {
        let (least, most) = (words.start.saturating_sub(reach), words.end + reach);
        let start = (least..=words.start).rev().find(|&at| self.opens_sentence(at));
        let end = (words.end..most).find(|&at| self.opens_sentence(at));
        start.unwrap_or(least)..end.unwrap_or(most)
    }

    fn ends_sentence(&self, at: usize) -> bool {
        let (gap, ends_line) = (self.after(at), self.ends_line(at));
        let abbreviated = || self.word(at).len() == 1 || ABBREVIATIONS.contains(&self.word(at));
        let stops = |mark: u8| match mark {
            b'.' => (ends_line || gap.len() > 1) && !abbreviated(),
            _ => matches!(mark, b'!' | b'?'),
        };
        gap.bytes().any(stops) || (ends_line && !self.wraps(at))
    }

    /// Whether the line that ends with this word runs on in the next.
    fn wraps(&self, at: usize) -> bool {
        let (this, next) = (self.span(at), self.span(at + 1));
        let adjacent = match (&this.place, &next.place) {
            (Place::Page(_), Place::Page(_)) => true,
            (Place::Body { line, quoted }, Place::Body { line: next, quoted: next_quoted }) => {
                next.abs_diff(*line) <= 1 && quoted == next_quoted
            }
            _ => false,
        };
        let continues = self.written(at + 1).starts_with(char::is_lowercase);
        adjacent && (continues || this.text.len() >= FULL_LINE)
    }

    /// These words as they are written.
    pub(crate) fn quote(&self, words: impl IntoIterator<Item = usize>) -> String {
        let excerpts = self.excerpts(words).into_iter();
        excerpts.map(|(span, bytes)| &span.text[bytes]).collect::<Vec<_>>().join(" ")
    }

    /// One excerpt for each run of words that stand together.
    pub(crate) fn excerpts(
        &self,
        words: impl IntoIterator<Item = usize>,
    ) -> Vec<(&'a Span, Range<usize>)> {
        let words: Vec<usize> = words.into_iter().collect();
        let runs = words.chunk_by(|&this, &next| next == this + 1 && !self.ends_line(this));
        let bytes = |run: &[usize]| self.bytes(run[0]).start..self.bytes(run[run.len() - 1]).end;
        runs.map(|run| (self.span(run[0]), bytes(run))).collect()
    }
}

/// There is a row for each word. No text that we read comes near 4 GB.
fn narrow(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
