//! What letters look like, whatever they are.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::prelude::*;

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

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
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
