//! The limit on the text of one message, over all of its mails and files.

use countersign_domain::message::{Place, Span};

use crate::limits;

/// A long word, or a long path to a value, takes the memory of several.
const BYTES_IN_A_WORD: usize = 64;

/// The words that there is still room for.
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn new() -> Self {
        Self(limits::WORDS)
    }

    /// For a text that is yet to be laid out, which takes far more memory than counting does.
    pub(crate) fn check(&self, text: &str) -> Result<(), String> {
        let fits = text.len() <= limits::TEXT_BYTES && words_in(text).nth(self.0).is_none();
        if fits { Ok(()) } else { Err(limits::too_much_text()) }
    }

    /// Drops the spans that there is no room for, with the cause as the error. Of those that
    /// overrun it, a little is kept, and room is left only for the ordinary files that may follow.
    pub(crate) fn spend(&mut self, spans: &mut Vec<Span>) -> Result<(), String> {
        if let Some(left) = self.0.checked_sub(spans.iter().map(cost).sum()) {
            self.0 = left;
            return Ok(());
        }
        self.0 /= 10;
        let floor = self.0 - self.0 / 10;
        let fits = |span: &&Span| {
            let left = self.0.checked_sub(cost(span)).filter(|left| *left >= floor);
            left.map(|left| self.0 = left).is_some()
        };
        spans.truncate(spans.iter().take_while(fits).count());
        spans.shrink_to_fit();
        Err(limits::too_much_text())
    }
}

fn cost(span: &Span) -> usize {
    let path = if let Place::Xml { path } = &span.place { path.len() } else { 0 };
    1 + words_in(&span.text).count() + (span.text.len() + path) / BYTES_IN_A_WORD
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
