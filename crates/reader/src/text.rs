//! Bytes to text, and the characters in text that nobody sees.

use std::borrow::Cow;

use countersign_domain::{
    message::{Concealment, OnPage, Place, Span, Word},
    text::glyphs::is_invisible,
};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// Tag characters mirror ASCII from here.
const FIRST_TAG: u32 = 0xE0000;
/// The flags of England, Scotland and Wales are this emoji and up to six tags.
const BLACK_FLAG: char = '\u{1F3F4}';
const TAGS_IN_A_FLAG: usize = 6;
const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202E}';
const END_OF_OVERRIDE: char = '\u{202C}';

/// A byte order mark wins; then UTF-8, where the bytes are that; then the declared encoding.
pub(crate) fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    let encoding = match str::from_utf8(bytes) {
        Ok(_) => UTF_8,
        Err(_) => declared.filter(|&encoding| encoding != UTF_8).unwrap_or(WINDOWS_1252),
    };
    encoding.decode(bytes).0
}

/// Leaves in each span what a person reads, so that no invisible character can split an account or
/// an order, and puts whatever its tag characters spell in a hidden span after it.
pub(crate) fn reveal(spans: &mut Vec<Span>) {
    for mut span in std::mem::take(spans) {
        if span.text.is_ascii() {
            spans.push(span);
            continue;
        }
        let smuggled = spelt_in_tags(&span.text).map(|text| {
            let place = match &span.place {
                Place::Page(on) => Place::Page(OnPage { words: Vec::new(), ..*on }),
                other => other.clone(),
            };
            Span {
                hidden: Some(Concealment::TagCharacters),
                ..Span::new(text, span.channel, place)
            }
        });
        span.text = match &mut span.place {
            Place::Page(on) if !on.words.is_empty() => legible_words(&span.text, &mut on.words),
            _ => legible(&span.text),
        };
        spans.extend((!span.text.trim().is_empty()).then_some(span));
        spans.extend(smuggled);
    }
}

fn legible_words(text: &str, words: &mut Vec<Word>) -> String {
    let mut phrase = String::new();
    words.retain_mut(|word| {
        let kept = legible(&text[word.bytes.clone()]);
        if !kept.is_empty() {
            word.bytes = push_word(&mut phrase, &kept);
        }
        !kept.is_empty()
    });
    phrase
}

/// Adds a word to a phrase, and says where it went.
pub(crate) fn push_word(phrase: &mut String, word: &str) -> std::ops::Range<usize> {
    if !phrase.is_empty() {
        phrase.push(' ');
    }
    phrase.push_str(word);
    phrase.len() - word.len()..phrase.len()
}

/// The characters that show, in the order in which they show.
pub(crate) fn legible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut stretches = text.split(RIGHT_TO_LEFT_OVERRIDE);
    shown.extend(stretches.next());
    for stretch in stretches {
        let (reversed, rest) = stretch.split_once(END_OF_OVERRIDE).unwrap_or((stretch, ""));
        shown.extend(reversed.chars().rev().chain(rest.chars()));
    }
    let plain_space = |c: char| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c };
    shown.chars().filter(|&c| !is_invisible(c)).map(plain_space).collect()
}

fn spelt_in_tags(text: &str) -> Option<String> {
    let mut spelt = String::new();
    for (index, stretch) in text.split(BLACK_FLAG).enumerate() {
        let leading = stretch.chars().map_while(untag).count();
        let is_flag =
            index > 0 && leading <= TAGS_IN_A_FLAG && stretch.starts_with("\u{E0067}\u{E0062}");
        let tags = stretch.chars().skip(if is_flag { leading } else { 0 }).filter_map(untag);
        spelt.extend(tags.map(|c| if c.is_control() { ' ' } else { c }));
    }
    Some(spelt.trim().to_owned()).filter(|spelt| !spelt.is_empty())
}

fn untag(c: char) -> Option<char> {
    char::from_u32(u32::from(c).checked_sub(FIRST_TAG)?).filter(char::is_ascii)
}
