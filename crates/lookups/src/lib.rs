//! The clients behind the `registry.query`, `web.search` and `domain.query` tokens.
//!
//! Internal to Countersign: nothing here is a stable API.

mod dns;
mod domain;
mod http;
mod probe;
mod rdap;
mod registers;
mod sanctions;
mod service;
mod shared;
mod shelf;
mod sweep;
#[cfg(test)]
mod testing;
mod web;
mod words;

use std::{fmt::Display, path::PathBuf};

use countersign_domain::{
    evidence::Cited,
    record::Receipts,
    token::{Request, ToolError},
    tools::{
        domains::{DkimSignature, LookUpDomain, Registration, Sweep, SweepLookalikes},
        registries::{
            CheckVat, Company, ScreenSanctions, Screening, SearchCompaniesHouse, SearchGleif,
            SearchWeb, VatStatus, WebResult,
        },
    },
};
use serde::Deserialize;

pub use crate::probe::{Probed, probe};
use crate::{
    dns::Dns,
    domain::Domain,
    rdap::Rdap,
    registers::{
        companies_house::{self, CompaniesHouse},
        gleif::{self, Gleif},
        vies::{self, Vies},
    },
    sanctions::Sanctions,
    shared::Shared,
    sweep::{Sweeper, namecom},
    web::SerpApi,
};

/// The `[lookups]` table. A service is on only if its own table is present.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// Where answers, budgets and lists are kept between runs.
    pub keep_in: Option<PathBuf>,
    rdap: Option<rdap::Config>,
    dns: Option<dns::Config>,
    namecom: Option<namecom::Config>,
    sweep: Option<sweep::Config>,
    gleif: Option<gleif::Config>,
    vies: Option<vies::Config>,
    companies_house: Option<companies_house::Config>,
    sanctions: Option<sanctions::Config>,
    serpapi: Option<web::Config>,
}

#[derive(Debug, thiserror::Error)]
#[error("lookups.{setting}: {why}")]
pub struct SetupError {
    setting: String,
    why: String,
}

impl SetupError {
    fn new(setting: &str, why: impl Display) -> Self {
        Self { setting: setting.to_owned(), why: why.to_string() }
    }
}

/// Dropping it stops the sweep and the refreshing of lists.
pub struct Lookups {
    rdap: Option<Rdap>,
    dns: Option<Dns>,
    sweeper: Option<Sweeper>,
    gleif: Option<Gleif>,
    vies: Option<Vies>,
    companies_house: Option<CompaniesHouse>,
    sanctions: Option<Sanctions>,
    serpapi: Option<SerpApi>,
}

/// Answers one kind of request, and keeps each reply that the answer cites in `receipts`.
pub trait LookUp<R: Request> {
    fn look_up(
        &self,
        request: &R,
        receipts: &mut Receipts,
    ) -> impl Future<Output = Result<R::Reply, ToolError>> + Send;
}

impl Lookups {
    /// Reads the secrets and loads the sanctions lists. Nothing else is set up before its first use.
    pub async fn open(config: &Config) -> Result<Self, SetupError> {
        let shared = &Shared { folder: config.keep_in.clone(), ..Shared::default() };
        let Config { rdap, dns, gleif, vies, companies_house, sanctions, serpapi, .. } = config;
        Ok(Self {
            rdap: rdap.as_ref().map(|table| Rdap::new(table, &shared.within("rdap"))),
            dns: dns.as_ref().map(|table| Dns::new(table, &shared.within("dns"))).transpose()?,
            sweeper: Sweeper::start(config, &shared.within("sweep"))?,
            gleif: gleif.as_ref().map(|table| Gleif::new(table, &shared.within("gleif"))),
            vies: vies.as_ref().map(|table| Vies::new(table, &shared.within("vies"))),
            companies_house: companies_house
                .as_ref()
                .map(|table| CompaniesHouse::new(table, &shared.within("companies_house")))
                .transpose()?,
            serpapi: serpapi
                .as_ref()
                .map(|table| SerpApi::new(table, &shared.within("serpapi")))
                .transpose()?,
            sanctions: match sanctions {
                Some(table) => Some(Sanctions::open(table, &shared.within("sanctions")).await?),
                None => None,
            },
        })
    }

