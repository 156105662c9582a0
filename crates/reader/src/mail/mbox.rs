//! Mailboxes in the mbox format.

use std::io::{self, BufRead};

use crate::kind::without_preamble;

/// The messages of an mbox file, one at a time, each as the bytes of an `.eml` file.
pub fn messages_of_mbox(mut mailbox: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut has_failed = false;
    std::iter::from_fn(move || {
        let next = (!has_failed).then(|| next_message(&mut mailbox))?;
        has_failed = next.is_err();
        next.transpose()
    })
}

fn next_message(mailbox: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut message, mut line) = (Vec::new(), Vec::new());
    while mailbox.read_until(b'\n', &mut line)? > 0 {
        let first = without_preamble(&line);
        if message.is_empty() && (first.is_empty() || first.starts_with(b"From ")) {
            // What comes before the headers is not part of the message.
        } else if is_separator(&line) {
            break;
        } else {
            let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
            message
                .extend(&line[usize::from(quotes > 0 && line[quotes..].starts_with(b"From "))..]);
        }
        line.clear();
    }
    Ok(Some(message).filter(|message| !message.is_empty()))
}

/// `From sender Fri Dec 25 09:30:00 2026`. Not every program escapes a sentence that begins so.
fn is_separator(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"From ") else { return false };
    let words: Vec<_> =
        rest.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    let is_time = |word: &&[u8]| matches!(word, [b'0'..=b'2', _, b':', b'0'..=b'5', ..]);
    matches!(words[..], [] | [b"-"])
        || (words.len() >= 6 && words[1].len() <= 4 && words[4..].iter().any(is_time))
}
