//! Reading forms. A handler gets a form's fields only after its session and CSRF token have held.

use std::sync::Arc;

use axum::{
    body::Bytes,
    extract::{
        DefaultBodyLimit, FromRequest, FromRequestParts, Multipart, Request,
        multipart::MultipartError,
    },
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, de::DeserializeOwned};

use super::{reply::Problem, visit::Visit};
use crate::{app::App, refusal::Refusal};

const CSRF: &str = "csrf";

/// A query string, in which an empty value is none.
pub(super) struct Asked<T>(pub(super) T);

pub(super) struct Posted<T = Nothing>(pub(super) Visit, pub(super) T);

#[derive(Deserialize)]
pub(super) struct Nothing {}

/// A form with files.
pub(super) struct Uploaded(pub(super) Visit, pub(super) Vec<Part>);

pub(super) struct Part {
    pub(super) name: String,
    pub(super) bytes: Bytes,
}

impl Part {
    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).trim().to_owned()
    }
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

impl FromRequest<Arc<App>> for Uploaded {
    type Rejection = Response;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Response> {
        let (visit, mut request) = identify(request, app).await?;
        DefaultBodyLimit::max(app.config.limits.message_bytes()).apply(&mut request);
        let form = Multipart::from_request(request, app).await.ok();
        let parts = read_parts(&visit, form).await.map_err(IntoResponse::into_response)?;
        Ok(Self(visit, parts))
    }
}

/// The token comes first in each of our forms, so that no file is read for a forged one.
async fn read_parts(visit: &Visit, mut form: Option<Multipart>) -> Result<Vec<Part>, Problem> {
    let unreadable = |error: MultipartError| match error.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => {
            let limit = visit.app.config.limits.too_large();
            Problem::Refused(status, format!("The upload is {limit}."))
        }
        status => Problem::Refused(status, "The upload was cut off.".into()),
    };
    let token = next_part(&mut form).await.map_err(unreadable)?.filter(|part| part.name == CSRF);
    visit.human.check_csrf(&token.as_ref().map(Part::text).unwrap_or_default())?;

    let mut parts = Vec::new();
    while let Some(part) = next_part(&mut form).await.map_err(unreadable)? {
        // A browser sends an empty part for a field that was left alone.
        parts.extend(Some(part).filter(|part| !part.bytes.is_empty()));
    }
    Ok(parts)
}

async fn next_part(form: &mut Option<Multipart>) -> Result<Option<Part>, MultipartError> {
    let Some(form) = form else { return Ok(None) };
    let Some(field) = form.next_field().await? else { return Ok(None) };
    let name = field.name().unwrap_or_default().to_owned();
    Ok(Some(Part { name, bytes: field.bytes().await? }))
}

async fn identify(request: Request, app: &Arc<App>) -> Result<(Visit, Request), Response> {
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
