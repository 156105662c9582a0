//! The rows of the extractor's terms, months and weekdays.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use countersign_letters::caption::fold_list;
use serde::Deserialize;

use crate::{
    Lists,
    table::{Rows, variant},
    toml,
    world::World,
};

const ENGLISH: &str = "en";
const LANGUAGES: [&str; 16] = [
    ENGLISH, "cs", "da", "de", "es", "fi", "fr", "hu", "it", "nl", "no", "pl", "pt", "ro", "sv",
    "tr",
];

#[derive(Deserialize)]
struct Language {
    /// From January on.
    months: Vec<String>,
    #[serde(default)]
    weekdays: String,
    terms: Lists,
}

#[derive(Default)]
pub(crate) struct Captions {
    labels: BTreeMap<String, BTreeSet<String>>,
    pub(crate) months: Rows,
    pub(crate) weekdays: Rows,
}

impl Captions {
    pub(crate) fn read(world: &World) -> Result<Self> {
        let mut captions = Self::default();
        for code in LANGUAGES {
            captions.add(toml(&format!("extractor/vocabulary/{code}"))?, code == ENGLISH);
        }
        for (label, list) in &world.terms {
            captions.label(fold_list(list), label);
        }
        captions.label(world.currencies().into_keys(), "currency");
        captions.label(world.country_names().into_keys(), "country");
        Ok(captions)
    }

    fn add(&mut self, language: Language, is_english: bool) {
        for (label, list) in &language.terms {
            self.label(fold_list(list), label);
            if is_english {
                self.label(fold_list(list), "english");
            }
        }
        self.weekdays.extend(fold_list(&language.weekdays).map(|key| (key, "()".into())));
        for (names, month) in language.months.iter().zip(1..) {
            self.months.extend(fold_list(names).map(|key| (key, format!("{month}"))));
        }
    }

    fn label(&mut self, keys: impl Iterator<Item = String>, label: &str) {
        for key in keys {
            self.labels.entry(key).or_default().insert(variant("Label", label));
        }
    }

    pub(crate) fn terms(&self) -> Rows {
        let row = |(key, labels): (&String, &BTreeSet<String>)| {
            let labels = Vec::from_iter(labels.iter().map(String::as_str)).join(", ");
            (key.clone(), format!("Labels::of(&[{labels}])"))
        };
        self.labels.iter().map(row).collect()
    }
}
