//! Reading forms. A handler gets a form's fields only after its session and CSRF token have held.

use std::sync::Arc;

use axum::{
    RequestExt,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use countersign_domain::id::CaseId;
use countersign_ledger::{
    human::{Assent, Seen},
    refusal::Refusal,
};
use serde::{Deserialize, de::DeserializeOwned};

use super::{reply::Problem, visit::Visit};
use crate::console::Console;

pub(super) const CSRF: &str = "csrf";

/// A query string, in which an empty value is none.
pub(super) struct Asked<T>(pub(super) T);

pub(super) struct Posted<T = Nothing>(pub(super) Visit, pub(super) T);

/// A form of a case's page, with the case as that page showed it.
pub(super) struct OnCase<T = Nothing>(pub(super) Visit, pub(super) Seen, pub(super) T);

#[derive(Deserialize)]
struct Shown {
    digest: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Nothing {}

/// The one field of a form that asks why.
#[derive(Deserialize)]
pub(super) struct Reason {
    pub(super) reason: String,
}

/// The form that signs a case or a proposal.
#[derive(Deserialize)]
pub(super) struct Signed {
    digest: String,
    #[serde(default)]
    reason: String,
    /// The holds that the page asked about, and in the same order the reason for each.
    #[serde(default)]
    hold: Vec<String>,
    #[serde(default)]
    answer: Vec<String>,
    pub(super) next: Option<CaseId>,
}

impl Signed {
    pub(super) fn assent(&self) -> Assent {
        let answers = self.hold.iter().cloned().zip(self.answer.iter().cloned()).collect();
        Assent { digest: self.digest.clone(), reason: self.reason.clone(), answers }
    }
}

pub(super) fn decode<T: DeserializeOwned>(form: &[u8]) -> Result<T, Problem> {
    let invalid = |why| Refusal::Invalid(format!("The request cannot be read: {why}."));
    Ok(serde_html_form::from_bytes(form).map_err(invalid)?)
}

impl<T: DeserializeOwned> FromRequestParts<Arc<Console>> for Asked<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &Arc<Console>) -> Result<Self, Problem> {
        decode(request.uri.query().unwrap_or_default().as_bytes()).map(Self)
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<Console>> for Posted<T> {
    type Rejection = Response;

    async fn from_request(request: Request, console: &Arc<Console>) -> Result<Self, Response> {
        let (visit, form) = vouched_for(request, console).await?;
        Ok(Self(visit, decode(&form).map_err(IntoResponse::into_response)?))
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<Console>> for OnCase<T> {
    type Rejection = Response;

    async fn from_request(mut request: Request, console: &Arc<Console>) -> Result<Self, Response> {
        let Path(case_id) = request.extract_parts().await.map_err(IntoResponse::into_response)?;
        let (visit, form) = vouched_for(request, console).await?;
        let Shown { digest } = decode(&form).map_err(IntoResponse::into_response)?;
        Ok(Self(
            visit,
            Seen { case_id, digest },
            decode(&form).map_err(IntoResponse::into_response)?,
        ))
    }
}

async fn vouched_for(request: Request, console: &Arc<Console>) -> Result<(Visit, Bytes), Response> {
    let (visit, request) = identify(request, console).await?;
    let form = Bytes::from_request(request, console).await.map_err(IntoResponse::into_response)?;
    let fields: Vec<(String, String)> = decode(&form).map_err(IntoResponse::into_response)?;
    let token = fields.iter().find(|(name, _)| name == CSRF).map_or("", |(_, token)| token);
    visit.human.check_csrf(token).map_err(|refusal| Problem::from(refusal).into_response())?;
    Ok((visit, form))
}

pub(super) async fn identify(
    request: Request,
    console: &Arc<Console>,
) -> Result<(Visit, Request), Response> {
    let (mut head, body) = request.into_parts();
    let visit = Visit::from_request_parts(&mut head, console).await?;
    Ok((visit, Request::from_parts(head, body)))
}

/// Cuts a list that was fetched with one row to spare, and returns its last row if more follow.
pub(super) fn cut_to_page<T>(rows: &mut Vec<T>, size: i64) -> Option<&T> {
    let more = rows.len() > size as usize;
    rows.truncate(size as usize);
    rows.last().filter(|_| more)
}

/// The rows that were ticked, each of which is a case's id and a digest, with a space between.
pub(super) fn pairs(ticked: &[String], if_none: &str) -> Result<Vec<(CaseId, String)>, Refusal> {
    let pairs = ticked.iter().filter_map(|pair| pair.split_once(' '));
    let pairs: Vec<_> = pairs.map(|(id, digest)| (id.into(), digest.to_owned())).collect();
    if pairs.is_empty() { Err(Refusal::Invalid(if_none.into())) } else { Ok(pairs) }
}
