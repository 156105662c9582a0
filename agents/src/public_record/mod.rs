//! Is this the same legal entity, is it in good standing, and is anything truly adverse?

mod matching;
mod registers;
mod sanctions;
mod subject;
#[cfg(test)]
mod tests;
mod vat;
mod web;

use countersign_domain::{
    case::Case,
    claim::Findings,
    evidence::Cited,
    token::Token,
    tools::registries::{
        CheckVat, Entity, ScreenSanctions, SearchCompaniesHouse, SearchGleif, SearchWeb, Topic,
        WebResult,
    },
};
use futures_util::future::join5;

pub use self::sanctions::Screened;
use self::subject::Subject;
use crate::{extractor::Extracted, prelude::*};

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

/// The supplier in words, and the stories that the rules were given about it, if there are any.
pub(crate) async fn news(
    extracted: &Extracted,
    search: &Token<SearchWeb>,
) -> Option<(Cited<String>, Vec<Cited<WebResult>>)> {
    let subject = Subject::of(extracted).filter(|subject| subject.is_unverified)?;
    let request =
        SearchWeb { name: subject.name(), country: subject.country(), topic: Topic::AdverseNews };
    let stories = search.call(request).await.ok().filter(|stories| !stories.is_empty())?;
    let Entity { names, addresses, countries, .. } = subject.entity;
    let described =
        names.into_iter().chain(addresses).chain(countries).collect::<Vec<_>>().join(", ");
    Some((Cited::new(described, subject.sources), stories))
}

fn skipped(check: &str, why: impl core::fmt::Display) -> Findings {
    let mut findings = Findings::default();
    findings.skip(check, why);
    findings
}
