//! Questions for public registers, sanctions lists and web search.

use serde::{Deserialize, Serialize};

use super::tool;
use crate::{evidence::Cited, prelude::*};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchGleif {
    pub name: String,
    pub country: Option<String>,
}

tool!("search_gleif" needs RegistryQuery: SearchGleif => Vec<Cited<String>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckVat {
    pub tax_id: String,
}

tool!("check_vat" needs RegistryQuery: CheckVat => Cited<bool>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchCompaniesHouse {
    pub name: String,
    pub company_number: Option<String>,
}

tool!("search_companies_house" needs RegistryQuery: SearchCompaniesHouse => Vec<Cited<String>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScreenSanctions {
    pub name: String,
}

tool!("screen_sanctions" needs RegistryQuery: ScreenSanctions => Vec<Cited<String>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchWeb {
    pub name: String,
    pub country: Option<String>,
}

tool!("search_web" needs WebSearch: SearchWeb => Vec<Cited<String>>);
