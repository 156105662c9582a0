//! What Graph and the login services answer over HTTP, and their own words for a refusal.

use std::time::Duration;

use anyhow::anyhow;
use countersign_outbound::{describe, read_body, retry_after};
use jiff::Timestamp;
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::PATIENCE;

const LARGEST_JSON: usize = 8 << 20;
const LONGEST_WORDS: usize = 300;
const USUAL_PAUSE: Duration = Duration::from_secs(60);

/// The server asked to be left alone for this long.
#[derive(Debug, thiserror::Error)]
#[error("the server asked for a pause of {} seconds", .0.as_secs())]
pub(super) struct Throttled(pub(super) Duration);

#[derive(Debug, thiserror::Error)]
#[error("the answer was {status}{}", in_brackets(.code, .message))]
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    /// The service's name for the error, or nothing.
    pub(super) code: String,
    message: String,
}

/// Sends the request. Any answer but a success is a [`Refusal`], and may be [`Throttled`] too.
pub(super) async fn send(request: RequestBuilder) -> anyhow::Result<Response> {
    let response = request.timeout(PATIENCE).send().await;
    let response = response.map_err(|error| anyhow!("no answer came: {}", describe(error)))?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let pause = retry_after(response.headers(), Timestamp::now());
    let body: Value = json(response).await.unwrap_or_default();
    // Graph nests its error, and OAuth does not.
    let first = |places: [&str; 2]| places.into_iter().find_map(|at| body.pointer(at)?.as_str());
    let refusal = Refusal {
        status,
        code: shortened(first(["/error/code", "/error"]).unwrap_or_default()),
        message: shortened(first(["/error/message", "/error_description"]).unwrap_or_default()),
    };
    let is_busy = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
    let error = anyhow::Error::new(refusal);
    Err(if is_busy { error.context(Throttled(pause.unwrap_or(USUAL_PAUSE))) } else { error })
}

pub(super) async fn json<T: DeserializeOwned>(response: Response) -> anyhow::Result<T> {
    let body = read_body(response, LARGEST_JSON).await?;
    serde_json::from_slice(&body).map_err(|_| anyhow!("the answer is not the JSON expected"))
}

/// A server's words, fit for a log and a page: their first line, and not all of a long one.
pub(super) fn shortened(words: &str) -> String {
    words.chars().take_while(|c| !c.is_control()).take(LONGEST_WORDS).collect()
}

fn in_brackets(code: &str, message: &str) -> String {
    match (code, message) {
        ("", "") => String::new(),
        (words, "") | ("", words) => format!(" ({words})"),
        _ => format!(" ({code}: {message})"),
    }
}
