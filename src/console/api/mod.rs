//! The acts of a person, as JSON. They take a session, and no API token opens them.

mod acts;
mod standing;

use std::sync::Arc;

use axum::{
    Json,
    extract::{FromRequestParts, rejection::JsonRejection},
    http::{StatusCode, request::Parts},
    middleware::map_response,
};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization::Bearer};
use countersign_api::ApiError;
use countersign_ledger::{human::Human, refusal::Refusal};
use countersign_store::{audit::Event, tokens::ApiToken};
use serde_json::json;
use utoipa::openapi::{
    ComponentsBuilder, OpenApiBuilder,
    security::{ApiKey, ApiKeyValue, SecurityScheme},
};
use utoipa_axum::router::OpenApiRouter;

use super::{
    cookies::SESSION,
    protect,
    reply::status_of,
    visit::{PASSKEY_HEADER, logged_in},
};
use crate::console::Console;

const CSRF_HEADER: &str = "X-CSRF-Token";

pub(crate) fn human_routes(console: &Arc<Console>) -> OpenApiRouter<()> {
    let session = SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::new(SESSION)));
    let csrf = SecurityScheme::ApiKey(ApiKey::Header(ApiKeyValue::new(CSRF_HEADER)));
    let schemes =
        ComponentsBuilder::new().security_scheme("session", session).security_scheme("csrf", csrf);
    OpenApiRouter::with_openapi(OpenApiBuilder::new().components(Some(schemes.build())).build())
        .merge(standing::routes())
        .merge(acts::routes())
        .layer(map_response(protect))
        .with_state(console.clone())
}

/// A logged-in person, whose request carries the session's CSRF token if it changes anything.
struct Person(Human);

impl FromRequestParts<Arc<Console>> for Person {
    type Rejection = ApiError;

    async fn from_request_parts(
        request: &mut Parts,
        console: &Arc<Console>,
    ) -> Result<Self, ApiError> {
        if let Some(bearer) = request.headers.typed_get::<Authorization<Bearer>>() {
            let store = console.ledger.store();
            if let Some(token) = ApiToken::authenticate(&store.read_only(), bearer.token()).await? {
                let detail = json!({ "path": request.uri.path() });
                store.log(Event::new(token.actor(), "human_route.denied", "", detail)).await?;
            }
            let why = "only a logged-in person can do this, and never an API token";
            return Err(ApiError::new(StatusCode::FORBIDDEN, why));
        }
        let human = logged_in(request, console).await.map_err(refused)?;
        if !request.method.is_safe() {
            let token = request.headers.get(CSRF_HEADER).and_then(|value| value.to_str().ok());
            human.check_csrf(token.unwrap_or_default()).map_err(|_| {
                ApiError::new(StatusCode::FORBIDDEN, format!("{CSRF_HEADER} is missing or wrong"))
            })?;
        }
        Ok(Self(human))
    }
}

fn refused(refusal: Refusal) -> ApiError {
    match refusal {
        Refusal::Store(error) => error.into(),
        Refusal::NeedsPasskey(ask) => {
            let why = format!(
                "this takes a passkey: repeat the request with its answer in {PASSKEY_HEADER}"
            );
            ApiError::new(StatusCode::PRECONDITION_REQUIRED, why).asking_for(ask)
        }
        refusal => ApiError::new(status_of(&refusal), refusal.to_string()),
    }
}

type Body<T> = Result<Json<T>, JsonRejection>;

fn read<T>(body: Body<T>) -> Result<T, ApiError> {
    body.map(|Json(body)| body).map_err(|why| ApiError::new(why.status(), why.body_text()))
}
