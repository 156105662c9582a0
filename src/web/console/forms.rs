//! Reading forms. A handler gets a form's fields only after its session and CSRF token have held.

use std::sync::Arc;

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, de::DeserializeOwned};

use super::{reply::Problem, visit::Visit};
use crate::{app::App, refusal::Refusal};

pub(super) const CSRF: &str = "csrf";

/// A query string, in which an empty value is none.
pub(super) struct Asked<T>(pub(super) T);

pub(super) struct Posted<T = Nothing>(pub(super) Visit, pub(super) T);

#[derive(Deserialize)]
pub(super) struct Nothing {}

/// The one field of a form that asks why.
#[derive(Deserialize)]
pub(super) struct Reason {
    pub(super) reason: String,
}

pub(super) fn decode<T: DeserializeOwned>(form: &[u8]) -> Result<T, Problem> {
    let invalid = |why| Refusal::Invalid(format!("The request cannot be read: {why}."));
    Ok(serde_html_form::from_bytes(form).map_err(invalid)?)
}

impl<T: DeserializeOwned> FromRequestParts<Arc<App>> for Asked<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &Arc<App>) -> Result<Self, Problem> {
        decode(request.uri.query().unwrap_or_default().as_bytes()).map(Self)
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<App>> for Posted<T> {
    type Rejection = Response;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Response> {
        let (visit, request) = identify(request, app).await?;
        let form = Bytes::from_request(request, app).await.map_err(IntoResponse::into_response)?;
        let fields = vouched_for(&visit, &form).map_err(IntoResponse::into_response)?;
        Ok(Self(visit, fields))
    }
}

fn vouched_for<T: DeserializeOwned>(visit: &Visit, form: &[u8]) -> Result<T, Problem> {
    let fields: Vec<(String, String)> = decode(form)?;
    let token = fields.iter().find(|(name, _)| name == CSRF).map_or("", |(_, token)| token);
    visit.human.check_csrf(token)?;
    decode(form)
}

pub(super) async fn identify(
    request: Request,
    app: &Arc<App>,
) -> Result<(Visit, Request), Response> {
    let (mut head, body) = request.into_parts();
    let visit = Visit::from_request_parts(&mut head, app).await?;
    Ok((visit, Request::from_parts(head, body)))
}

/// Cuts a list that was fetched with one row to spare, and returns its last row if more follow.
pub(super) fn cut_to_page<T>(rows: &mut Vec<T>, size: i64) -> Option<&T> {
    let more = rows.len() > size as usize;
    rows.truncate(size as usize);
    rows.last().filter(|_| more)
}
