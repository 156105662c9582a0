//! What letters look like, whatever they are.

use alloc::string::{String, ToString};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Letters that have no decomposition, and that Unicode's skeleton leaves outside ASCII or reads
/// as some other letter.
const READ_AS: &[(&str, &str)] = &[
    ("ɑəᴀα", "a"),
    ("ƅʙɓьъв", "b"),
    ("ᴄƈ", "c"),
    ("đðɖɗᴅԁ", "d"),
    ("ɇᴇεє", "e"),
    ("ƒꜰ", "f"),
    ("ɡǥɢɠԍ", "g"),
    ("ħɦⱨʜһн", "h"),
    ("ıɩɪɨιі", "i"),
    ("ȷʝɉᴊ", "j"),
    ("ĸⱪᴋƙкκ", "k"),
    ("łɫƚʟӏ", "l"),
    ("ᴍɱм", "m"),
    ("ŋꞑɴɲηп", "n"),
    ("øᴏɵ", "o"),
    ("ƿƥᴘ", "p"),
    ("ʠԛ", "q"),
    ("ʀɍɾɽɼг", "r"),
    ("ꜱʂ", "s"),
    ("ŧƫƭᴛтτ", "t"),
    ("ᴜʉυμ", "u"),
    ("ᶌᴠⱴⱱѵ", "v"),
    ("ᴡⱳԝωш", "w"),
    ("χ", "x"),
    ("ʏɏƴỿ", "y"),
    ("ƶⱬᴢʐȥ", "z"),
    ("ƻ", "2"),
    ("ʒ", "3"),
    ("ƽ", "5"),
    ("æ", "ae"),
    ("œ", "oe"),
    ("ß", "ss"),
    ("þ", "th"),
];

/// The text in lower case, with each letter replaced by the unaccented Latin one that it passes
/// for. A letter that passes for none stays, and invisible characters go.
pub fn latin(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut read = String::with_capacity(text.len());
    let letters = text.nfkd().flat_map(char::to_lowercase);
    for letter in letters.filter(|&c| !is_combining_mark(c) && !is_invisible(c)) {
        if letter.is_ascii() {
            read.push(letter);
        } else if let Some((_, plain)) = READ_AS.iter().find(|(odd, _)| odd.contains(letter)) {
            read.push_str(plain);
        } else {
            read.push_str(&skeleton(letter));
        }
    }
    read
}

fn skeleton(letter: char) -> String {
    let written = letter.to_string();
    let bare: String =
        unicode_security::skeleton(&written).filter(|&c| !is_combining_mark(c)).collect();
    if bare.is_ascii() { bare.to_ascii_lowercase() } else { written }
}

/// Unicode's default-ignorable code points. They take no room, and so can be put inside a word to
/// hide it from a search.
pub fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
        | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}'
        | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// The letters and digits of the text, as [`latin`] reads them.
pub fn letters(text: &str) -> String {
    latin(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Equal for two names that are the same at a glance.
pub fn outline(text: &str) -> String {
    let glance = |c| match c {
        '0' => 'o',
        '1' | 'i' => 'l',
        '3' => 'e',
        '4' => 'a',
        '5' => 's',
        other => other,
    };
    let single: String = letters(text).chars().map(glance).collect();
    single.replace("rn", "m").replace("vv", "w").replace("cl", "d")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored keys rest on [`latin`], so this list may drop nothing that Unicode's own keeps.
    #[test]
    fn what_is_invisible_has_no_skeleton() {
        for c in (char::MIN..=char::MAX).filter(|&c| is_invisible(c)) {
            assert_eq!(skeleton(c), "", "{c:?}");
        }
    }
}
