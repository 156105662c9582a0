//! GLEIF, the register of legal entity identifiers.

use countersign_domain::{
    evidence::Cited,
    record::Receipts,
    token::ToolError,
    tools::registries::{Company, CompanyStatus, Entity, SearchGleif},
};
use countersign_outbound::under;
use serde::Deserialize;
use url::Url;

use super::{PAGE_SIZE, Page, read_pages};
use crate::{
    http::{Call, Endpoint, HttpService, Reply},
    service::{Failure, LimitSettings, Limits},
    shared::Shared,
    words::{country_code, joined, search_term},
};

const GLEIF: &str = "https://api.gleif.org/api/v1";
const LIMITS: Limits = Limits { requests: 60, ..Limits::USUAL };

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    url: Option<Endpoint>,
    #[serde(default)]
    limits: LimitSettings,
}

pub(crate) struct Gleif {
    records: Url,
    service: HttpService<Page>,
}

impl Gleif {
    pub(crate) fn new(config: &Config, shared: &Shared) -> Self {
        Self {
            records: under(&Endpoint::or(config.url.as_ref(), GLEIF), &["lei-records"]),
            service: HttpService::new("GLEIF", LIMITS.with(&config.limits), shared),
        }
    }

    pub(crate) async fn search(
        &self,
        request: &SearchGleif,
        receipts: &mut Receipts,
    ) -> Result<Vec<Cited<Company>>, ToolError> {
        let name = search_term(&request.name)?;
        let country = request.country.as_deref().and_then(country_code);
        let call = |index: usize| {
            let mut url = self.records.clone();
            url.query_pairs_mut()
                .append_pair("filter[entity.names]", &name)
                .extend_pairs(
                    country.iter().map(|code| ("filter[entity.legalAddress.country]", code)),
                )
                .append_pair("page[size]", &PAGE_SIZE.to_string())
                .append_pair("page[number]", &(index + 1).to_string());
            Call { accept: "application/vnd.api+json", ..Call::get(url) }
        };
        read_pages(&self.service, receipts, call, read).await
    }
}

fn read(index: usize, reply: &Reply) -> Result<Page, Failure> {
    let Records { data, meta } = reply.json()?;
    let last_page = meta.and_then(|meta| meta.pagination?.last_page);
    Ok(Page {
        read_on: last_page.is_some_and(|last| index + 1 < last),
        companies: data.into_iter().filter_map(LeiRecord::into_company).collect(),
    })
}

#[derive(Deserialize)]
struct Records {
    data: Vec<LeiRecord>,
    meta: Option<Meta>,
}

#[derive(Deserialize)]
struct Meta {
    pagination: Option<Pagination>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pagination {
    last_page: Option<usize>,
}

#[derive(Deserialize)]
struct LeiRecord {
    id: String,
    attributes: Attributes,
}

#[derive(Deserialize)]
struct Attributes {
    entity: LegalEntity,
    registration: Option<LeiRegistration>,
}

#[derive(Deserialize)]
struct LeiRegistration {
    status: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LegalEntity {
    legal_name: Option<Name>,
    other_names: Option<Vec<Name>>,
    /// In Latin letters, for a legal name that is in another script.
    transliterated_other_names: Option<Vec<Name>>,
    status: Option<String>,
    registered_as: Option<String>,
    legal_address: Option<Address>,
    headquarters_address: Option<Address>,
}

#[derive(Deserialize)]
struct Name {
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Address {
    address_lines: Option<Vec<String>>,
    city: Option<String>,
    postal_code: Option<String>,
    country: Option<String>,
}

impl LeiRecord {
    fn into_company(self) -> Option<Company> {
        let Attributes { entity: legal, registration } = self.attributes;
        // These records were made in error. A lapsed one only means an unpaid renewal.
        let lei_status = registration.and_then(|registration| registration.status);
        if matches!(lei_status.as_deref(), Some("ANNULLED" | "DUPLICATE")) {
            return None;
        }
        let mut entity = Entity {
            names: vec![legal.legal_name?.name?],
            company_number: legal.registered_as,
            ..Entity::default()
        };
        let others = legal.other_names.into_iter().chain(legal.transliterated_other_names);
        for other in others.flatten() {
            let former = other.kind.as_deref() == Some("PREVIOUS_LEGAL_NAME");
            if former { &mut entity.loose_names } else { &mut entity.names }.extend(other.name);
        }
        for address in legal.legal_address.into_iter().chain(legal.headquarters_address) {
            let lines = address.address_lines.into_iter().flatten();
            entity
                .addresses
                .extend(joined(lines.chain(address.city).chain(address.postal_code), ", "));
            entity.countries.extend(address.country);
        }
        entity.countries.dedup();
        let standing = match legal.status.as_deref() {
            Some("ACTIVE") => CompanyStatus::Active,
            Some("INACTIVE") => CompanyStatus::Closed,
            _ => CompanyStatus::Unknown,
        };
        Some(Company { id: self.id, entity, standing, incorporated: None })
    }
}
