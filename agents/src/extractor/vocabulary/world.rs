//! The currencies and countries of `world.toml`.

use crate::text::{Table, compiled};

static CURRENCIES: Table<Money> = compiled!("extractor/vocabulary/currencies");
static COUNTRIES: Table<Country> = compiled!("extractor/vocabulary/countries");
/// Each with its country's code.
static COUNTRY_NAMES: Table<&str> = compiled!("extractor/vocabulary/country_names");

#[derive(Debug, PartialEq)]
pub(in crate::extractor) struct Country {
    /// The telephone prefix.
    pub(in crate::extractor) dial: Option<&'static str>,
    pub(in crate::extractor) domain: Option<&'static str>,
    /// The abbreviations that its addresses put before a postcode.
    pub(in crate::extractor) regions: &'static str,
    /// Of the postcode's first part.
    pub(in crate::extractor) postcode_length: usize,
    /// Its currency, where that shares a sign with others.
    pub(in crate::extractor) currency: Option<&'static str>,
    pub(in crate::extractor) month_first: bool,
    /// The lengths of its VAT ids after the prefix.
    pub(in crate::extractor) vat_lengths: &'static [usize],
    /// A letter that all its VAT ids have, after its place behind the prefix.
    pub(in crate::extractor) vat_letter: Option<(usize, char)>,
}

impl Country {
    /// By its ISO 3166 code.
    pub(in crate::extractor) fn of(code: &str) -> Option<&'static Self> {
        COUNTRIES.get(code)
    }

    pub(in crate::extractor) fn named(key: &str) -> Option<&'static Self> {
        Self::of(COUNTRY_NAMES.get(key)?)
    }

    pub(in crate::extractor) fn all() -> impl Iterator<Item = &'static Self> {
        COUNTRIES.rows().map(|row| row.value())
    }
}

/// What a currency's code, sign or name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::extractor) enum Money {
    Code(&'static str),
    /// A sign such as `$`, with the codes that it can mean.
    OneOf(&'static [&'static str]),
}

impl Money {
    pub(in crate::extractor) fn written_as(key: &str) -> Option<&'static Self> {
        CURRENCIES.get(key)
    }

    /// Whether the two can stand for one currency, as `$` and `CAD` can.
    pub(in crate::extractor) fn may_be(&self, other: &Self) -> bool {
        self.codes().iter().any(|code| other.codes().contains(code))
    }

    /// The likeliest is first.
    pub(in crate::extractor) fn codes(&self) -> &[&'static str] {
        match self {
            Self::Code(code) => core::slice::from_ref(code),
            Self::OneOf(codes) => codes,
        }
    }
}
