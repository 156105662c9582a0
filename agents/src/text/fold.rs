//! Splits text into words, each reduced to the letters and digits that a person would see in it.

use core::ops::Range;

use countersign_domain::text::glyphs::is_invisible;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::prelude::*;

/// Appends each word of `text` to `folded`, and reports where it is in both.
pub(super) fn words(
    text: &str,
    folded: &mut String,
    mut found: impl FnMut(Range<usize>, Range<usize>),
) {
    let mut open: Option<(Range<usize>, usize)> = None;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        if !c.is_ascii() && (is_invisible(c) || is_combining_mark(c)) {
            continue;
        }
        if c.is_alphanumeric() && !matches!(c, 'º' | 'ª' | '¹' | '²' | '³') {
            let (written, _) = open.get_or_insert((at..at, folded.len()));
            written.end = at + c.len_utf8();
            match c.is_ascii() {
                true => folded.push(c.to_ascii_lowercase()),
                false => push_folded(c, folded),
            }
        } else if let Some((written, start)) = open.take().filter(|open| open.1 < folded.len()) {
            found(written, start..folded.len());
        }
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
