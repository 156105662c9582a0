//! The one shape of every error that the API gives.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use crate::store::StoreError;

const RETRY_AFTER_SECONDS: u32 = 5;

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub(crate) struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    /// The status in words, such as `not_found`.
    code: String,
    /// What went wrong, for a person to read.
    error: String,
}

impl ApiError {
    pub(crate) fn new(status: StatusCode, error: impl Into<String>) -> Self {
        let code = status.canonical_reason().unwrap_or_default().to_lowercase().replace(' ', "_");
        Self { status, code, error: error.into() }
    }

    pub(crate) fn not_found(what: &str) -> Self {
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
