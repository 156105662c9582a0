//! Reads a message from a request, within the limits.

use axum::{
    body::{Body, HttpBody},
    http::StatusCode,
};
use futures_util::TryStreamExt;

use super::ApiError;
use crate::{
    config::Limits,
    inboxes::gate::{Dock, Room},
};

pub(super) struct Received {
    pub(super) bytes: Vec<u8>,
    /// To be held until the message is stored.
    pub(super) room: Room,
}

pub(crate) async fn read_message(body: Body, limits: &Limits) -> Result<Vec<u8>, ApiError> {
    read(body, limits.message_bytes(), &limits.too_large(), |_| Ok(())).await
}

/// Reads within the room and the time that the dock allows.
pub(super) async fn receive(
    body: Body,
    most_bytes: usize,
    too_large: &str,
    dock: &Dock,
) -> Result<Received, ApiError> {
    let mut room = Room::default();
    let reading = read(body, most_bytes, too_large, |bytes| Ok(dock.widen(&mut room, bytes)?));
    let bytes = dock.in_time(reading).await??;
    Ok(Received { bytes, room })
}

/// A declared length past the limit is refused before a byte is read.
async fn read(
    body: Body,
    most_bytes: usize,
    too_large: &str,
    mut make_room: impl FnMut(usize) -> Result<(), ApiError>,
) -> Result<Vec<u8>, ApiError> {
    let too_large =
        || ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the message is {too_large}"));
    if body.size_hint().lower() > most_bytes as u64 {
        return Err(too_large());
    }
    let cut_off = |_| ApiError::new(StatusCode::BAD_REQUEST, "the body was cut off");
    let (mut chunks, mut message) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.try_next().await.map_err(cut_off)? {
        if message.len() + chunk.len() > most_bytes {
            return Err(too_large());
        }
        make_room(chunk.len())?;
        message.extend_from_slice(&chunk);
    }
    if message.is_empty() {
        return Err(ApiError::new(StatusCode::BAD_REQUEST, "the body is empty"));
    }
    Ok(message)
}
