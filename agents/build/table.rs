//! Writes a `text::Table` as Rust.

use std::collections::{BTreeMap, BTreeSet};

use countersign_letters::head;

/// A key, and an expression that the compiler checks where the table is included.
pub(crate) type Row = (String, String);
/// For a table that has each key once.
pub(crate) type Rows = BTreeMap<String, String>;

/// `Cue::InFull`, for the TOML key `in_full`.
pub(crate) fn variant(of: &str, key: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(
            letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters),
        )
    };
    format!("{of}::{}", String::from_iter(key.split('_').map(capitalised)))
}

pub(crate) fn expression(rows: impl IntoIterator<Item = Row>) -> String {
    let (keys, values): (Vec<_>, Vec<_>) = BTreeSet::from_iter(rows).into_iter().unzip();
    let mut bounds = vec![0];
    for (place, key) in keys.iter().enumerate() {
        bounds.push(bounds[place] + key.len());
    }
    let heads = Vec::from_iter(keys.iter().map(|key| head(key)));
    let below = Vec::from_iter((0..=256).map(|byte| heads.partition_point(|it| it >> 56 < byte)));
    let (keys, values) = (keys.concat(), values.join(",\n"));
    format!("crate::text::Table::new({keys:?}, &{bounds:?}, &{heads:?}, &{below:?}, &[\n{values}])")
}
