//! Files that are written into text: uuencoded, in base64, or in a contact card or calendar entry.

use mail_parser::decoders::base64::base64_decode;

use crate::kind::Kind;

/// A file in base64 has lines of at least this length, where a word or a reference has not.
const SHORTEST_LINE: usize = 40;
/// So much that decodes to nothing we know is a file that we cannot read, and no key or token.
const LONGEST_TOKEN: usize = 256;
/// The first bytes of an OpenPGP signature or key, and of a certificate.
const CREDENTIALS: [u8; 7] = [0x88, 0x89, 0x98, 0x99, 0xC2, 0xC6, 0x30];
/// How yEnc, BinHex and Ascii85 begin.
const OTHER_ENCODINGS: [&str; 3] =
    ["=ybegin ", "(This file must be converted with BinHex", "xbtoa Begin"];

/// The text without the files that are written into it, and those files.
pub(crate) fn lift(text: &str) -> (Vec<&str>, Vec<Vec<u8>>) {
    let (mut kept, mut files) = (Vec::new(), Vec::new());
    let mut lines = text.lines().flat_map(|line| line.split('\r')).peekable();
    while let Some(line) = lines.next() {
        let mut block = vec![line];
        let file = if begins_uuencoding(line) {
            block.extend(std::iter::from_fn(|| lines.next_if(|line| is_uuencoded(line))));
            let end = lines.next_if(|line| line.trim_end() == "end");
            end.map(|_| block[1..].iter().flat_map(|line| uudecode(line)).collect())
        } else if line.len() >= SHORTEST_LINE && is_base64(line) {
            while block.last().is_some_and(|last| last.len() == line.len()) {
                let Some(next) = lines.next_if(|line| is_base64(line)) else { break };
                block.push(next);
            }
            file_in_base64(&block.concat())
        } else {
            None
        };
        match file {
            Some(file) => {
                kept.pop_if(|line: &mut &str| line.starts_with("-----BEGIN "));
                lines.next_if(|line| line.starts_with("-----END "));
                files.push(file);
            }
            None => kept.append(&mut block),
        }
        if kept.len() > crate::limits::LINES {
            break;
        }
    }
    (kept, files)
}

/// Whether a line that `lift` left, or never saw, begins an encoded file.
pub(crate) fn begins_a_file(line: &str) -> bool {
    begins_uuencoding(line) || OTHER_ENCODINGS.iter().any(|start| line.starts_with(start))
}

/// `begin 644 invoice.pdf`.
fn begins_uuencoding(line: &str) -> bool {
    let mode = line.strip_prefix("begin ").and_then(|rest| rest.split_once(' '));
    mode.is_some_and(|(mode, _)| {
        matches!(mode.len(), 3 | 4) && u16::from_str_radix(mode, 8).is_ok()
    })
}

/// No more follows the count of bytes than they take, and a check character.
fn is_uuencoded(line: &str) -> bool {
    let count = line.bytes().next().map_or(0, six_bits);
    line.bytes().all(|byte| (b' '..=b'`').contains(&byte))
        && line.len() <= 2 + usize::from(count).div_ceil(3) * 4
}

fn six_bits(character: u8) -> u8 {
    character.wrapping_sub(b' ') & 63
}

/// A mail server may have trimmed the spaces that stand for zeros.
fn uudecode(line: &str) -> impl Iterator<Item = u8> {
    let mut values = line.bytes().map(six_bits).chain(std::iter::repeat(0));
    let count = values.next().unwrap_or(0);
    let groups = std::iter::repeat_with(move || {
        let bits = values.by_ref().take(4).fold(0_u32, |bits, value| bits << 6 | u32::from(value));
        let [_, bytes @ ..] = bits.to_be_bytes();
        bytes
    });
    groups.flatten().take(count.into())
}

fn is_base64(line: &str) -> bool {
    let digits = line.trim_end().trim_end_matches('=');
    !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/".contains(&it))
}

/// Any run of letters decodes to something, so it must decode to what looks like a file.
fn file_in_base64(encoded: &str) -> Option<Vec<u8>> {
    let has_both_cases =
        encoded.contains(char::is_lowercase) && encoded.contains(char::is_uppercase);
    let file = base64_decode(encoded.as_bytes()).filter(|_| has_both_cases)?;
    let is_file = match Kind::of(&file) {
        Kind::Unread(why)
            if why == Kind::UNKNOWN && file.first().is_some_and(|it| CREDENTIALS.contains(it)) =>
        {
            false
        }
        Kind::Text | Kind::Html | Kind::Xml | Kind::Unread(_) if file.len() > LONGEST_TOKEN => true,
        Kind::Text | Kind::Html => str::from_utf8(&file).is_ok(),
        Kind::Xml => file.trim_ascii_end().ends_with(b">"),
        Kind::Unread(_) | Kind::Ignored => false,
        _ => true,
    };
    is_file.then_some(file)
}

/// A contact card or a calendar entry as plain lines, with each file in it on a line of its own.
pub(crate) fn unfold_card(card: &str) -> String {
    let unfolded = card.replace("\r\n", "\n").replace("\n ", "").replace("\n\t", "");
    let values = unfolded.lines().map(|line| line.split_once(':').unwrap_or(("", line)));
    let values = values.filter(|(name, _)| !["BEGIN", "END", "UID"].contains(name));
    let values = values.map(|(_, value)| value.split_once(";base64,").map_or(value, |it| it.1));
    values.collect::<Vec<_>>().join("\n\n").replace("\\n", "\n").replace("\\,", ",")
}
