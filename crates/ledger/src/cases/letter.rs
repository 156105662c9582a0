//! As much of a case's mail as is shown without reading the original again.

use countersign_domain::message::{Mail, Message};
use serde::{Deserialize, Serialize};

const LONGEST_HEADER: usize = 160;
const LONGEST_OPENING: usize = 500;

/// All of it is the sender's word.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Letter {
    /// The address alone, of [`Self::from`].
    pub address: Option<String>,
    pub from: String,
    pub reply_to: String,
    pub to: String,
    pub subject: String,
    /// The first lines that a reader sees.
    pub opening: String,
}

impl Letter {
    /// Of the mail that a colleague forwards, if one does. `None` for a bare file.
    pub(crate) fn of(message: &Message) -> Option<Self> {
        let mail = message.mails.last()?;
        let lines = mail.body().filter(|span| span.hidden.is_none());
        let body = lines.flat_map(|span| span.text.chars().chain(['\n']));
        Some(Self {
            address: mail.from.first().map(|from| cut(from.address.chars(), LONGEST_HEADER)),
            from: header(mail, "From"),
            reply_to: header(mail, "Reply-To"),
            to: header(mail, "To"),
            subject: header(mail, "Subject"),
            opening: cut(body, LONGEST_OPENING),
        })
    }
}

fn header(mail: &Mail, name: &str) -> String {
    cut(mail.headers(name).take(1).flat_map(|span| span.text.chars()), LONGEST_HEADER)
}

fn cut(letters: impl Iterator<Item = char>, most: usize) -> String {
    let mut letters = letters.filter(|letter| *letter != '\0');
    let kept: String = letters.by_ref().take(most).collect();
    format!("{}{}", kept.trim(), if letters.next().is_some() { "…" } else { "" })
}
