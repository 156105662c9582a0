//! Invoice numbers, however they are spelled.

use crate::{prelude::*, text::glyphs::latin};

/// Groups of up to this many digits are counters, days or months, which must not run together:
/// 1/11/2026 and 11/1/2026 are two invoices.
const SHORT_GROUP: usize = 3;
/// No system prints a longer invoice number.
const LONGEST_NUMBER: usize = 64;

/// Whether these are two spellings of one invoice number: case, separators and the zeros that pad
/// it do not count. `2026-1` is both `2026001` and `20261`, though those two differ, so no key can
/// stand in for this comparison.
pub fn same_number(one: &str, other: &str) -> bool {
    // Most pairs are told apart by this, which copies nothing.
    if one.is_ascii() && other.is_ascii() && !telling_bytes(one).eq(telling_bytes(other)) {
        return false;
    }
    let parts = unpadded_groups(one);
    run_together(one) == run_together(other)
        || !parts.is_empty() && parts == unpadded_groups(other)
        || pads_the_counter_of(one, other)
        || pads_the_counter_of(other, one)
}

fn telling_bytes(number: &str) -> impl Iterator<Item = u8> {
    let telling = number.bytes().filter(|byte| byte.is_ascii_alphanumeric() && *byte != b'0');
    telling.map(|byte| byte.to_ascii_lowercase())
}

/// Whether `padded` is the number with zeros before a counter that follows a year or the like.
fn pads_the_counter_of(padded: &str, number: &str) -> bool {
    let (padded, groups) = (run_together(padded), groups(number));
    let zeros = padded.len().saturating_sub(run_together(number).len());
    let is_padded_at = |place: usize| {
        let mut groups = groups.clone();
        groups[place].insert_str(0, &"0".repeat(zeros));
        run_together(&groups.join("-")) == padded
    };
    let is_counter = |place: &usize| {
        let before = &groups[place - 1];
        before.len() > SHORT_GROUP && is_digits(before) && is_digits(&groups[*place])
    };
    zeros > 0
        && padded.len() <= LONGEST_NUMBER
        && (1..groups.len()).filter(is_counter).any(is_padded_at)
}

/// What the store files a number under. It is equal wherever [`same_number`] holds, and for some
/// different numbers too, so it only finds candidates.
pub fn number_index(number: &str) -> String {
    run_together(number).replace(['0', '-'], "")
}

/// Whether one number is the other with a character added, dropped, replaced or moved by one.
pub fn one_slip_apart(one: &str, other: &str) -> bool {
    let (one, other) = (run_together(one), run_together(other));
    // The next number in the series differs only at its end.
    let (mut ours, mut theirs) = (one.chars(), other.chars());
    let is_next = ours.next_back() != theirs.next_back() && ours.eq(theirs);
    !is_next
        && one.len().max(other.len()) <= LONGEST_NUMBER
        && strsim::osa_distance(&one, &other) == 1
}

/// The number as it is written where separators are not allowed. Stored indexes rest on this.
fn run_together(number: &str) -> String {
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

pub fn unpadded_groups(number: &str) -> Vec<String> {
    groups(number).iter().map(|group| unpadded(group).to_owned()).collect()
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

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn spelling_does_not_make_another_number() {
        for (one, other) in [
            ("INV-0042", "inv 42"),
            ("#2026/0017", "2026-0017"),
            ("F/26/44299", "F2644299"),
            ("FV 01/11/2026", "FV/1/11/2026"),
            ("ＩＮＶ１０４２", "INV1042"),
            ("RE-2026-001", "RE2026001"),
            ("RE-2026-001", "RE-2026-1"),
            ("RE-2026-1", "re2026001"),
            ("26-0001", "26-1"),
            ("-", " - "),
        ] {
            assert!(same_number(one, other) && same_number(other, one), "{one}");
            assert_eq!(number_index(one), number_index(other), "{one}");
        }
    }

    #[test]
    fn different_numbers_stay_different() {
        for (one, other) in [
            ("1/11/2026", "11/1/2026"),
            ("1042", "1042A"),
            ("100", "10"),
            ("100", "1"),
            ("10", "1"),
            ("2026-001", "20261"),
            ("2026-010", "2026-1"),
            ("2026010", "2026-1"),
            ("10112026", "1/11/2026"),
            ("-", "/"),
        ] {
            assert!(!same_number(one, other) && !same_number(other, one), "{one}");
        }
    }

    #[test]
    fn the_index_is_what_stores_hold() {
        for (number, index) in
            [("RE-2026-001", "re2261"), ("1/10/2026", "11226"), ("000", ""), (" #/- ", "#/")]
        {
            assert_eq!(number_index(number), index, "{number}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn the_index_finds_every_spelling(
            parts in prop::collection::vec(("[a-c]{1,2}|[0-2]{1,5}", ["[-/ ]?0{0,2}"; 2]), 0..5),
        ) {
            let spelled = |way: usize| -> String {
                parts.iter().flat_map(|(group, before)| [before[way].as_str(), group]).collect()
            };
            let (one, other) = (spelled(0), spelled(1).to_uppercase());
            prop_assert!(!same_number(&one, &other) || number_index(&one) == number_index(&other));
        }
    }
}
