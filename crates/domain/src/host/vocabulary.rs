//! The word lists of `vocabulary.toml`.

use once_cell::sync::Lazy;
use serde::Deserialize;

use crate::text::Words;

pub(super) static VOCABULARY: Lazy<Vocabulary> =
    Lazy::new(|| toml::from_str(include_str!("vocabulary.toml")).expect("it is built in"));

#[derive(Deserialize)]
pub(super) struct Vocabulary {
    pub(super) free_mail: Words,
    pub(super) free_mail_in_every_country: Words,
    pub(super) billing_platforms: Words,
    pub(super) hosts: Words,
    pub(super) link_wrappers: Words,
    pub(super) lures: Words,
}
