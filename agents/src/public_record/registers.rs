//! Company registers: is the supplier listed, and in what standing?

use countersign_domain::{
    claim::{Claim, Findings},
    evidence::Cited,
    signal::{
        Signal,
        public_record::{
            COMPANY_CLOSED, COMPANY_INSOLVENT, COMPANY_NEW, COMPANY_REGISTERED, NAMESAKE,
            STRIKE_OFF_PROPOSED,
        },
    },
    token::{Token, ToolError},
    tools::registries::{Company, CompanyStatus, SearchCompaniesHouse, SearchGleif},
};
use jiff::civil::Date;

use super::{
    matching::{Match, Proof, compare},
    skipped,
    subject::Subject,
};
use crate::prelude::*;

const NEW_FOR_DAYS: i32 = 183;

struct Register {
    check: &'static str,
    name: &'static str,
}

const GLEIF: Register = Register { check: "gleif", name: "GLEIF" };
const COMPANIES_HOUSE: Register = Register { check: "companies_house", name: "Companies House" };

pub(super) async fn gleif(subject: &Subject, today: Date, token: &Token<SearchGleif>) -> Findings {
    let request = SearchGleif { name: subject.name(), country: subject.country() };
    GLEIF.judge(subject, today, token.call(request).await)
}

pub(super) async fn companies_house(
    subject: &Subject,
    today: Date,
    token: &Token<SearchCompaniesHouse>,
) -> Findings {
    if !subject.may_be_british() {
        return Findings::default();
    }
    // A foreign company's number would find an unrelated British one.
    let company_number = subject.country().and(subject.entity.company_number.clone());
    let request = SearchCompaniesHouse { name: subject.name(), company_number };
    COMPANIES_HOUSE.judge(subject, today, token.call(request).await)
}

impl Register {
    fn judge(
        &self,
        subject: &Subject,
        today: Date,
        found: Result<Vec<Cited<Company>>, ToolError>,
    ) -> Findings {
        let companies = match found {
            Ok(companies) => companies,
            Err(error) => return skipped(self.check, error),
        };
        let judged = companies.iter().map(|company| (judge(subject, &company.value), company));
        // A firm that was wound up and founded anew keeps its name and address, so the best standing wins.
        let likeliest = judged.filter(|(verdict, _)| *verdict != Match::Unrelated).min_by_key(
            |(verdict, company)| {
                (
                    *verdict != Match::Same(Proof::Number),
                    !matches!(verdict, Match::Same(_)),
                    company.value.standing,
                )
            },
        );
        let Some((verdict, company)) = likeliest else {
            let why =
                format!("{} has no entry for the supplier, as for many honest firms", self.name);
            return skipped(self.check, why);
        };
        let mut findings = Findings::default();
        for (signal, text) in self.statements(&subject.name(), today, verdict, &company.value) {
            findings.claim(Claim::new(signal, text, company).citing(subject.sources.clone()));
        }
        findings
    }

    fn statements(
        &self,
        ours: &str,
        today: Date,
        verdict: Match,
        company: &Company,
    ) -> Vec<(&'static Signal, String)> {
        let lists = format!("{} lists {} ({})", self.name, company.entity.name(), company.id);
        let (signal, standing) = match company.standing {
            CompanyStatus::Active => (&COMPANY_REGISTERED, " as active"),
            CompanyStatus::Unknown => (&COMPANY_REGISTERED, ""),
            CompanyStatus::StrikeOffProposed => (&STRIKE_OFF_PROPOSED, " as due to be struck off"),
            CompanyStatus::Insolvent => (&COMPANY_INSOLVENT, " as in insolvency proceedings"),
            CompanyStatus::Closed => (&COMPANY_CLOSED, " as closed"),
        };
        let proof = match verdict {
            Match::Same(proof) => proof.in_words(),
            Match::Namesake(why) => {
                return vec![(
                    &NAMESAKE,
                    format!("{lists}, which only has a name like {ours}: {why}."),
                )];
            }
            _ => {
                return vec![(
                    &NAMESAKE,
                    format!("{lists}{standing}, but it may be another company than {ours}."),
                )];
            }
        };
        let recent = company.incorporated.filter(|date| (today - *date).get_days() < NEW_FOR_DAYS);
        let new =
            recent.map(|date| (&COMPANY_NEW, format!("{lists} as incorporated only on {date}.")));
        [(signal, format!("{lists}{standing}, and it is {ours}: {proof}."))]
            .into_iter()
            .chain(new)
            .collect()
    }
}

/// It takes a number or an address to hold an invoice over a company's standing.
fn judge(subject: &Subject, company: &Company) -> Match {
    match compare(&subject.entity, &company.entity) {
        Match::Same(Proof::NameAndCountry) if company.standing >= CompanyStatus::Insolvent => {
            Match::Possible
        }
        verdict => verdict,
    }
}
