//! Reads a message from a request, up to the limit.

use axum::{
    body::{Body, HttpBody},
    http::StatusCode,
};
use futures_util::TryStreamExt;

use super::ApiError;
use crate::config::Limits;

/// A declared length past the limit is refused before a byte is read.
pub(crate) async fn read_message(body: Body, limits: &Limits) -> Result<Vec<u8>, ApiError> {
    let too_large = || {
        ApiError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the message is {}", limits.too_large()),
        )
    };
    if body.size_hint().lower() > limits.message_bytes() as u64 {
        return Err(too_large());
    }
    let cut_off = |_| ApiError::new(StatusCode::BAD_REQUEST, "the body was cut off");
    let (mut chunks, mut message) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.try_next().await.map_err(cut_off)? {
        if message.len() + chunk.len() > limits.message_bytes() {
            return Err(too_large());
        }
        message.extend_from_slice(&chunk);
    }
    if message.is_empty() {
        return Err(ApiError::new(StatusCode::BAD_REQUEST, "the body is empty"));
    }
    Ok(message)
}
