//! The limit on the text of one message, over all of its mails and files.

use countersign_domain::message::{Mail, Message, Place, Span};

use crate::limits;

/// A long word, or a long path to a value, takes the memory of several.
const BYTES_IN_A_WORD: usize = 64;

pub(crate) struct Budget {
    /// The words that there is still room for.
    left: usize,
    in_mails: usize,
}

impl Budget {
    pub(crate) fn new() -> Self {
        Self { left: limits::WORDS, in_mails: 0 }
    }

    /// For a text that is yet to be laid out, which takes far more memory than counting does.
    pub(crate) fn check(&self, text: &str) -> Result<(), String> {
        let fits = text.len() <= limits::TEXT_BYTES && words_in(text).nth(self.left).is_none();
        if fits { Ok(()) } else { Err(limits::too_much_text()) }
    }

    /// As [`Self::spend`].
    pub(crate) fn spend_on_mail(&mut self, mail: &mut Mail) -> Result<(), String> {
        let spent = self.spend(&mut mail.spans);
        self.in_mails += words_of(mail);
        spent
    }

    /// For after each file, since the next may be another case, which reads the mails again.
    pub(crate) fn repeat_mails(&mut self) {
        self.left = self.left.saturating_sub(self.in_mails);
    }

    /// Drops the spans that there is no room for, with the cause as the error. Of those that
    /// overrun it, a little is kept, and room is left only for the ordinary files that may follow.
    pub(crate) fn spend(&mut self, spans: &mut Vec<Span>) -> Result<(), String> {
        if let Some(left) = self.left.checked_sub(spans.iter().map(cost).sum()) {
            self.left = left;
            return Ok(());
        }
        self.left /= 10;
        let floor = self.left - self.left / 10;
        let fits = |span: &&Span| {
            let left = self.left.checked_sub(cost(span)).filter(|left| *left >= floor);
            left.map(|left| self.left = left).is_some()
        };
        spans.truncate(spans.iter().take_while(fits).count());
        spans.shrink_to_fit();
        Err(limits::too_much_text())
    }
}

/// About how many words the rules will go through, if each page is a case that reads the mail again.
pub fn weight(message: &Message) -> usize {
    let pages: usize = message.documents.iter().map(|it| it.pages.len().max(1)).sum();
    let again = message.mails.iter().map(words_of).sum::<usize>() * pages.saturating_sub(1);
    message.spans().map(cost).sum::<usize>() + again
}

fn words_of(mail: &Mail) -> usize {
    mail.spans.iter().map(cost).sum()
}

fn cost(span: &Span) -> usize {
    let path = if let Place::Xml { path } = &span.place { path.len() } else { 0 };
    1 + words_in(&span.text).count() + (span.text.len() + path) / BYTES_IN_A_WORD
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
