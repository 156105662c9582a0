//! IANA's list of which RDAP server answers for which top-level domain.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use countersign_domain::{record::Receipts, token::ToolError};
use serde::Deserialize;
use url::Url;

use crate::{
    http::{Call, Endpoint, HttpService, Reply},
    service::{Failure, Limits},
    shared::Shared,
};

const IANA: &str = "https://data.iana.org/rdap/dns.json";

type Servers = Arc<HashMap<String, Url>>;

pub(super) struct Bootstrap {
    url: Url,
    service: HttpService<Servers>,
    last_good: Mutex<Option<Servers>>,
}

impl Bootstrap {
    pub(super) fn new(url: Option<&Endpoint>, limits: Limits, shared: &Shared) -> Self {
        let limits = Limits { timeout: limits.timeout, ..Limits::USUAL };
        Self {
            url: Endpoint::or(url, IANA),
            service: HttpService::new("IANA's list of RDAP servers", limits, shared),
            last_good: Mutex::default(),
        }
    }

    pub(super) async fn server(&self, top_level: &str) -> Result<Url, ToolError> {
        // The list says nothing about the domain, so it is no evidence.
        let mut unused = Receipts::default();
        let fetched = self.service.ask(Call::get(self.url.clone()), &mut unused, read).await;
        let mut last_good = self.last_good.lock().unwrap_or_else(PoisonError::into_inner);
        let servers = match fetched {
            Ok(fetched) => &*last_good.insert(fetched.value),
            Err(error) => last_good.as_ref().ok_or(error)?,
        };
        servers.get(top_level).cloned().ok_or_else(|| {
            ToolError::Unavailable(format!("the .{top_level} registry lists no RDAP server"))
        })
    }
}

#[derive(Deserialize)]
struct List {
    services: Vec<(Vec<String>, Vec<String>)>,
}

fn read(reply: &Reply) -> Result<Servers, Failure> {
    let mut servers = HashMap::new();
    for (top_levels, bases) in reply.json::<List>()?.services {
        let bases = bases.iter().filter_map(|base| Url::parse(base).ok());
        if let Some(base) = bases.min_by_key(|base| base.scheme() != "https") {
            servers.extend(top_levels.iter().map(|name| (name.to_lowercase(), base.clone())));
        }
    }
    if servers.is_empty() { Err(Failure::unreadable()) } else { Ok(Arc::new(servers)) }
}
