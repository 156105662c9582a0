//! The word lists of `vocabulary.toml`.

use once_cell::sync::Lazy;
use serde::Deserialize;

use crate::text::Words;

pub(super) static VOCABULARY: Lazy<Vocabulary> =
    Lazy::new(|| toml::from_str(include_str!("vocabulary.toml")).expect("it is built in"));

#[derive(Deserialize)]
pub(super) struct Vocabulary {
    pub(super) legal_forms: Words,
    pub(super) leading_forms: Words,
    pub(super) conjunctions: Words,
}
