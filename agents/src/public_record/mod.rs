//! Is this the same legal entity, is it in good standing, and is anything truly adverse?

pub mod signals;

use crate::{
    case::Case,
    claim::Findings,
    extractor::Extracted,
    token::Token,
    tools::registries::{CheckVat, ScreenSanctions, SearchCompaniesHouse, SearchGleif, SearchWeb},
};

pub struct Tokens {
    pub search_gleif: Token<SearchGleif>,
    pub check_vat: Token<CheckVat>,
    pub search_companies_house: Token<SearchCompaniesHouse>,
    pub screen_sanctions: Token<ScreenSanctions>,
    pub search_web: Token<SearchWeb>,
}

pub async fn run(_case: &Case, _extracted: &Extracted, _tokens: &Tokens) -> Findings {
    Findings::default()
}