    /// Loads the sanctions lists, and sets up no other service.
    pub async fn open_sanctions(config: &Config) -> Result<Self, SetupError> {
        let Config { keep_in, sanctions, .. } = config.clone();
        Self::open(&Config { keep_in, sanctions, ..Config::default() }).await
    }

    /// Finds what would stop [`Self::open`], and calls no service.
    pub async fn check(config: &Config) -> Result<(), SetupError> {
        let sanctions = match &config.sanctions {
            Some(table) => table.without_downloads()?,
            None => None,
        };
        Self::open(&Config { sanctions, ..config.clone() }).await.map(drop)
    }

    pub async fn verify_dkim(
        &self,
        original: &[u8],
        receipts: &mut Receipts,
    ) -> Result<Vec<Cited<DkimSignature>>, ToolError> {
        dns::dkim::verify(configured(&self.dns, "DNS")?, original, receipts).await
    }
}

fn configured<'a, T>(client: &'a Option<T>, name: &str) -> Result<&'a T, ToolError> {
    client.as_ref().ok_or_else(|| ToolError::NotConfigured(name.to_owned()))
}

impl LookUp<LookUpDomain> for Lookups {
    async fn look_up(
        &self,
        request: &LookUpDomain,
        receipts: &mut Receipts,
    ) -> Result<Cited<Registration>, ToolError> {
        configured(&self.rdap, "RDAP")?.registration(&Domain::of(&request.domain)?, receipts).await
    }
}

impl LookUp<SweepLookalikes> for Lookups {
    async fn look_up(
        &self,
        request: &SweepLookalikes,
        receipts: &mut Receipts,
    ) -> Result<Sweep, ToolError> {
        configured(&self.sweeper, "lookalike sweep")?
            .last(Domain::of(&request.domain)?, receipts)
            .await
    }
}

impl LookUp<SearchGleif> for Lookups {
    async fn look_up(
        &self,
        request: &SearchGleif,
        receipts: &mut Receipts,
    ) -> Result<Vec<Cited<Company>>, ToolError> {
        configured(&self.gleif, "GLEIF")?.search(request, receipts).await
    }
}

impl LookUp<CheckVat> for Lookups {
    async fn look_up(
        &self,
        request: &CheckVat,
        receipts: &mut Receipts,
    ) -> Result<Cited<VatStatus>, ToolError> {
        configured(&self.vies, "VIES")?.check(request, receipts).await
    }
}

impl LookUp<SearchCompaniesHouse> for Lookups {
    async fn look_up(
        &self,
        request: &SearchCompaniesHouse,
        receipts: &mut Receipts,
    ) -> Result<Vec<Cited<Company>>, ToolError> {
        configured(&self.companies_house, "Companies House")?.search(request, receipts).await
    }
}

impl LookUp<ScreenSanctions> for Lookups {
    async fn look_up(
        &self,
        request: &ScreenSanctions,
        receipts: &mut Receipts,
    ) -> Result<Screening, ToolError> {
        configured(&self.sanctions, "sanctions")?.screen(request, receipts)
    }
}

