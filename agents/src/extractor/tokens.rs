//! Splits text into words, runs of digits and signs, each with the bytes that it came from.

use core::ops::Range;

use compact_str::CompactString;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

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
    let mut tokens: Vec<Token> = Vec::new();
    let mut spaced = true;
    for (offset, c) in text[bytes.clone()].char_indices().filter(|(_, c)| !has_no_width(*c)) {
        if c.is_whitespace() {
            spaced = true;
            continue;
        }
        let start = bytes.start + offset;
        let class = class_of(c);
        let continues = |last: &Token| !spaced && last.class == class && class != Class::Sign;
        if !tokens.last().is_some_and(continues) {
            if tokens.len() == limit {
                break;
            }
            tokens.push(Token {
                bytes: start..start,
                key: CompactString::default(),
                spaced,
                first: c,
                class,
            });
        }
        if let Some(token) = tokens.last_mut() {
            token.bytes.end = start + c.len_utf8();
            fold_into(c, |folded| token.key.push(folded));
        }
        spaced = false;
    }
    tokens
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

/// Keeps letters, digits and currency signs, in lower case and without accents.
pub(super) fn fold(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    text.chars().for_each(|c| fold_into(c, |folded| key.push(folded)));
    key
}

fn fold_into(c: char, mut push: impl FnMut(char)) {
    match c {
        _ if c.is_ascii_alphanumeric() => push(c.to_ascii_lowercase()),
        '#' => "no".chars().for_each(push),
        '$' | '£' | '¥' | '৳' | '฿' | '\u{20a0}'..='\u{20bf}' => push(c),
        _ if c.is_ascii() => {}
        '°' | 'ø' | 'Ø' => push('o'),
        'ł' | 'Ł' => push('l'),
        'ı' => push('i'),
        'ß' => "ss".chars().for_each(push),
        '™' => {}
        _ => decompose_compatible(c, |part| {
            if part.is_alphanumeric() {
                part.to_lowercase().for_each(&mut push);
            }
        }),
    }
}
