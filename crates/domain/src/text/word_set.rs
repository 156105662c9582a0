//! A vocabulary of single words.

use alloc::collections::BTreeSet;

use serde::Deserialize;

use crate::prelude::*;

/// A set, written as one string with spaces between its words.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Words(BTreeSet<String>);

impl Words {
    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

impl From<String> for Words {
    fn from(list: String) -> Self {
        Self(list.split_whitespace().map(str::to_owned).collect())
    }
}
