//! DNS: whether a name exists and can receive mail, and the keys that DKIM needs.

pub(crate) mod dkim;
#[cfg(test)]
pub(crate) mod mock;
#[cfg(test)]
mod tests;

use std::{
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use countersign_domain::{evidence::Cited, record::Receipts, token::ToolError};
use hickory_resolver::{
    TokioResolver,
    config::{NameServerConfig, ResolveHosts, ResolverConfig},
    net::{DnsError, NetError, runtime::TokioRuntimeProvider},
    proto::{
        op::ResponseCode,
        rr::{Name, RData, RecordType},
    },
};
use serde::Deserialize;

use crate::{
    SetupError,
    domain::Domain,
    service::{Answer, Failure, LimitSettings, Limits, Service, evidence},
    shared::Shared,
    words::joined,
};

const LIMITS: Limits = Limits {
    timeout: Duration::from_secs(5),
    requests: 6_000,
    at_once: 32,
    cache_for: Duration::from_mins(10),
    ..Limits::USUAL
};
const DNS_PORT: u16 = 53;
/// A label that nobody registers. If it resolves, every name beside it does.
const WILDCARD_PROBE: &str = "countersign-wildcard-probe-7c41e9";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    /// An address, with or without a port. The system's resolvers if left out.
    name_server: Option<String>,
    #[serde(default)]
    limits: LimitSettings,
}

pub(crate) struct Dns {
    resolver: TokioResolver,
    /// `None` is NXDOMAIN: there is no such name, as against a name without such records.
    service: Service<Option<Vec<RData>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// It may be registered all the same, and on hold or without name servers.
    Absent,
    Present {
        receives_mail: bool,
    },
}

impl Dns {
    pub(crate) fn new(config: &Config, shared: &Shared) -> Result<Self, SetupError> {
        let failed = |why: NetError| SetupError::new("dns", why);
        let mut builder = match &config.name_server {
            Some(written) => {
                TokioResolver::builder_with_config(only(written)?, TokioRuntimeProvider::default())
            }
            None => TokioResolver::builder_tokio().map_err(failed)?,
        };
        let limits = LIMITS.with(&config.limits);
        let options = builder.options_mut();
        options.use_hosts_file = ResolveHosts::Never;
        // The service retries and caches, and half its time leaves room for a second try.
        options.attempts = 0;
        options.cache_size = 0;
        options.timeout = limits.timeout / 2;
        Ok(Self {
            resolver: builder.build().map_err(failed)?,
            service: Service::new("DNS", limits, shared),
        })
    }

    pub(crate) async fn presence(
        &self,
        domain: &Domain,
        receipts: &mut Receipts,
    ) -> Result<Cited<Presence>, ToolError> {
        let mx = self.records(domain.as_str(), RecordType::MX, receipts).await?;
        let Some(exchanges) = &mx.value else { return Ok(mx.map(|_| Presence::Absent)) };
        let probe = format!("{WILDCARD_PROBE}.{}", domain.suffix());
        if self.records(&probe, RecordType::MX, receipts).await?.value.is_some() {
            let why = format!("DNS answers for every name under .{}", domain.suffix());
            return Err(ToolError::Unavailable(why));
        }
        // A null MX refuses all mail. Only with no MX at all does mail fall back to an address.
        let is_real = |record: &RData| matches!(record, RData::MX(mx) if !mx.exchange.is_root());
        let receives_mail = exchanges.iter().any(is_real)
            || (exchanges.is_empty() && self.has_address(domain, receipts).await?);
        Ok(mx.map(|_| Presence::Present { receives_mail }))
    }

    async fn has_address(
        &self,
        domain: &Domain,
        receipts: &mut Receipts,
    ) -> Result<bool, ToolError> {
        for kind in [RecordType::A, RecordType::AAAA] {
            let records = self.records(domain.as_str(), kind, receipts).await?.value;
            if records.is_some_and(|records| !records.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn records(
        &self,
        name: &str,
        kind: RecordType,
        receipts: &mut Receipts,
    ) -> Result<Cited<Option<Vec<RData>>>, ToolError> {
        let mut name = Name::from_ascii(name)
            .map_err(|_| ToolError::Invalid("that is not a domain name".into()))?;
        // Or the system's search list would be tried too.
        name.set_fqdn(true);
        let query = format!("{} {kind}", name.to_ascii());
        self.service.ask("resolver", &query, receipts, || self.attempt(&name, kind, &query)).await
    }

    async fn attempt(
        &self,
        name: &Name,
        kind: RecordType,
        query: &str,
    ) -> Result<Answer<Option<Vec<RData>>>, Failure> {
        let value: Option<Vec<RData>> = match self.resolver.lookup(name.clone(), kind).await {
            Ok(found) => {
                let wanted = found.answers().iter().filter(|record| record.record_type() == kind);
                Some(wanted.map(|record| record.data.clone()).collect())
            }
            Err(error) if error.is_nx_domain() => None,
            Err(NetError::Dns(DnsError::NoRecordsFound(none)))
                if none.response_code == ResponseCode::NoError =>
            {
                Some(Vec::new())
            }
            // SERVFAIL is about this name's own servers, and no reason to pause the resolver.
            Err(NetError::Dns(error)) => return Err(Failure::lasting(format!("failed: {error}"))),
            Err(error) => return Err(Failure::passing(format!("was not reached: {error}"))),
        };
        let text = match &value {
            Some(records) => joined(records.iter().map(RData::to_string), "\n").unwrap_or_default(),
            None => "NXDOMAIN".to_owned(),
        };
        Ok(Answer { value, reply: evidence(self.service.name(), query, text.as_bytes(), &text) })
    }
}

fn only(name_server: &str) -> Result<ResolverConfig, SetupError> {
    let address: SocketAddr = name_server
        .parse()
        .or_else(|_| name_server.parse::<IpAddr>().map(|address| (address, DNS_PORT).into()))
        .map_err(|_| {
            SetupError::new("dns.name_server", "write an IP address, with or without a port")
        })?;
    let mut server = NameServerConfig::udp_and_tcp(address.ip());
    server.connections.iter_mut().for_each(|connection| connection.port = address.port());
    Ok(ResolverConfig::from_name_servers(vec![server]))
}