impl LookUp<SearchWeb> for Lookups {
    async fn look_up(
        &self,
        request: &SearchWeb,
        receipts: &mut Receipts,
    ) -> Result<Vec<Cited<WebResult>>, ToolError> {
        configured(&self.serpapi, "web search")?.search(request, receipts).await
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::{ask, ok, open, requests, serve};

    #[tokio::test]
    async fn without_its_table_a_service_is_off() {
        async fn is_off<R: Request>(json: &str) -> bool
        where
            Lookups: LookUp<R>,
        {
            let request: R = serde_json::from_str(json).unwrap();
            matches!(ask(&open("").await, request).await.0, Err(ToolError::NotConfigured(_)))
        }
        let (domain, name) = (r#"{"domain": "brindle.example"}"#, r#"{"name": "Brindle Ltd"}"#);
        assert!(is_off::<LookUpDomain>(domain).await);
        assert!(is_off::<SweepLookalikes>(domain).await);
        assert!(is_off::<SearchGleif>(name).await);
        assert!(is_off::<CheckVat>(r#"{"tax_id": "DE000000001"}"#).await);
        assert!(is_off::<SearchCompaniesHouse>(name).await);
        assert!(is_off::<ScreenSanctions>(name).await);
        assert!(is_off::<SearchWeb>(name).await);
        let dkim = open("").await.verify_dkim(b"", &mut Receipts::default()).await;
        assert_eq!(dkim, Err(ToolError::NotConfigured("DNS".into())));
    }

    #[tokio::test]
    async fn answers_and_budgets_outlive_a_restart_and_an_answer_still_expires() {
        let (server, folder) = (wiremock::MockServer::start().await, tempfile::tempdir().unwrap());
        serve(&server, "/check-vat-number", ok(serde_json::json!({"valid": true}))).await;
        let after_a_restart = async |tax_id: &str| {
            let config = format!(
                "keep_in = {:?}\n[vies]\nurl = '{}'\nlimits = {{ requests = 2, per_seconds = 3600 }}",
                folder.path(),
                server.uri()
            );
            ask(&open(&config).await, CheckVat { tax_id: tax_id.into() }).await
        };
        let first = after_a_restart("DE000000001").await;
        assert_eq!(first.0.as_ref().unwrap().value, VatStatus::Valid { holder: None });
        assert_eq!(after_a_restart("DE000000001").await, first);
        assert_eq!(requests(&server).await, 1);

        let kept = folder.path().join("vies/answers").read_dir().unwrap().next().unwrap();
        let (kept, fetched_at) = (kept.unwrap().path(), first.1[0].fetched_at.to_string());
        let aged = fs::read_to_string(&kept).unwrap().replace(&fetched_at, "2020-01-01T00:00:00Z");
        fs::write(kept, aged).unwrap();
        after_a_restart("DE000000001").await.0.unwrap();
        assert_eq!(requests(&server).await, 2);

        let error = after_a_restart("DE000000002").await.0.unwrap_err();
        assert!(error.to_string().contains("budget of 2 requests"), "{error}");
        assert_eq!(requests(&server).await, 2);
    }

    #[tokio::test]
    async fn a_folder_that_cannot_be_written_costs_no_answer_and_lifts_no_budget() {
        let (server, file) = (wiremock::MockServer::start().await, tempfile::NamedTempFile::new());
        serve(&server, "/check-vat-number", ok(serde_json::json!({"valid": true}))).await;
        let (file, url) = (file.unwrap(), server.uri());
        let config =
            format!("keep_in = {:?}\n[vies]\nurl = '{url}'\nlimits.requests = 1", file.path());
        let lookups = open(&config).await;
        ask(&lookups, CheckVat { tax_id: "DE000000001".into() }).await.0.unwrap();
        let error = ask(&lookups, CheckVat { tax_id: "DE000000002".into() }).await.0.unwrap_err();
        assert!(error.to_string().contains("budget"), "{error}");
    }

    #[tokio::test]
    async fn a_wrong_setting_is_named() {
        let mistakes = [
            ("[rdpa]", "rdpa"),
            ("vies.uri = 'x'", "uri"),
            ("gleif.limits.timeout = 5", "timeout"),
            ("sanctions.ofac.file = 'sdn.csv'", "file"),
            ("rdap.url = 'localhost:9000'", "http://"),
            ("dns.name_server = 'resolver'", "dns.name_server"),
            ("serpapi.api_key = 'pasted'", "serpapi.api_key"),
            ("companies_house.api_key.env = 'COUNTERSIGN_UNSET'", "COUNTERSIGN_UNSET"),
            ("[sweep]", "lookups.sweep"),
            ("[sanctions]", "lookups.sanctions"),
            ("sanctions.uk.files = ['nowhere.csv']", "cannot read nowhere.csv"),
        ];
        for (config, named) in mistakes {
            let error = match toml::from_str(config) {
                Ok(config) => {
                    let error = Lookups::open(&config).await.err().unwrap().to_string();
                    assert_eq!(Lookups::check(&config).await.unwrap_err().to_string(), error);
                    error
                }
                Err(error) => error.message().to_owned(),
            };
            assert!(error.contains(named), "{error}");
        }
    }
}
