//! Countries and languages, from `data/`.

use std::{collections::BTreeMap, sync::LazyLock};

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

pub(crate) static COUNTRIES: LazyLock<Vec<Country>> = LazyLock::new(|| {
    let mut file: BTreeMap<String, Vec<Country>> =
        toml::from_str(include_str!("../data/countries.toml")).expect("countries.toml is valid");
    file.remove("country").unwrap_or_default()
});

pub(crate) static LANGUAGES: LazyLock<BTreeMap<&str, Language>> = LazyLock::new(|| {
    let files = [
        ("de", include_str!("../data/languages/de.toml")),
        ("en", include_str!("../data/languages/en.toml")),
        ("es", include_str!("../data/languages/es.toml")),
        ("fr", include_str!("../data/languages/fr.toml")),
        ("it", include_str!("../data/languages/it.toml")),
        ("nl", include_str!("../data/languages/nl.toml")),
        ("pl", include_str!("../data/languages/pl.toml")),
    ];
    files.map(|(code, text)| (code, toml::from_str(text).expect("a language is valid"))).into()
});

#[derive(Deserialize)]
pub(crate) struct Country {
    pub(crate) code: String,
    language: String,
    pub(crate) currency: String,
    pub(crate) money: String,
    marks: String,
    pub(crate) dates: Vec<String>,
    pub(crate) tax: String,
    pub(crate) tax_rate: u32,
    pub(crate) tax_id_caption: String,
    pub(crate) tax_id: String,
    pub(crate) phone: String,
    pub(crate) account: String,
    pub(crate) bank: String,
    pub(crate) bic: String,
    pub(crate) legal_forms: Vec<String>,
    pub(crate) numbering: Vec<String>,
    pub(crate) streets: Vec<String>,
    pub(crate) towns: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Language {
    months: Vec<String>,
    pub(crate) people: Vec<String>,
    /// Each with the wordings that a supplier chooses from.
    pub(crate) phrases: BTreeMap<String, Vec<String>>,
    pub(crate) trades: Vec<Trade>,
    pub(crate) newcomers_trade: Trade,
}

#[derive(Deserialize)]
pub(crate) struct Trade {
    pub(crate) name: String,
    pub(crate) tagline: String,
    pub(crate) goods: Vec<(String, Decimal)>,
}

impl Country {
    pub(crate) fn coded(code: &str) -> &'static Self {
        COUNTRIES.iter().find(|country| country.code == code).expect("a country of countries.toml")
    }

    pub(crate) fn language(&self) -> &'static Language {
        &LANGUAGES[self.language.as_str()]
    }

    pub(crate) fn number(&self, amount: Decimal) -> String {
        let (thousands, point) = self.marks.split_at(1);
        let plain = format!("{:.2}", amount.abs());
        let (whole, cents) = plain.split_once('.').unwrap_or_default();
        let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        let sign = if amount.is_sign_negative() { "-" } else { "" };
        format!("{sign}{}{point}{cents}", groups.collect::<Vec<_>>().join(thousands))
    }

    pub(crate) fn date(&self, date: Date, format: &str) -> String {
        let month = &self.language().months[date.month() as usize - 1];
        date.strftime(&format.replace("%B", month)).to_string()
    }
}
