//! The body that Outlook keeps as compressed RTF, which usually wraps the original HTML (MS-OXRTFEX).

use encoding_rs::{Encoding, WINDOWS_1252};

use super::Body;
use crate::{limits, text};

const HEADER_BYTES: usize = 16;
const UNCOMPRESSED: [u8; 4] = *b"MELA";
/// Groups that hold no text of the body.
const TABLES: [&str; 7] = ["fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "*"];

#[derive(Clone, Copy, Default)]
struct Group {
    is_table: bool,
    /// Text for RTF readers alone, which the original HTML did not have.
    is_substitute: bool,
}

pub(super) fn body(packed: &[u8]) -> Option<Body> {
    let rtf = unpack(packed)?;
    let text = text_of(&rtf);
    Some(if rtf.contains("\\fromhtml") { Body::of_html(&text) } else { Body::of_text(&text) })
}

fn unpack(packed: &[u8]) -> Option<String> {
    let (header, content) = packed.split_at_checked(HEADER_BYTES)?;
    let &[_, size, method, _] = header.as_chunks().0 else { return None };
    if method == UNCOMPRESSED {
        // Programs disagree on the size to state for this, and the library trusts it.
        return Some(text::decode(content, None).trim_end_matches('\0').into());
    }
    let is_within_limit = u64::from(u32::from_le_bytes(size)) <= limits::UNPACKED_BYTES;
    is_within_limit.then(|| compressed_rtf::decompress_rtf(packed).ok())?
}

fn text_of(mut rtf: &str) -> String {
    let (mut text, mut group, mut outer) = (String::new(), Group::default(), Vec::new());
    let (mut encoding, mut skips_next) = (WINDOWS_1252, false);
    while let Some(first) = take_character(&mut rtf) {
        let mut character = None;
        let mut has_fallback = false;
        match first {
            '{' => outer.push(group),
            '}' => group = outer.pop().unwrap_or_default(),
            '\r' | '\n' => continue,
            '\\' => match control(&mut rtf) {
                ("'", _) => {
                    let byte =
                        take(&mut rtf, 2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
                    character = byte.and_then(|byte| encoding.decode(&[byte]).0.chars().next());
                }
                ("u", Some(unit)) => {
                    (character, has_fallback) = (char::from_u32(u32::from(unit as u16)), true)
                }
                ("ansicpg", Some(page)) => {
                    encoding = Encoding::for_label(format!("windows-{page}").as_bytes())
                        .unwrap_or(encoding)
                }
                ("htmltag", _) => group = Group::default(),
                ("htmlrtf", switch) => group.is_substitute = switch != Some(0),
                ("par" | "line" | "row", _) => character = Some('\n'),
                ("tab" | "cell", _) => character = Some('\t'),
                ("~", _) => character = Some(' '),
                (symbol @ ("\\" | "{" | "}"), _) => character = symbol.chars().next(),
                (word, _) => group.is_table |= TABLES.contains(&word),
            },
            plain => character = Some(plain),
        }
        text.extend(
            character.filter(|_| {
                !(group.is_table || group.is_substitute || skips_next && !has_fallback)
            }),
        );
        skips_next = has_fallback;
    }
    text
}

fn take<'a>(rtf: &mut &'a str, length: usize) -> Option<&'a str> {
    let (taken, rest) = rtf.split_at_checked(length)?;
    *rtf = rest;
    Some(taken)
}

fn take_character(rtf: &mut &str) -> Option<char> {
    let character = rtf.chars().next()?;
    take(rtf, character.len_utf8()).map(|_| character)
}

/// The word or symbol after a backslash, and its number.
fn control<'a>(rtf: &mut &'a str) -> (&'a str, Option<i32>) {
    let letters = rtf.bytes().take_while(u8::is_ascii_alphabetic).count();
    let word = take(rtf, letters.max(1)).unwrap_or_default();
    if letters == 0 {
        return (word, None);
    }
    let sign = usize::from(rtf.starts_with('-'));
    let number = take(rtf, sign + rtf.bytes().skip(sign).take_while(u8::is_ascii_digit).count());
    *rtf = rtf.strip_prefix(' ').unwrap_or(rtf);
    (word, number.and_then(|number| number.parse().ok()))
}
