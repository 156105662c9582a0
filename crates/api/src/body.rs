//! Reads a message from a request, within the limits.

use axum::{
    body::{Body, HttpBody},
    http::StatusCode,
};
use countersign_inboxes::{
    Limits,
    gate::{Dock, Room},
};
use futures_util::TryStreamExt;

use super::ApiError;

pub struct Received {
    pub bytes: Vec<u8>,
    /// To be held until the message is stored.
    pub room: Room,
}

/// Reads within the room and the time that the dock allows.
pub async fn receive(
    body: Body,
    most_bytes: usize,
    limits: &Limits,
    dock: &Dock,
) -> Result<Received, ApiError> {
    dock.in_time(read(body, most_bytes, limits, dock)).await?
}

/// A declared length past the limit is refused before a byte is read.
async fn read(
    body: Body,
    most_bytes: usize,
    limits: &Limits,
    dock: &Dock,
) -> Result<Received, ApiError> {
    let too_large = || {
        ApiError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the message is {}", limits.too_large()),
        )
    };
    if body.size_hint().lower() > most_bytes as u64 {
        return Err(too_large());
    }
    let cut_off = |_| ApiError::new(StatusCode::BAD_REQUEST, "the body was cut off");
    let (mut chunks, mut message, mut room) =
        (body.into_data_stream(), Vec::new(), Room::default());
    while let Some(chunk) = chunks.try_next().await.map_err(cut_off)? {
        if message.len() + chunk.len() > most_bytes {
            return Err(too_large());
        }
        dock.widen(&mut room, chunk.len())?;
        message.extend_from_slice(&chunk);
    }
    if message.is_empty() {
        return Err(ApiError::new(StatusCode::BAD_REQUEST, "the body is empty"));
    }
    Ok(Received { bytes: message, room })
}
