//! The one shape of every error that the API gives.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use countersign_inboxes::gate::{Overload, RETRY_AFTER_SECONDS};
use countersign_store::StoreError;
use serde::Serialize;

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    /// The status in words, such as `not_found`.
    code: String,
    /// What went wrong, for a person to read.
    error: String,
    /// With 428: the WebAuthn `ceremony` to perform, its `options`, and the `nonce` to send back.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    passkey: Option<serde_json::Value>,
}

impl ApiError {
    pub fn new(status: StatusCode, error: impl Into<String>) -> Self {
        let code = status.canonical_reason().unwrap_or_default().to_lowercase().replace(' ', "_");
        Self { status, code, error: error.into(), passkey: None }
    }

    pub fn asking_for(self, passkey: serde_json::Value) -> Self {
        Self { passkey: Some(passkey), ..self }
    }

    pub fn wrong_method() -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "the route has no such method")
    }

    pub fn key_replaced() -> Self {
        let why = "the key has been replaced: give this server the new console.key, and restart it";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, why)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }
}

/// The cause goes to the log, and not to the client.
impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        tracing::error!("{error}");
        match error {
            StoreError::Database(_) => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "the store is unavailable: try again")
            }
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, "a stored record failed its checks"),
        }
    }
}

impl From<Overload> for ApiError {
    fn from(overload: Overload) -> Self {
        let status = match overload {
            Overload::Rate(_) => StatusCode::TOO_MANY_REQUESTS,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, overload.to_string())
    }
}

/// Gives our shape to the plain text with which an extractor rejects a path, a query or a body.
pub async fn reshape(response: Response) -> Response {
    const LONGEST: usize = 64 << 10;
    let status = response.status();
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_plain = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if !(is_plain && status.is_client_error()) {
        return response;
    }
    let text = axum::body::to_bytes(response.into_body(), LONGEST).await.unwrap_or_default();
    ApiError::new(status, String::from_utf8_lossy(&text)).into_response()
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => {
                Some([(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))])
            }
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(header::RETRY_AFTER, RETRY_AFTER_SECONDS.into())])
            }
            _ => None,
        };
        (self.status, advice, Json(self)).into_response()
    }
}
