//! Splits text into words, runs of digits and signs, each with the bytes that it came from.

use core::ops::Range;

use compact_str::CompactString;
use countersign_letters::caption::fold_into;
use unicode_normalization::char::is_combining_mark;

use crate::prelude::*;

pub(super) const DASHES: &str = "-‐‑‒–—−";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Word,
    Digits,
    Sign,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) bytes: Range<usize>,
    /// The text as [`fold`] leaves it.
    pub(super) key: CompactString,
    /// Whether a space, or the start of the text, comes before it.
    pub(super) spaced: bool,
    first: char,
    class: Class,
}

impl Token {
    pub(super) fn is_word(&self) -> bool {
        self.class == Class::Word
    }

    pub(super) fn is_digits(&self) -> bool {
        self.class == Class::Digits
    }

    pub(super) fn is_sign(&self) -> bool {
        self.class == Class::Sign
    }

    pub(super) fn is_any(&self, signs: &str) -> bool {
        self.is_sign() && signs.chars().any(|sign| sign == self.first)
    }

    pub(super) fn is_lower_case(&self) -> bool {
        self.first.is_lowercase()
    }

    pub(super) fn first(&self) -> char {
        self.first
    }
}

/// The tokens in these bytes of the text, up to a limit.
pub(super) fn tokenise(text: &str, bytes: Range<usize>, limit: usize) -> Vec<Token> {
    let mut tokens = Vec::<Token>::with_capacity((bytes.len() / 4 + 3).min(limit));
    let (mut spaced, mut start) = (true, bytes.start);
    while let Some(first) = text[start..bytes.end].chars().next() {
        let class = class_of(first);
        let end = start + piece_length(&text[start..bytes.end], first);
        let piece = core::mem::replace(&mut start, end)..end;
        if first.is_whitespace() || has_no_width(first) {
            spaced |= first.is_whitespace();
            continue;
        }
        let key = key_of(&text[piece.clone()], first);
        let is_full = tokens.len() == limit;
        match tokens.last_mut() {
            Some(last) if !spaced && last.class == class && class != Class::Sign => {
                last.bytes.end = end;
                last.key.push_str(&key);
            }
            _ if is_full => break,
            _ => tokens.push(Token { bytes: piece, key, spaced, first, class }),
        }
        spaced = false;
    }
    tokens
}

/// Plain letters and digits are taken in runs, and anything else by itself.
fn piece_length(text: &str, first: char) -> usize {
    match first {
        '0'..='9' => text.bytes().take_while(u8::is_ascii_digit).count(),
        'a'..='z' | 'A'..='Z' => text.bytes().take_while(u8::is_ascii_alphabetic).count(),
        _ => first.len_utf8(),
    }
}

fn key_of(piece: &str, first: char) -> CompactString {
    let mut key = CompactString::new(if first.is_ascii_alphanumeric() { piece } else { "" });
    match first {
        '0'..='9' => {}
        'a'..='z' | 'A'..='Z' => key.make_ascii_lowercase(),
        _ => fold_into(first, |folded| key.push(folded)),
    }
    key
}

fn class_of(c: char) -> Class {
    match c {
        '0'..='9' => Class::Digits,
        'º' => Class::Sign,
        _ if c.is_alphabetic() || !c.is_ascii() && is_combining_mark(c) => Class::Word,
        _ => Class::Sign,
    }
}

fn has_no_width(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}
