//! What a handler answers with: a page, a redirect, a download or a refusal.

use askama::Template;
use axum::{
    http::{StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
};
use countersign_inboxes::gate::{Overload, RETRY_AFTER_SECONDS};
use countersign_ledger::refusal::Refusal;
use countersign_store::StoreError;

use super::prose::plain;

pub(super) type Reply = Result<Response, Problem>;

#[derive(Debug)]
pub(crate) enum Problem {
    /// With the page to come back to.
    LogInFirst(String),
    Refused(StatusCode, String),
    /// With what the page's script must ask the browser for, as JSON.
    NeedsPasskey {
        why: String,
        ask: String,
    },
}

impl Problem {
    /// The cause goes to the log, and not to the page.
    pub(super) fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{cause}");
        let apology = "Something went wrong on our side. The server's log has the cause.";
        Self::Refused(StatusCode::INTERNAL_SERVER_ERROR, apology.into())
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::SessionEnded => Self::LogInFirst("/".into()),
            Refusal::Store(error) => error.into(),
            Refusal::NeedsPasskey(ref ask) => {
                Self::NeedsPasskey { why: refusal.to_string(), ask: ask.to_string() }
            }
            refusal => Self::Refused(status_of(&refusal), plain(refusal)),
        }
    }
}

impl From<Overload> for Problem {
    fn from(overload: Overload) -> Self {
        Refusal::Busy(overload.to_string()).into()
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        if !matches!(error, StoreError::Database(_)) {
            return Self::internal(error);
        }
        tracing::error!("{error}");
        let why = "The database is not answering, or is full. Look again in a minute to see whether this was done, \
                   and tell your administrator if it goes on.";
        Self::Refused(StatusCode::SERVICE_UNAVAILABLE, why.into())
    }
}

pub(super) fn status_of(refusal: &Refusal) -> StatusCode {
    match refusal {
        Refusal::WrongCredentials | Refusal::SessionEnded => StatusCode::UNAUTHORIZED,
        Refusal::Throttled { .. } => StatusCode::TOO_MANY_REQUESTS,
        Refusal::Forbidden(_) => StatusCode::FORBIDDEN,
        Refusal::NotFound(_) => StatusCode::NOT_FOUND,
        Refusal::Removed(_) => StatusCode::GONE,
        Refusal::Invalid(_) => StatusCode::BAD_REQUEST,
        Refusal::Conflict(_) | Refusal::Changed(_) | Refusal::Tampered => StatusCode::CONFLICT,
        Refusal::NeedsPasskey(_) => StatusCode::PRECONDITION_REQUIRED,
        Refusal::Busy(_) | Refusal::Store(StoreError::Database(_)) => {
            StatusCode::SERVICE_UNAVAILABLE
        }
        Refusal::Store(_) => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage {
    heading: &'static str,
    why: String,
    ask: Option<String>,
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        match self {
            Self::LogInFirst(next) if next == "/" => redirect("/login"),
            Self::LogInFirst(next) => redirect(&with_query("/login", "next", &next)),
            Self::NeedsPasskey { why, ask } => {
                let page =
                    html(&ProblemPage { heading: "That takes your passkey", why, ask: Some(ask) });
                (StatusCode::PRECONDITION_REQUIRED, page.unwrap_or_default()).into_response()
            }
            Self::Refused(status, why) => {
                let heading = match status {
                    StatusCode::NOT_FOUND => "Not found",
                    StatusCode::GONE => "No longer kept",
                    _ => "That was not done",
                };
                let is_busy = status == StatusCode::SERVICE_UNAVAILABLE;
                let advice = is_busy.then_some([(header::RETRY_AFTER, RETRY_AFTER_SECONDS)]);
                let page = html(&ProblemPage { heading, why, ask: None }).unwrap_or_default();
                (status, advice, page).into_response()
            }
        }
    }
}

/// Templates escape markup. This also disarms the characters that reorder text, with which a
/// document could make one account read as another.
pub(super) fn html(page: &impl Template) -> Reply {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = page.render().map_err(Problem::internal)?;
    Ok(Html(text.replace(reorders, "\u{fffd}")).into_response())
}

/// To one of our own pages, whatever it is given.
pub(super) fn redirect(path: &str) -> Response {
    Redirect::to(if is_local(path) { path } else { "/" }).into_response()
}

/// Browsers read `\` as `/` and skip tabs and newlines, so each could begin another site's name.
fn is_local(path: &str) -> bool {
    path.starts_with('/')
        && !path.starts_with("//")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}

pub(super) fn with_query(path: &str, name: &str, value: &str) -> String {
    format!("{path}?{}", serde_html_form::to_string([(name, value)]).unwrap_or_default())
}

/// Saved and never shown, so that a sender's file cannot run as one of our pages. The name is ours.
pub(super) fn download(name: &str, bytes: impl Into<Vec<u8>>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, bytes.into()).into_response()
}
