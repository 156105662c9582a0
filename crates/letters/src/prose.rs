//! Splits text into words, each reduced to the letters and digits that a person would see in it.

use alloc::string::String;
use core::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::glyphs::is_invisible;

/// Appends each word of `text` to `folded`, and reports where it is in both.
pub fn words(text: &str, folded: &mut String, mut found: impl FnMut(Range<usize>, Range<usize>)) {
    let (mut written, mut start, mut at) = (None::<Range<usize>>, folded.len(), 0);
    loop {
        let plain = text[at..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        if plain > 0 {
            folded
                .extend(text[at..][..plain].bytes().map(|it| char::from(it.to_ascii_lowercase())));
            written.get_or_insert(at..at).end = at + plain;
            at += plain;
        }
        let next = text[at..].chars().next();
        match next.filter(|c| !c.is_ascii()) {
            Some(c) if is_invisible(c) || is_combining_mark(c) => {}
            Some(c) if c.is_alphanumeric() && !matches!(c, 'º' | 'ª' | '¹' | '²' | '³') => {
                push_folded(c, folded);
                written.get_or_insert(at..at).end = at + c.len_utf8();
            }
            _ => {
                if let Some(written) = written.take().filter(|_| start < folded.len()) {
                    found(written, start..folded.len());
                    start = folded.len();
                }
            }
        }
        let Some(c) = next else { return };
        at += c.len_utf8();
    }
}

fn push_folded(c: char, folded: &mut String) {
    decompose_compatible(c, |part| match part {
        _ if is_combining_mark(part) || !part.is_alphanumeric() => {}
        _ if part.is_ascii() => folded.push(part.to_ascii_lowercase()),
        'ß' => folded.push_str("ss"),
        // The confusables table takes every upright stroke for an `l`.
        'І' | 'Ι' | 'Ӏ' => folded.push('i'),
        _ => push_look_alike(part, folded),
    });
}

fn push_look_alike(c: char, folded: &mut String) {
    let mut buffer = [0; 4];
    let skeleton = unicode_security::skeleton(c.encode_utf8(&mut buffer));
    let skeleton: String = skeleton.filter(|&part| !is_combining_mark(part)).collect();
    if skeleton.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        folded.push_str(&skeleton.to_ascii_lowercase());
    } else {
        folded.extend(c.to_lowercase());
    }
}
