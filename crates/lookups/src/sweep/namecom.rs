//! name.com's availability check, for names whose registry has no RDAP server.

use std::{collections::HashMap, time::Duration};

use countersign_domain::{evidence::Cited, record::Receipts, token::ToolError};
use countersign_outbound::{Secret, SecretValue, under};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::{
    SetupError,
    domain::Domain,
    http::{Call, Credential, Endpoint, HttpService, Reply},
    service::{Failure, LimitSettings, Limits},
    shared::Shared,
};

const NAME_COM: &str = "https://api.name.com";
const LIMITS: Limits = Limits { requests: 3_000, per: Duration::from_hours(1), ..Limits::USUAL };
pub(super) const MAX_BATCH: usize = 50;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    url: Option<Endpoint>,
    username: String,
    token: Secret,
    #[serde(default)]
    limits: LimitSettings,
}

/// Whether each name is registered. One that name.com leaves in doubt is not here.
type Registered = HashMap<String, bool>;

pub(crate) struct NameCom {
    url: Url,
    username: String,
    token: SecretValue,
    service: HttpService<Registered>,
}

impl NameCom {
    pub(crate) fn new(config: &Config, shared: &Shared) -> Result<Self, SetupError> {
        let base = Endpoint::or(config.url.as_ref(), NAME_COM);
        Ok(Self {
            url: under(&base, &["core", "v1", "domains:checkAvailability"]),
            username: config.username.clone(),
            token: config.token.read().map_err(|why| SetupError::new("namecom.token", why))?,
            service: HttpService::new("name.com", LIMITS.with(&config.limits), shared),
        })
    }

    pub(crate) async fn check(
        &self,
        batch: &[Domain],
        receipts: &mut Receipts,
    ) -> Result<Cited<Registered>, ToolError> {
        let names: Vec<_> = batch.iter().map(Domain::as_str).collect();
        let call = Call {
            json: Some(json!({"domainNames": names})),
            credential: Some(Credential::Basic { user: &self.username, password: &self.token }),
            ..Call::get(self.url.clone())
        };
        self.service.ask(call, receipts, read).await
    }
}

#[derive(Deserialize)]
struct Offers {
    results: Option<Vec<Offer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Offer {
    domain_name: String,
    purchasable: Option<bool>,
    purchase_type: Option<String>,
}

fn read(reply: &Reply) -> Result<Registered, Failure> {
    let offers = reply.json::<Offers>()?.results.into_iter().flatten();
    // A name that is not for sale may be reserved, or under a suffix that name.com does not sell.
    let for_sale = offers.filter(|offer| offer.purchasable == Some(true));
    let settled = for_sale.filter_map(|offer| {
        let registered = match offer.purchase_type?.as_str() {
            "registration" => false,
            "aftermarket_i" | "aftermarket_s" | "aftermarket_b" | "expiring" | "backorder" => true,
            _ => return None,
        };
        Some((offer.domain_name.to_ascii_lowercase(), registered))
    });
    Ok(settled.collect())
}
