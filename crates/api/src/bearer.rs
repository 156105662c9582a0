//! The API token that a request carries.

use axum::{
    extract::{FromRef, FromRequestParts},
    http::{StatusCode, request::Parts},
};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization};
use countersign_store::{
    ReadOnly,
    tokens::{ApiToken, Scope},
};

use super::ApiError;

pub struct Bearer(pub ApiToken);

impl Bearer {
    pub fn may(&self, scope: Scope) -> bool {
        self.0.scopes.contains(&scope)
    }

    pub fn require(&self, scope: Scope) -> Result<(), ApiError> {
        let lacking = || format!("this token lacks the scope {}", serde_json::json!(scope));
        if self.may(scope) { Ok(()) } else { Err(ApiError::new(StatusCode::FORBIDDEN, lacking())) }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Bearer
where
    ReadOnly: FromRef<S>,
{
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let token = match request.headers.typed_get::<Authorization<authorization::Bearer>>() {
            Some(header) => {
                ApiToken::authenticate(&ReadOnly::from_ref(state), header.token()).await?
            }
            None => None,
        };
        let missing = || ApiError::new(StatusCode::UNAUTHORIZED, "a valid API token is required");
        token.map(Self).ok_or_else(missing)
    }
}
