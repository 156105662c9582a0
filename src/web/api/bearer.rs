//! The API token that a request carries.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization};

use super::ApiError;
use crate::{
    app::App,
    tokens::{ApiToken, Scope},
};

pub(crate) struct Bearer(pub(crate) ApiToken);

impl Bearer {
    pub(crate) fn may(&self, scope: Scope) -> bool {
        self.0.scopes.contains(&scope)
    }

    pub(crate) fn require(&self, scope: Scope) -> Result<(), ApiError> {
        let lacking = || format!("this token lacks the scope {}", serde_json::json!(scope));
        if self.may(scope) { Ok(()) } else { Err(ApiError::new(StatusCode::FORBIDDEN, lacking())) }
    }
}

impl FromRequestParts<Arc<App>> for Bearer {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        let token = match request.headers.typed_get::<Authorization<authorization::Bearer>>() {
            Some(header) => ApiToken::authenticate(&app.store, header.token()).await?,
            None => None,
        };
        let missing = || ApiError::new(StatusCode::UNAUTHORIZED, "a valid API token is required");
        token.map(Self).ok_or_else(missing)
    }
}
