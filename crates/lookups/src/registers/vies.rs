//! VIES, which says whether an EU VAT number is valid.

use std::time::Duration;

use countersign_domain::{
    evidence::Cited,
    record::Receipts,
    token::ToolError,
    tools::registries::{CheckVat, VatStatus},
};
use countersign_outbound::under;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::{
    http::{Call, Endpoint, HttpService, Reply},
    service::{Failure, LimitSettings, Limits},
    shared::Shared,
};

const VIES: &str = "https://ec.europa.eu/taxation_customs/vies/rest-api";
/// It passes each question on to a member state, which can be slow and takes few at once.
const LIMITS: Limits =
    Limits { timeout: Duration::from_secs(12), requests: 120, at_once: 4, ..Limits::USUAL };
const PASSING_ERRORS: [&str; 3] = ["UNAVAILABLE", "TIMEOUT", "MAX_CONCURRENT_REQ"];
const WITHHELD: [&str; 2] = ["", "---"];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    url: Option<Endpoint>,
    #[serde(default)]
    limits: LimitSettings,
}

pub(crate) struct Vies {
    url: Url,
    service: HttpService<VatStatus>,
}

impl Vies {
    pub(crate) fn new(config: &Config, shared: &Shared) -> Self {
        Self {
            url: under(&Endpoint::or(config.url.as_ref(), VIES), &["check-vat-number"]),
            service: HttpService::new("VIES", LIMITS.with(&config.limits), shared),
        }
    }

    pub(crate) async fn check(
        &self,
        request: &CheckVat,
        receipts: &mut Receipts,
    ) -> Result<Cited<VatStatus>, ToolError> {
        let (country, number) = request
            .parts()
            .ok_or_else(|| ToolError::Invalid("VIES knows only EU VAT numbers".into()))?;
        let call = Call {
            json: Some(json!({"countryCode": country, "vatNumber": number})),
            server: Some(country),
            ..Call::get(self.url.clone())
        };
        self.service.ask(call, receipts, read).await
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Refusal {
    error_wrappers: Vec<ErrorWrapper>,
}

#[derive(Deserialize)]
struct ErrorWrapper {
    error: String,
}

#[derive(Deserialize)]
struct Checked {
    valid: bool,
    name: Option<String>,
}

fn read(reply: &Reply) -> Result<VatStatus, Failure> {
    // An outage can come with HTTP 200, and must never read as "not valid".
    let refusal = serde_json::from_slice::<Refusal>(&reply.body).ok();
    if let Some(ErrorWrapper { error }) =
        refusal.and_then(|refusal| refusal.error_wrappers.into_iter().next())
    {
        let why = format!("could not answer ({error:.60})");
        let passing = PASSING_ERRORS.iter().any(|passing| error.contains(passing));
        return Err(if passing { Failure::passing(why) } else { Failure::lasting(why) });
    }
    let Checked { valid, name } = reply.json()?;
    let holder =
        name.map(|name| name.trim().to_owned()).filter(|name| !WITHHELD.contains(&name.as_str()));
    Ok(if valid { VatStatus::Valid { holder } } else { VatStatus::NotValid })
}
