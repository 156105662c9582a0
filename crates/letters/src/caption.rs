//! A caption as one key, however it is spaced and punctuated.

use alloc::string::String;

use unicode_normalization::char::decompose_compatible;

/// Keeps letters, digits and currency signs, in lower case and without accents.
pub fn fold(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    text.chars().for_each(|c| fold_into(c, |folded| key.push(folded)));
    key
}

/// The terms of a comma-separated list, each folded.
pub fn fold_list(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(fold).filter(|key| !key.is_empty())
}

pub fn fold_into(c: char, mut push: impl FnMut(char)) {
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
