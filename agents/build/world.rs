//! The rows of the extractor's currencies and countries.

use std::collections::BTreeMap;

use countersign_letters::caption::{fold, fold_list};
use serde::Deserialize;

use crate::{Lists, table::Rows};

#[derive(Deserialize)]
pub(crate) struct World {
    pub(crate) terms: Lists,
    currencies: Lists,
    shared_signs: Lists,
    countries: BTreeMap<String, Country>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Country {
    names: String,
    dial: Option<String>,
    domain: Option<String>,
    regions: String,
    postcode_length: usize,
    currency: Option<String>,
    month_first: bool,
    vat_lengths: Vec<usize>,
    vat_letter: Option<(usize, char)>,
}

impl World {
    pub(crate) fn currencies(&self) -> Rows {
        let mut rows = Rows::new();
        for (code, signs) in &self.currencies {
            let spellings = fold_list(signs).chain([fold(code)]);
            rows.extend(spellings.map(|key| (key, format!("Money::Code({code:?})"))));
        }
        for (signs, codes) in &self.shared_signs {
            let codes = Vec::from_iter(codes.split(' '));
            rows.extend(fold_list(signs).map(|key| (key, format!("Money::OneOf(&{codes:?})"))));
        }
        rows
    }

    pub(crate) fn countries(&self) -> Rows {
        self.countries.iter().map(|(code, country)| (code.clone(), country.expression())).collect()
    }

    pub(crate) fn country_names(&self) -> Rows {
        let mut rows = Rows::new();
        for (code, country) in &self.countries {
            rows.extend(fold_list(&country.names).map(|key| (key, format!("{code:?}"))));
        }
        rows
    }
}

impl Country {
    fn expression(&self) -> String {
        let Self { dial, domain, regions, postcode_length, currency, month_first, .. } = self;
        format!(
            "Country {{ dial: {dial:?}, domain: {domain:?}, regions: {regions:?},
                postcode_length: {postcode_length}, currency: {currency:?},
                month_first: {month_first}, vat_lengths: &{:?}, vat_letter: {:?} }}",
            self.vat_lengths, self.vat_letter
        )
    }
}
