//! Company names, however they are spelled.

pub mod legal;
mod vocabulary;

use alloc::borrow::Cow;

use self::vocabulary::VOCABULARY;
use crate::{
    prelude::*,
    text::glyphs::{latin, outline},
};

/// No ERP's name field is narrower than this many characters.
const NARROWEST_FIELD: usize = 20;
/// The fewest letters that a name cut to such a field keeps, and the most that any field holds.
const CUT_LENGTHS: core::ops::RangeInclusive<usize> = 14..=50;
/// A text that is longer than this many bytes is not a name.
const LONGEST_NAME: usize = 200;
/// From this many letters on, one word of a longer text can be taken for a name.
const DISTINCT_WORD: usize = 8;
/// How alike, from 0 to 1, a misread name is to the right one.
const MISREAD: f64 = 0.85;
const TRADING_AS: [&str; 7] =
    [" t/a ", " trading as ", " dba ", " d/b/a ", " d.b.a. ", " doing business as ", " h.o.d.n. "];

/// Equal for two spellings of one company's name.
pub fn name_key(name: &str) -> String {
    key_of(&words(name))
}

fn key_of(words: &[String]) -> String {
    let mut words = words;
    while let [rest @ .., last] = words
        && !rest.is_empty()
        && VOCABULARY.legal_forms.contains(last)
    {
        words = rest;
    }
    if let [first, rest @ ..] = words
        && !rest.is_empty()
        && VOCABULARY.leading_forms.contains(first)
    {
        words = rest;
    }
    spelling(words)
}

/// Müller is also written Mueller and Muller, and Århus Aarhus.
fn spelling<'a>(words: &'a [String]) -> String {
    let plain = |word: &'a String| {
        ["ae", "oe", "ue", "aa"].iter().fold(Cow::from(word), |word, pair| {
            let has_pair = word.as_bytes().windows(2).any(|letters| letters == pair.as_bytes());
            if has_pair { word.replace(pair, &pair[..1]).into() } else { word }
        })
    };
    words.iter().map(plain).collect()
}

/// Initials are run together, so that `S.A.R.L.`, `S. A. R. L.` and `SARL` are one word.
fn words(name: &str) -> Vec<String> {
    let name = latin(name);
    let mut words: Vec<String> = Vec::new();
    let mut in_initials = false;
    for word in name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let is_initial = word.len() == 1;
        match words.last_mut() {
            Some(initials) if is_initial && in_initials => initials.push_str(word),
            _ => words.push(word.to_owned()),
        }
        in_initials = is_initial;
    }
    let first = words.first().cloned();
    words.retain(|word| Some(word) == first.as_ref() || !VOCABULARY.conjunctions.contains(word));
    words
}

/// The keys of a name, and of each name in "Brindle Ltd t/a Toolbarn" or "Brindle (Leeds)".
pub fn trading_names(name: &str) -> Vec<String> {
    let lower = name.to_lowercase();
    let halves = TRADING_AS.iter().find_map(|marker| lower.split_once(marker));
    let before_brackets = lower.split_once('(').map(|(before, _)| before);
    let parts = halves.into_iter().flat_map(<[&str; 2]>::from).chain(before_brackets);
    let mut keys: Vec<_> = [name].into_iter().chain(parts).map(name_key).collect();
    keys.retain(|key| !key.is_empty());
    keys.dedup();
    keys
}

/// The keys that this name would have if a narrow field had cut it short.
pub fn truncations(name: &str) -> Vec<String> {
    let whole = spelling(&words(name));
    CUT_LENGTHS.filter_map(|length| whole.get(..length)).map(str::to_owned).collect()
}

/// Whether a name on file is long enough to have been cut short, and ends as if it was.
pub fn may_be_cut_short(name: &str) -> bool {
    let ends_in_legal_form =
        words(name).last().is_some_and(|it| VOCABULARY.legal_forms.contains(it));
    name.chars().count() >= NARROWEST_FIELD && !ends_in_legal_form
}

/// Whether one key could be the other misread, or with words left out.
pub fn is_near(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    long.len() <= LONGEST_NAME
        && (short.len() >= DISTINCT_WORD && long.contains(short)
            || strsim::normalized_levenshtein(&outline(short), &outline(long)) >= MISREAD)
}

/// The keys of the parts of a line such as "Brindle Tools Ltd · 4 Mill Lane · Leeds".
pub fn names_in_line(line: &str) -> Vec<String> {
    if line.len() > LONGEST_NAME {
        return Vec::new();
    }
    let parts = line.split([',', '|', '·', '•', '–', '—', ':', '(', ')']);
    let parts = parts.filter(|part| !part.is_ascii() || part.contains(char::is_alphabetic));
    let keys = parts.flat_map(|part| part.split(" - ")).map(name_key);
    keys.filter(|key| key.contains(char::is_alphabetic)).collect()
}

/// The keys of every name that could be in a short text such as "Jo at Brindle Tools Accounts".
pub fn names_within(text: &str) -> Vec<String> {
    if text.len() > LONGEST_NAME {
        return Vec::new();
    }
    let words = words(text);
    let single = words.chunks(1).map(key_of).filter(|key| key.len() >= DISTINCT_WORD);
    let several = (2..=5).flat_map(|count| words.windows(count)).map(key_of);
    let before_platform = text.split_once(" via ").map(|(name, _)| name_key(name));
    single.chain(several).chain(before_platform).chain(names_in_line(text)).collect()
}
