//! Companies House, the register of companies in the United Kingdom.

use std::time::Duration;

use countersign_domain::{
    evidence::Cited,
    name::name_key,
    record::Receipts,
    token::ToolError,
    tools::registries::{Company, CompanyStatus, Entity, SearchCompaniesHouse},
};
use countersign_outbound::{Secret, SecretValue, under};
use reqwest::StatusCode;
use serde::Deserialize;
use url::Url;

use super::{PAGE_SIZE, Page, read_pages};
use crate::{
    SetupError,
    http::{Call, Credential, Endpoint, HttpService, Reply},
    service::{Failure, LimitSettings, Limits},
    shared::Shared,
    words::{joined, search_term},
};

const COMPANIES_HOUSE: &str = "https://api.company-information.service.gov.uk";
const LIMITS: Limits = Limits { requests: 600, per: Duration::from_mins(5), ..Limits::USUAL };
const NUMBER_LENGTH: usize = 8;
const MAX_PREFIX_LENGTH: usize = 2;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    url: Option<Endpoint>,
    api_key: Secret,
    #[serde(default)]
    limits: LimitSettings,
}

pub(crate) struct CompaniesHouse {
    base: Url,
    key: SecretValue,
    service: HttpService<Page>,
}

impl CompaniesHouse {
    pub(crate) fn new(config: &Config, shared: &Shared) -> Result<Self, SetupError> {
        Ok(Self {
            base: Endpoint::or(config.url.as_ref(), COMPANIES_HOUSE),
            key: config
                .api_key
                .read()
                .map_err(|why| SetupError::new("companies_house.api_key", why))?,
            service: HttpService::new("Companies House", LIMITS.with(&config.limits), shared),
        })
    }

    pub(crate) async fn search(
        &self,
        request: &SearchCompaniesHouse,
        receipts: &mut Receipts,
    ) -> Result<Vec<Cited<Company>>, ToolError> {
        if let Some(number) = request.company_number.as_deref().and_then(padded) {
            let call = |_| self.get(under(&self.base, &["company", &number]));
            return read_pages(&self.service, receipts, call, |_, reply| read_profile(reply)).await;
        }
        let name = search_term(&request.name)?;
        let call = |index: usize| {
            let mut url = under(&self.base, &["search", "companies"]);
            url.query_pairs_mut()
                .append_pair("q", &name)
                .append_pair("items_per_page", &PAGE_SIZE.to_string())
                .append_pair("start_index", &(index * PAGE_SIZE).to_string());
            self.get(url)
        };
        read_pages(&self.service, receipts, call, |index, reply| read_results(&name, index, reply))
            .await
    }

    fn get(&self, url: Url) -> Call<'_> {
        Call { credential: Some(Credential::KeyAsUser(&self.key)), ..Call::get(url) }
    }
}

/// A company number with the zeros that spreadsheets drop: `SC1` is `SC000001`.
fn padded(written: &str) -> Option<String> {
    let number: String = written.chars().filter(char::is_ascii_alphanumeric).collect();
    let number = number.to_ascii_uppercase();
    let (prefix, digits) = number.split_at(number.find(|c: char| c.is_ascii_digit())?);
    (number.len() <= NUMBER_LENGTH && prefix.len() <= MAX_PREFIX_LENGTH)
        .then(|| format!("{prefix}{digits:0>width$}", width = NUMBER_LENGTH - prefix.len()))
}

fn read_profile(reply: &Reply) -> Result<Page, Failure> {
    if reply.status == StatusCode::NOT_FOUND {
        return Ok(Page::default());
    }
    let company = reply.json::<Entry>()?.into_company().ok_or_else(Failure::unreadable)?;
    Ok(Page { companies: vec![company], read_on: false })
}

fn read_results(name: &str, index: usize, reply: &Reply) -> Result<Page, Failure> {
    let Results { total_results, items } = reply.json()?;
    let companies: Vec<_> = items.into_iter().flatten().filter_map(Entry::into_company).collect();
    // The search is loose and has thousands of results, so it ends at a live company of the name.
    let wanted = name_key(name);
    let found = companies.iter().any(|company| {
        company.standing != CompanyStatus::Closed && name_key(company.entity.name()) == wanted
    });
    let more = total_results.is_some_and(|total| (index + 1) * PAGE_SIZE < total);
    Ok(Page { read_on: more && !found, companies })
}

#[derive(Deserialize)]
struct Results {
    total_results: Option<usize>,
    items: Option<Vec<Entry>>,
}

/// A company's profile, or a search result.
#[derive(Deserialize)]
struct Entry {
    company_name: Option<String>,
    title: Option<String>,
    company_number: Option<String>,
    company_status: Option<String>,
    company_status_detail: Option<String>,
    date_of_creation: Option<String>,
    registered_office_address: Option<Address>,
    address_snippet: Option<String>,
}

#[derive(Deserialize)]
struct Address {
    address_line_1: Option<String>,
    locality: Option<String>,
    postal_code: Option<String>,
}

impl Entry {
    fn into_company(self) -> Option<Company> {
        let standing = self.standing();
        let office = self.registered_office_address.and_then(|office| {
            joined(
                [office.address_line_1, office.locality, office.postal_code].iter().flatten(),
                ", ",
            )
        });
        Some(Company {
            id: self.company_number.clone()?,
            entity: Entity {
                names: vec![self.company_name.or(self.title)?],
                countries: vec!["GB".into()],
                company_number: self.company_number,
                addresses: office.or(self.address_snippet).into_iter().collect(),
                ..Entity::default()
            },
            standing,
            incorporated: self.date_of_creation.and_then(|date| date.parse().ok()),
        })
    }

    fn standing(&self) -> CompanyStatus {
        let detail = self.company_status_detail.as_deref();
        match self.company_status.as_deref().unwrap_or_default() {
            "active" if detail == Some("active-proposal-to-strike-off") => {
                CompanyStatus::StrikeOffProposed
            }
            "active" | "open" | "registered" => CompanyStatus::Active,
            "liquidation" | "receivership" | "administration" | "insolvency-proceedings" => {
                CompanyStatus::Insolvent
            }
            "dissolved" | "closed" | "removed" => CompanyStatus::Closed,
            // A company trades on for years under a voluntary arrangement, or after a conversion.
            _ => CompanyStatus::Unknown,
        }
    }
}
