//! The word lists of `vocabulary.toml`.

use countersign_domain::text::Words;
use once_cell::sync::Lazy;
use serde::Deserialize;

pub(super) static VOCABULARY: Lazy<Vocabulary> =
    Lazy::new(|| toml::from_str(include_str!("vocabulary.toml")).expect("it is built in"));

#[derive(Deserialize)]
pub(super) struct Vocabulary {
    pub(super) titles: Words,
}
