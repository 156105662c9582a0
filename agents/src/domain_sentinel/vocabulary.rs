//! The word lists of `vocabulary.toml`.

use alloc::collections::BTreeSet;

use once_cell::sync::Lazy;
use serde::Deserialize;

use crate::prelude::*;

pub(super) static VOCABULARY: Lazy<Vocabulary> =
    Lazy::new(|| toml::from_str(include_str!("vocabulary.toml")).expect("it is built in"));

#[derive(Deserialize)]
pub(super) struct Vocabulary {
    pub(super) free_mail: Words,
    pub(super) free_mail_in_every_country: Words,
    pub(super) billing_platforms: Words,
    pub(super) hosts: Words,
    pub(super) link_wrappers: Words,
    pub(super) imitators_suffixes: Words,
    pub(super) lures: Words,
    pub(super) executives: Words,
}

/// A set, written as one string with spaces between its words.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) struct Words(BTreeSet<String>);

impl Words {
    pub(crate) fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

impl From<String> for Words {
    fn from(list: String) -> Self {
        Self(list.split_whitespace().map(str::to_owned).collect())
    }
}
