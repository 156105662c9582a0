//! Is this the same legal entity, is it in good standing, and is anything truly adverse?

mod matching;
mod names;
mod registers;
mod sanctions;
pub mod signals;
mod subject;
#[cfg(test)]
mod tests;
mod vat;
mod web;

use futures_util::future::join5;

use self::subject::Subject;
pub use self::{matching::screening_keys, web::ADVERSE_WORDS};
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

pub async fn run(case: &Case, extracted: &Extracted, tokens: &Tokens) -> Findings {
    let Some(subject) = &Subject::of(extracted) else {
        return skipped("public_record", "no supplier's name was found");
    };
    let (mut findings, companies_house, gleif, vat, web) = join5(
        sanctions::check(subject, &tokens.screen_sanctions),
        registers::companies_house(subject, case.today, &tokens.search_companies_house),
        registers::gleif(subject, case.today, &tokens.search_gleif),
        vat::check(subject, &tokens.check_vat),
        web::check(subject, &tokens.search_web),
    )
    .await;
    for more in [companies_house, gleif, vat, web] {
        findings.merge(more);
    }
    findings
}

fn skipped(check: &str, why: impl core::fmt::Display) -> Findings {
    let mut findings = Findings::default();
    findings.skip(check, why);
    findings
}
