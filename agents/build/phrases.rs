//! The rows of each `text::Lexicon`.

use std::collections::BTreeMap;

use anyhow::Result;
use countersign_letters::prose;

use crate::{
    Lists,
    table::{Row, variant},
    toml,
};

/// Of two languages that fit a passage equally, the earlier is taken.
pub(crate) const LANGUAGES: [&str; 16] = [
    "any", "en", "de", "fr", "nl", "es", "it", "pt", "pl", "cs", "sv", "da", "fi", "ro", "hu",
    "world",
];

/// From one file, with a table for each meaning and a list in it for each language.
pub(crate) fn by_meaning(name: &str, meanings: &str) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (key, lists) in toml::<BTreeMap<String, Lists>>(name)? {
        let meaning = if key.parse::<u16>().is_ok() { key } else { variant(meanings, &key) };
        let phrases = lists.values().flat_map(|list| phrases(list));
        rows.extend(phrases.map(|phrase| (phrase, meaning.clone())));
    }
    Ok(rows)
}

/// From a file for each language, with a list in it for each meaning.
pub(crate) fn by_language() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (place, language) in LANGUAGES.iter().enumerate() {
        let lists: Lists = toml(&format!("wording/vocabulary/{language}"))?;
        for (key, list) in lists {
            let meaning = format!("({place}, {})", variant("Meaning", &key));
            rows.extend(phrases(&list).map(|phrase| (phrase, meaning.clone())));
        }
    }
    Ok(rows)
}

/// Each as its folded words, with a space between them and a `*` after a stem.
fn phrases(list: &str) -> impl Iterator<Item = String> {
    let key = |phrase: &str| {
        let (mut letters, mut words) = (String::new(), Vec::new());
        prose::words(phrase, &mut letters, |written, folded| {
            words.push((folded, if phrase[written.end..].starts_with('*') { "*" } else { "" }));
        });
        let word = |(folded, star)| [&letters[folded], star].concat();
        Vec::from_iter(words.into_iter().map(word)).join(" ")
    };
    list.split(',').map(key).filter(|key| !key.is_empty())
}
