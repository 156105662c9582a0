//! Telling a phone number, and telling when two are one.

use crate::refusal::{Refusal, Result};

const FEWEST_DIGITS: usize = 6;
const LONGEST_COUNTRY_CODE: usize = 3;

pub(crate) fn require_phone(number: &str) -> Result<()> {
    if number.chars().filter(char::is_ascii_digit).count() < FEWEST_DIGITS {
        return Err(Refusal::Invalid("That is not a phone number.".into()));
    }
    Ok(())
}

/// One of them may be written as it is dialled at home, without its country's code.
pub(crate) fn same_phone(one: &str, other: &str) -> bool {
    match (dialled(one), dialled(other)) {
        ((true, abroad), (false, at_home)) | ((false, at_home), (true, abroad)) => {
            let code = abroad.strip_suffix(&at_home);
            code.is_some_and(|code| code.trim_end_matches('0').len() <= LONGEST_COUNTRY_CODE)
        }
        (one, other) => one == other,
    }
}

/// Whether it has a country's code, and its digits without the leading zeros.
fn dialled(number: &str) -> (bool, String) {
    let digits: String = number.replace("(0)", "").chars().filter(char::is_ascii_digit).collect();
    (number.contains('+') || digits.starts_with("00"), digits.trim_start_matches('0').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_the_same_with_or_without_its_countrys_code() {
        for written in ["089 555 0204", "0049 89 5550204", "+49 (0)89 555-0204", "49895550204"] {
            assert!(same_phone("+49 89 555 0204", written), "{written}");
        }
        for written in ["+43 89 555 0204", "555 0204", "089 555 0205", ""] {
            assert!(!same_phone("+49 89 555 0204", written), "{written}");
        }
    }
}
