//! What makes two copies one mail: who wrote it, to whom, and all that it says and carries. The
//! servers that it passed, its line ends and its MIME framing do not count.
//!
//! A Message-ID alone proves nothing: a forgery that copied one and came first would hide the real
//! mail. And whatever is irregular gets no fingerprint, since a second case costs a glance.
//!
//! This runs outside the parser's sandbox. So it walks the parts itself, to a fixed depth, where
//! a full parser would follow attached mails until the stack ran out.

mod parts;
#[cfg(test)]
mod tests;

use mail_parser::{Address, HeaderName, HeaderValue};
use sha2::{Digest, Sha256};

use self::parts::Entity;
pub use self::parts::{LONGEST_HEAD, is_header_name};

/// The headers that say whose mail it is and where an answer goes.
const IDENTIFYING: [HeaderName; 7] = [
    HeaderName::MessageId,
    HeaderName::From,
    HeaderName::ReplyTo,
    HeaderName::To,
    HeaderName::Cc,
    HeaderName::Subject,
    HeaderName::Date,
];
const FAILURES: [&str; 2] = ["dmarc=fail", "compauth=fail"];

/// `None` for anything but a well-formed mail with a Message-ID.
pub(crate) fn fingerprint(original: &[u8]) -> Option<String> {
    let mail = Entity::parse(original)?;
    mail.head.message_id().and(mail.head.from())?;

    let mut print = Print::default();
    print.add("mail");
    for name in &IDENTIFYING {
        for header in mail.head.headers().iter().filter(|header| header.name == *name) {
            print.add(name.as_str());
            print.add_value(name, &header.value)?;
        }
    }
    print.add([u8::from(failed_authentication(&mail))]);
    mail.add_contents(&mut print, 0)?;
    Some(hex::encode(print.0.finalize()))
}

/// The address that a mail says it is from. Nothing vouches for it.
pub(crate) fn sender(original: &[u8]) -> Option<String> {
    Some(Entity::parse(original)?.head.from()?.first()?.address()?.to_lowercase())
}

/// Each way adds results of its own, so their wording cannot count. But a spoofed copy must
/// neither put its failure on the real mail nor hide behind the real mail's pass.
fn failed_authentication(mail: &Entity) -> bool {
    let headers = mail.head.headers_raw();
    headers.filter(|(name, _)| name.eq_ignore_ascii_case("Authentication-Results")).any(
        |(_, it)| {
            let results = it.split_whitespace().collect::<String>().to_ascii_lowercase();
            FAILURES.iter().any(|failure| results.contains(failure))
        },
    )
}

#[derive(Default)]
struct Print(Sha256);

impl Print {
    /// With its length, so that no text can pass for two pieces.
    fn add(&mut self, piece: impl AsRef<[u8]>) {
        self.0.update((piece.as_ref().len() as u64).to_be_bytes());
        self.0.update(piece);
    }

    fn add_words(&mut self, text: &str) {
        self.add(text.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    fn add_value(&mut self, name: &HeaderName, value: &HeaderValue) -> Option<()> {
        match value {
            HeaderValue::Address(address) => self.add_address(name, address),
            HeaderValue::Text(text) => self.add_words(text),
            HeaderValue::DateTime(date) => self.add(date.to_timestamp().to_be_bytes()),
            HeaderValue::Empty => {}
            _ => return None,
        }
        Some(())
    }

    fn add_address(&mut self, name: &HeaderName, address: &Address) {
        // A mailbox server writes its own names for its recipients.
        let is_recipient = matches!(name, HeaderName::To | HeaderName::Cc);
        for mailbox in address.iter() {
            self.add_words(mailbox.name().filter(|_| !is_recipient).unwrap_or_default());
            self.add(mailbox.address().unwrap_or_default().to_ascii_lowercase());
        }
    }
}
