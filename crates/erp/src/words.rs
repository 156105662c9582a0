//! The vocabulary of cells, from `data/words.toml`.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::LazyLock,
};

use countersign_domain::supplier::PaymentMethod;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

pub(crate) static WORDS: LazyLock<Words> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/words.toml")).expect("the built-in words are valid")
});

#[derive(Deserialize)]
pub(crate) struct Words {
    pub invoice_types: WordSet,
    pub credit_types: WordSet,
    pub void_statuses: WordSet,
    pub open_statuses: WordSet,
    pub paid_statuses: WordSet,
    pub no: WordSet,
    pub totals: WordSet,
    pub currency_signs: WordSet,
    pub blanks: Vec<String>,
    pub footers: Vec<String>,
    pub months: Vec<Vec<String>>,
    currencies: Codes,
    countries: Codes,
    payment_methods: HashMap<PaymentMethod, WordSet>,
}

impl Words {
    pub(crate) fn country(&self, written: &str) -> Option<String> {
        self.countries.code(written, 2)
    }

    pub(crate) fn payment_method(&self, written: &str) -> Option<PaymentMethod> {
        self.payment_methods.iter().find(|(_, names)| names.has(written)).map(|(method, _)| *method)
    }

    pub(crate) fn currency(&self, written: &str) -> Option<String> {
        self.currencies.code(written, 3)
    }
}

/// What is left of a header or a word without its case, spacing and punctuation.
pub(crate) fn fold(text: &str) -> String {
    let kept = text.nfc().filter(|c| c.is_alphanumeric() || "#€£$₹".contains(*c));
    kept.flat_map(char::to_lowercase).collect()
}

#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub(crate) struct WordSet(HashSet<String>);

impl WordSet {
    pub(crate) fn has(&self, written: &str) -> bool {
        self.0.contains(&fold(written))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Vec<String>> for WordSet {
    fn from(words: Vec<String>) -> Self {
        Self(words.iter().map(|word| fold(word)).collect())
    }
}

/// ISO codes by the names that people write for them.
#[derive(Deserialize)]
#[serde(from = "BTreeMap<String, Vec<String>>")]
struct Codes(HashMap<String, String>);

impl Codes {
    fn code(&self, written: &str, length: usize) -> Option<String> {
        let word = fold(written);
        let is_code = word.len() == length && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        self.0.get(&word).cloned().or_else(|| is_code.then(|| word.to_uppercase()))
    }
}

impl From<BTreeMap<String, Vec<String>>> for Codes {
    fn from(names: BTreeMap<String, Vec<String>>) -> Self {
        let pairs = names
            .iter()
            .flat_map(|(code, names)| names.iter().map(move |name| (fold(name), code.clone())));
        Self(pairs.collect())
    }
}
