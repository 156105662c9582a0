//! Questions for public registers, sanctions lists and web search.
//!
//! A tool returns whatever its service found. Whether that is the supplier is the agent's to judge.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::tool;
use crate::{evidence::Cited, prelude::*};

/// What tells one legal entity from another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entity {
    /// The main name first.
    pub names: Vec<String>,
    /// Former names, and aliases too loose to identify anyone.
    pub loose_names: Vec<String>,
    /// ISO 3166 alpha-2.
    pub countries: Vec<String>,
    /// Its number in its country's company register.
    pub company_number: Option<String>,
    /// Tax numbers, and registration numbers of no stated kind.
    pub other_numbers: Vec<String>,
    pub addresses: Vec<String>,
}

impl Entity {
    pub fn name(&self) -> &str {
        self.all_names().next().unwrap_or_default()
    }

    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().chain(&self.loose_names).map(String::as_str)
    }

    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.company_number.iter().chain(&self.other_numbers).map(String::as_str)
    }
}

/// An entry in a company register.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Company {
    /// The register's own key: an LEI or a company number.
    pub id: String,
    pub entity: Entity,
    pub standing: CompanyStatus,
    pub incorporated: Option<Date>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CompanyStatus {
    Active,
    Unknown,
    /// Still active. Often no more than a late filing.
    StrikeOffProposed,
    Insolvent,
    Closed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchGleif {
    pub name: String,
    pub country: Option<String>,
}

tool!("search_gleif" needs RegistryQuery: SearchGleif => Vec<Cited<Company>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckVat {
    pub tax_id: String,
}

/// The prefixes that VIES knows. `EL` is Greece, and `XI` Northern Ireland.
const VIES_COUNTRIES: [&str; 28] = [
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "EL", "ES", "FI", "FR", "HR", "HU", "IE", "IT",
    "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK", "XI",
];
const VAT_NUMBER_LENGTHS: core::ops::RangeInclusive<usize> = 2..=12;

impl CheckVat {
    /// The country and the number as VIES takes them, unless it is not an EU VAT number.
    pub fn parts(&self) -> Option<(&'static str, String)> {
        let compact: String = self.tax_id.chars().filter(char::is_ascii_alphanumeric).collect();
        let compact = compact.to_ascii_uppercase();
        let (prefix, number) = compact.split_at_checked(2)?;
        let prefix = if prefix == "GR" { "EL" } else { prefix };
        let country = VIES_COUNTRIES.into_iter().find(|country| *country == prefix)?;
        VAT_NUMBER_LENGTHS.contains(&number.len()).then(|| (country, number.to_owned()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VatStatus {
    /// Some countries, such as Germany and Spain, withhold the holder's name.
    Valid { holder: Option<String> },
    /// Also a real number that is not enabled for trade between member states.
    NotValid,
}

tool!("check_vat" needs RegistryQuery: CheckVat => Cited<VatStatus>);

/// By number if there is one, and otherwise by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchCompaniesHouse {
    pub name: String,
    pub company_number: Option<String>,
}

tool!("search_companies_house" needs RegistryQuery: SearchCompaniesHouse => Vec<Cited<Company>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScreenSanctions {
    pub name: String,
    #[serde(default)]
    pub other_names: Vec<String>,
    /// Registration and tax numbers, which outlast a change of name.
    #[serde(default)]
    pub numbers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Screening {
    /// The entries with a like name or number.
    pub candidates: Vec<Cited<Listing>>,
    /// Why a list could not be searched, or may be out of date.
    pub gaps: Vec<String>,
}

/// A person or a company on a sanctions list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// As in "OFAC sanctions list".
    pub list: String,
    pub id: String,
    pub programme: Option<String>,
    pub entity: Entity,
}

tool!("screen_sanctions" needs RegistryQuery: ScreenSanctions => Screening);

/// The tool builds the query from these by rule, so a document cannot write one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchWeb {
    pub name: String,
    pub country: Option<String>,
    #[serde(default)]
    pub topic: Topic,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    #[default]
    OfficialSite,
    AdverseNews,
    Address(String),
}

/// A page, a news story or a place on the map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WebResult {
    pub title: String,
    pub snippet: Option<String>,
    /// The host of its link, without `www.`.
    pub site: Option<String>,
    pub address: Option<String>,
    /// The search engine itself presents it as the business that was asked about.
    pub featured: bool,
}

tool!("search_web" needs WebSearch: SearchWeb => Vec<Cited<WebResult>>);
