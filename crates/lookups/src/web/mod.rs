//! Web search through SerpApi: a company's site, adverse news about it, and its address.

#[cfg(test)]
mod tests;

use std::{num::NonZeroU8, time::Duration};

use countersign_domain::{
    evidence::Cited,
    record::Receipts,
    screening::ADVERSE_WORDS,
    token::ToolError,
    tools::registries::{SearchWeb, Topic, WebResult},
};
use countersign_outbound::{Secret, SecretValue, under};
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::{
    SetupError,
    http::{Call, Credential, Endpoint, HttpService, Reply},
    service::{Failure, LimitSettings, Limits},
    shared::Shared,
    words::{country_code, search_term},
};

const SERPAPI: &str = "https://serpapi.com";
const DAY: Duration = Duration::from_hours(24);
/// The free plan's allowance, so that nobody runs up a bill without choosing to.
const LIMITS: Limits = Limits {
    timeout: Duration::from_secs(12),
    requests: 250,
    per: DAY.saturating_mul(30),
    cache_for: DAY.saturating_mul(7),
    ..Limits::USUAL
};
const MAX_TEXT_CHARS: usize = 300;
const WEB_PAGE_SIZE: usize = 10;
const MAPS_PAGE_SIZE: usize = 20;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    url: Option<Endpoint>,
    api_key: Secret,
    /// Each page is paid for as a search.
    pages: Option<NonZeroU8>,
    #[serde(default)]
    limits: LimitSettings,
}

pub(crate) struct SerpApi {
    base: Url,
    key: SecretValue,
    pages: usize,
    service: HttpService<Page>,
}

#[derive(Clone)]
struct Page {
    results: Vec<WebResult>,
    has_next: bool,
}

impl SerpApi {
    pub(crate) fn new(config: &Config, shared: &Shared) -> Result<Self, SetupError> {
        Ok(Self {
            base: Endpoint::or(config.url.as_ref(), SERPAPI),
            key: config.api_key.read().map_err(|why| SetupError::new("serpapi.api_key", why))?,
            pages: config.pages.map_or(1, |pages| pages.get().into()),
            service: HttpService::new("SerpApi", LIMITS.with(&config.limits), shared),
        })
    }

    pub(crate) async fn search(
        &self,
        request: &SearchWeb,
        receipts: &mut Receipts,
    ) -> Result<Vec<Cited<WebResult>>, ToolError> {
        let mut first = under(&self.base, &["search.json"]);
        first.query_pairs_mut().extend_pairs(parameters(request)?);
        let page_size = match request.topic {
            Topic::OfficialSite => Some(WEB_PAGE_SIZE),
            Topic::AdverseNews => None,
            Topic::Address(_) => Some(MAPS_PAGE_SIZE),
        };
        let mut results = Vec::new();
        let mut url = first.clone();
        for pages_read in 1..=self.pages {
            let page = self.service.ask(self.get(url), receipts, read).await?;
            let cite = |result| Cited::new(result, page.sources.clone());
            results.extend(page.value.results.into_iter().map(cite));
            let Some(size) = page_size.filter(|_| page.value.has_next) else { break };
            // The reply's own link is not followed: the key would go wherever it points.
            url = first.clone();
            url.query_pairs_mut().append_pair("start", &(pages_read * size).to_string());
        }
        Ok(results)
    }

    /// Asking costs no search.
    pub(crate) async fn searches_left(&self) -> Result<u64, ToolError> {
        let account = self.service.download(self.get(under(&self.base, &["account.json"]))).await?;
        let account: Value = serde_json::from_slice(&account).unwrap_or_default();
        let left = account["total_searches_left"].as_u64();
        left.ok_or_else(|| ToolError::Unavailable("SerpApi did not describe the account".into()))
    }

    fn get(&self, url: Url) -> Call<'_> {
        let credential = Some(Credential::InQuery { name: "api_key", key: &self.key });
        Call { credential, ..Call::get(url) }
    }
}

fn parameters(request: &SearchWeb) -> Result<Vec<(&'static str, String)>, ToolError> {
    let name = search_term(&request.name)?;
    let (engine, query) = match &request.topic {
        Topic::OfficialSite => ("google", format!("\"{name}\"")),
        // `google_news` gives no snippets, and a headline alone seldom says which company it is.
        Topic::AdverseNews => {
            ("google_news_light", format!("\"{name}\" ({})", ADVERSE_WORDS.join(" OR ")))
        }
        Topic::Address(address) => ("google_maps", format!("{name}, {}", search_term(address)?)),
    };
    let mut parameters = vec![("engine", engine.to_owned()), ("q", query)];
    if matches!(request.topic, Topic::Address(_)) {
        parameters.push(("type", "search".into()));
    } else if let Some(country) = request.country.as_deref().and_then(country_code) {
        parameters.push(("gl", if country == "GB" { "uk".into() } else { country.to_lowercase() }));
    }
    Ok(parameters)
}

fn read(reply: &Reply) -> Result<Page, Failure> {
    let spent = || String::from_utf8_lossy(&reply.body).contains("run out of searches");
    if reply.status == StatusCode::TOO_MANY_REQUESTS && spent() {
        return Err(Failure::lasting("has no searches left on this account"));
    }
    let body: Value = reply.json()?;
    // Finding nothing is reported as an `error` too, so only the status tells the two apart.
    match body["search_metadata"]["status"].as_str() {
        Some("Success") => {}
        Some(_) => return Err(Failure::passing("could not finish the search")),
        None => return Err(Failure::unreadable()),
    }
    let lists = ["organic_results", "news_results", "local_results"];
    let listed = lists.into_iter().flat_map(|list| items(&body[list]));
    let featured = ["knowledge_graph", "place_results"].map(|panel| result(&body[panel], true));
    let results = featured.into_iter().chain(listed.map(|item| result(item, false)));
    Ok(Page {
        results: results.flatten().collect(),
        has_next: body["serpapi_pagination"]["next"].is_string(),
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn result(item: &Value, featured: bool) -> Option<WebResult> {
    let text = |key: &str| Some(item[key].as_str()?.chars().take(MAX_TEXT_CHARS).collect());
    let link = item["website"].as_str().or(item["link"].as_str());
    let host = |link| Some(Url::parse(link).ok()?.domain()?.trim_start_matches("www.").to_owned());
    Some(WebResult {
        title: text("title")?,
        snippet: text("snippet"),
        site: link.and_then(host),
        address: text("address"),
        featured,
    })
}
