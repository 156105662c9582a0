//! Invoice numbers, however they are spelled.

use crate::{prelude::*, text::glyphs::latin};

/// Groups of up to this many digits are counters, days or months, which must not run together:
/// 1/11/2026 and 11/1/2026 are two invoices.
const SHORT_GROUP: usize = 3;

/// Equal for two spellings of one invoice number: case, separators and the zeros that pad it do
/// not count. A payable is released once under this key, so it never equates two real numbers.
pub fn number_key(number: &str) -> String {
    let mut key = String::new();
    let mut digits_before = None;
    for group in groups(number) {
        let digits = is_digits(&group).then_some(group.len());
        match (digits_before, digits) {
            (Some(..=SHORT_GROUP), Some(..=SHORT_GROUP)) => key.extend(["-", unpadded(&group)]),
            (None, Some(_)) => key.push_str(unpadded(&group)),
            _ => key.push_str(&group),
        }
        digits_before = digits;
    }
    if key.is_empty() { number.trim().to_owned() } else { key }
}

/// The runs of letters and the runs of digits, in lower case.
pub fn groups(number: &str) -> Vec<String> {
    let characters: Vec<char> = latin(number).chars().collect();
    let class = |c: &char| (c.is_alphanumeric(), c.is_ascii_digit());
    let runs = characters.chunk_by(|one, other| class(one) == class(other));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

pub fn is_digits(group: &str) -> bool {
    group.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn unpadded(group: &str) -> &str {
    match group.trim_start_matches('0') {
        "" => "0",
        rest => rest,
    }
}
