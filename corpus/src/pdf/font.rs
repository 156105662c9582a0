//! Widths and an encoding for Helvetica and Times.

use std::{collections::BTreeMap, sync::LazyLock};

use unicode_normalization::UnicodeNormalization;

static WIDTHS: LazyLock<BTreeMap<String, Vec<u16>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/widths.toml")).expect("widths.toml is valid")
});

/// The letters that Latin-1 lacks, and their glyphs. They take the codes from `FIRST_EXTRA` on.
pub(super) const EXTRAS: [(char, &str); 19] = [
    ('€', "Euro"),
    ('’', "quoteright"),
    ('–', "endash"),
    ('ą', "aogonek"),
    ('ć', "cacute"),
    ('ę', "eogonek"),
    ('ł', "lslash"),
    ('ń', "nacute"),
    ('ś', "sacute"),
    ('ź', "zacute"),
    ('ż', "zdotaccent"),
    ('Ą', "Aogonek"),
    ('Ć', "Cacute"),
    ('Ę', "Eogonek"),
    ('Ł', "Lslash"),
    ('Ń', "Nacute"),
    ('Ś', "Sacute"),
    ('Ź', "Zacute"),
    ('Ż', "Zdotaccent"),
];
pub(super) const FIRST_EXTRA: u8 = 128;

pub(super) fn name(serif: bool, bold: bool) -> &'static str {
    match (serif, bold) {
        (false, false) => "Helvetica",
        (false, true) => "Helvetica-Bold",
        (true, false) => "Times-Roman",
        (true, true) => "Times-Bold",
    }
}

pub(super) fn encode(text: &str) -> Vec<u8> {
    let code = |letter: char| {
        let extra = (FIRST_EXTRA..).zip(EXTRAS).find(|(_, (extra, _))| *extra == letter);
        extra.map_or_else(|| u8::try_from(letter).unwrap_or(b'?'), |(code, _)| code)
    };
    text.chars().map(code).collect()
}

/// An accented letter is as wide as its base, and any other is taken to be as wide as a digit.
pub(super) fn ems(font: &str, text: &str) -> f32 {
    let widths = &WIDTHS[font];
    let width = |letter: char| {
        let base = letter.nfd().find(|base| (' '..='~').contains(base)).unwrap_or('0');
        f32::from(widths[base as usize - ' ' as usize])
    };
    text.chars().map(width).sum::<f32>() / 1000.0
}
