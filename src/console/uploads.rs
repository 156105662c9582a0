//! Reading a form with files, within the same limits as any other body.

use std::sync::Arc;

use axum::{
    extract::{DefaultBodyLimit, FromRequest, Multipart, Request, multipart::MultipartError},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use countersign_inboxes::{
    Limits,
    gate::{Dock, Room},
};

use super::{
    forms::{CSRF, identify},
    reply::Problem,
    visit::Visit,
};
use crate::console::Console;

const LONGEST_NAME: usize = 200;

pub(super) struct Uploaded(pub(super) Visit, pub(super) Vec<Part>);

/// With the names of the files that had nothing in them.
pub(super) struct WithEmpty(pub(super) Uploaded, pub(super) Vec<String>);

pub(super) struct Part {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    file_name: Option<String>,
    room: Room,
}

impl Part {
    pub(super) fn file_name(&self) -> &str {
        self.file_name.as_deref().unwrap_or("The file")
    }

    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).trim().to_owned()
    }
}

impl FromRequest<Arc<Console>> for Uploaded {
    type Rejection = Response;

    async fn from_request(request: Request, console: &Arc<Console>) -> Result<Self, Response> {
        WithEmpty::from_request(request, console).await.map(|WithEmpty(uploaded, _)| uploaded)
    }
}

impl FromRequest<Arc<Console>> for WithEmpty {
    type Rejection = Response;

    async fn from_request(request: Request, console: &Arc<Console>) -> Result<Self, Response> {
        let (visit, request) = identify(request, console).await?;
        let parts = receive(&visit, request).await.map_err(IntoResponse::into_response)?;
        let (empty, parts): (Vec<_>, _) = parts.into_iter().partition(|part| part.bytes.is_empty());
        // A browser sends an empty part with no name for a field that was left alone.
        let empty =
            empty.into_iter().filter_map(|part| part.file_name).filter(|name| !name.is_empty());
        Ok(Self(Uploaded(visit, parts), empty.collect()))
    }
}

async fn receive(visit: &Visit, mut request: Request) -> Result<Vec<Part>, Problem> {
    let intake = &visit.console.intake;
    let (limits, dock) = (intake.limits(), &intake.gate().known);
    DefaultBodyLimit::max(limits.message_bytes()).apply(&mut request);
    let parts = Multipart::from_request(request, &()).await.ok();
    dock.in_time(Form { parts, limits, dock }.read(visit)).await?
}

struct Form<'a> {
    /// `None` for a body of another kind, which is read as a form with no token.
    parts: Option<Multipart>,
    limits: &'a Limits,
    dock: &'a Dock,
}

impl Form<'_> {
    /// The token comes first in each of our forms, so that no file is read for a forged one.
    async fn read(mut self, visit: &Visit) -> Result<Vec<Part>, Problem> {
        let token = self.next_part().await?.filter(|part| part.name == CSRF);
        visit.human.check_csrf(&token.as_ref().map(Part::text).unwrap_or_default())?;

        let mut parts = Vec::new();
        while let Some(part) = self.next_part().await? {
            parts.push(part);
        }
        Ok(parts)
    }

    async fn next_part(&mut self) -> Result<Option<Part>, Problem> {
        let Self { parts: Some(parts), limits, dock } = self else { return Ok(None) };
        let unreadable = |error: MultipartError| match error.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Problem::Refused(status, format!("The upload is {}.", limits.too_large()))
            }
            status => Problem::Refused(status, "The upload was cut off.".into()),
        };
        let Some(mut field) = parts.next_field().await.map_err(unreadable)? else {
            return Ok(None);
        };
        let name = field.name().unwrap_or_default().to_owned();
        let file_name = field.file_name().map(|name| format!("{name:.LONGEST_NAME$}"));
        let mut part = Part { name, file_name, bytes: Vec::new(), room: Room::default() };
        while let Some(chunk) = field.chunk().await.map_err(unreadable)? {
            dock.widen(&mut part.room, chunk.len())?;
            part.bytes.extend_from_slice(&chunk);
        }
        Ok(Some(part))
    }
}
