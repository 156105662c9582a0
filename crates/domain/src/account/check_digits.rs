//! The check digits of domestic account numbers.

use crate::prelude::*;

const MODULUS: u64 = 97;

/// With each letter as a digit, the whole is a multiple of 97.
pub fn is_rib(number: &str) -> bool {
    const LETTERS: &[u8; 26] = b"12345678912345678923456789";
    let value = |byte: u8| match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'a'..=b'z' => Some(LETTERS[usize::from(byte - b'a')] - b'0'),
        _ => None,
    };
    let rest = |rest: u64, byte| Some((rest * 10 + u64::from(value(byte)?)) % MODULUS);
    !is_blank(number) && number.bytes().try_fold(0, rest) == Some(0)
}

/// The first check digit covers the bank and the branch, and the second the account.
pub fn is_ccc(number: &str) -> bool {
    const WEIGHTS: [u32; 10] = [1, 2, 4, 8, 5, 10, 9, 7, 3, 6];
    let check = |digits: &[u32]| {
        let weighted = digits.iter().rev().zip(WEIGHTS.iter().rev());
        match weighted.map(|(digit, weight)| digit * weight).sum::<u32>() % 11 {
            rest @ (0 | 1) => rest,
            rest => 11 - rest,
        }
    };
    let digits: Vec<u32> = number.chars().filter_map(|c| c.to_digit(10)).collect();
    digits.len() == 20
        && !is_blank(number)
        && digits[8..10] == [check(&digits[..8]), check(&digits[10..])]
}

/// The last two digits are what is left of the rest, with 97 for nothing.
pub fn is_belgian(number: &str) -> bool {
    number.parse::<u64>().is_ok_and(|all| (all / 100 + MODULUS - 1) % MODULUS + 1 == all % 100)
}

/// Every second digit from the right is doubled, and the digits of it all make a multiple of ten.
pub fn is_luhn(number: &str) -> bool {
    let values = number.chars().rev().filter_map(|c| c.to_digit(10));
    let weighted = values.zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.map(|value| value / 10 + value % 10).sum::<u32>() % 10 == 0
}

/// Portugal's is one more than a multiple of 97.
pub fn is_nib(number: &str) -> bool {
    number.parse::<u128>().is_ok_and(|all| all % u128::from(MODULUS) == 1)
}

/// The bank's eight digits and the rest each have a check digit.
pub fn is_hungarian(number: &str) -> bool {
    let is_sound = |part| weighted(part, &[1, 3, 7, 9]).is_some_and(|sum| sum % 10 == 0);
    !is_blank(number) && number.split_at_checked(8).is_some_and(|(a, b)| is_sound(a) && is_sound(b))
}

pub fn is_norwegian(number: &str) -> bool {
    let sum = weighted(number, &[1, 2, 3, 4, 5, 6, 7, 2, 3, 4, 5]);
    !is_blank(number) && sum.is_some_and(|sum| sum % 11 == 0)
}

/// Of the prefix or the number.
pub fn is_czech(part: &str) -> bool {
    weighted(part, &[1, 2, 4, 8, 5, 10, 9, 7, 3, 6]).is_some_and(|sum| sum % 11 == 0)
}

/// The weights run from the last digit, and repeat.
fn weighted(number: &str, weights: &[u32]) -> Option<u32> {
    let digits = number.chars().rev().map(|c| c.to_digit(10));
    digits.zip(weights.iter().cycle()).map(|(digit, weight)| Some(digit? * weight)).sum()
}

/// A form's row of zeros passes any sum.
pub fn is_blank(number: &str) -> bool {
    number.bytes().all(|byte| byte == b'0')
}
