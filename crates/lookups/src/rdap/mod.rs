//! RDAP: whether a domain is registered, and since when.

mod bootstrap;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, time::Duration};

use countersign_domain::{
    evidence::Cited, record::Receipts, token::ToolError, tools::domains::Registration,
};
use countersign_outbound::under;
use reqwest::StatusCode;
use serde::Deserialize;
use url::Url;

use self::bootstrap::Bootstrap;
use crate::{
    domain::Domain,
    http::{Call, Endpoint, HttpService, Reply},
    service::{Failure, LimitSettings, Limits},
    shared::Shared,
};

/// Shared by every registry, each of which enforces its own limit. A name that is free now may be
/// a fraudster's by the afternoon, so answers are not kept long.
const LIMITS: Limits =
    Limits { requests: 6_000, at_once: 64, cache_for: Duration::from_hours(1), ..Limits::USUAL };

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    /// One server for every top-level domain.
    url: Option<Endpoint>,
    bootstrap_url: Option<Endpoint>,
    /// Servers by top-level domain, for registries that IANA does not list.
    #[serde(default)]
    servers: BTreeMap<String, Endpoint>,
    #[serde(default)]
    limits: LimitSettings,
}

pub(crate) struct Rdap {
    config: Config,
    bootstrap: Bootstrap,
    service: HttpService<Registration>,
}

impl Rdap {
    pub(crate) fn new(config: &Config, shared: &Shared) -> Self {
        let limits = LIMITS.with(&config.limits);
        Self {
            config: config.clone(),
            bootstrap: Bootstrap::new(
                config.bootstrap_url.as_ref(),
                limits,
                &shared.within("servers"),
            ),
            service: HttpService::new("RDAP", limits, shared),
        }
    }

    pub(crate) async fn registration(
        &self,
        domain: &Domain,
        receipts: &mut Receipts,
    ) -> Result<Cited<Registration>, ToolError> {
        let url = under(&self.server(domain.top_level()).await?, &["domain", domain.as_str()]);
        let call = Call { accept: "application/rdap+json", ..Call::get(url) };
        self.service.ask(call, receipts, |reply| read(domain, reply)).await
    }

    async fn server(&self, top_level: &str) -> Result<Url, ToolError> {
        match self.config.servers.get(top_level).or(self.config.url.as_ref()) {
            Some(configured) => Ok(configured.url().clone()),
            None => self.bootstrap.server(top_level).await,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DomainObject {
    ldh_name: Option<String>,
    error_code: Option<u16>,
    events: Option<Vec<Event>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    event_action: Option<String>,
    event_date: Option<String>,
}

fn read(domain: &Domain, reply: &Reply) -> Result<Registration, Failure> {
    if reply.status == StatusCode::NOT_FOUND {
        if reply.referred || !domain.is_sold_by_its_top_level() {
            return Err(Failure::lasting("has no record, but is not the domain's own registry"));
        }
        return Ok(Registration::NotRegistered);
    }
    let object: DomainObject = reply.json()?;
    let is_another = |name: &str| !name.trim_end_matches('.').eq_ignore_ascii_case(domain.as_str());
    if object.error_code.is_some() || object.ldh_name.as_deref().is_some_and(is_another) {
        return Err(Failure::unreadable());
    }
    let mut events = object.events.into_iter().flatten();
    let registered = events.find(|event| event.event_action.as_deref() == Some("registration"));
    let since = registered.and_then(|event| event.event_date?.split('T').next()?.parse().ok());
    Ok(Registration::Registered { since })
}
