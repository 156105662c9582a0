//! The acts of a person, as JSON. They take a session, and no API token opens them.

use std::sync::Arc;

use axum::{
    Json,
    extract::{FromRequestParts, Path, State, rejection::JsonRejection},
    http::{StatusCode, request::Parts},
    middleware::map_response,
};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization::Bearer};
use serde::Serialize;
use serde_json::json;
use utoipa::{
    ToSchema,
    openapi::{
        ComponentsBuilder, OpenApiBuilder,
        security::{ApiKey, ApiKeyValue, SecurityScheme},
    },
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{cookies::SESSION, protect, reply::status_of, visit::logged_in};
use crate::{
    app::App,
    human::{Assent, CallbackReport, Human, Release},
    payments::{Check, Review, Run, Terms},
    refusal::Refusal,
    store::audit::Event,
    suppliers::Change,
    tokens::ApiToken,
    web::api::error::ApiError,
};

const CSRF_HEADER: &str = "X-CSRF-Token";

pub(in crate::web) fn human_routes() -> OpenApiRouter<Arc<App>> {
    let session = SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::new(SESSION)));
    let csrf = SecurityScheme::ApiKey(ApiKey::Header(ApiKeyValue::new(CSRF_HEADER)));
    let schemes =
        ComponentsBuilder::new().security_scheme("session", session).security_scheme("csrf", csrf);
    OpenApiRouter::with_openapi(OpenApiBuilder::new().components(Some(schemes.build())).build())
        .routes(routes!(review_case))
        .routes(routes!(call_back))
        .routes(routes!(sign))
        .routes(routes!(release))
        .layer(map_response(protect))
}

/// A logged-in person, whose request carries the session's CSRF token if it changes anything.
struct Person(Human);

impl FromRequestParts<Arc<App>> for Person {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        if let Some(bearer) = request.headers.typed_get::<Authorization<Bearer>>() {
            if let Some(token) = ApiToken::authenticate(&app.store, bearer.token()).await? {
                let detail = json!({ "path": request.uri.path() });
                app.store.log(Event::new(token.actor(), "human_route.denied", "", detail)).await?;
            }
            let why = "only a logged-in person can do this, and never an API token";
            return Err(ApiError::new(StatusCode::FORBIDDEN, why));
        }
        let human = logged_in(request, app).await.map_err(refused)?;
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
        refusal => ApiError::new(status_of(&refusal), refusal.to_string()),
    }
}

type Body<T> = Result<Json<T>, JsonRejection>;

fn read<T>(body: Body<T>) -> Result<T, ApiError> {
    body.map(|Json(body)| body).map_err(|why| ApiError::new(why.status(), why.body_text()))
}

#[derive(Serialize, ToSchema)]
struct Standing {
    /// What a signature would be over. Null until payee, account, amount and number are known.
    #[schema(value_type = Option<Object>)]
    terms: Option<Terms>,
    /// Of the terms, to send back when signing.
    digest: Option<String>,
    #[schema(value_type = Vec<Object>)]
    checks: Vec<Check>,
    signed_by: Vec<String>,
    signatures_needed: usize,
    /// For the `X-CSRF-Token` header.
    csrf_token: String,
}

async fn standing(app: &App, human: &Human, case_id: &str) -> Result<Json<Standing>, Refusal> {
    let review = Review::of(&mut app.store.read().await?, &app.config, case_id).await?;
    Ok(Json(Standing {
        digest: review.terms.as_ref().map(Terms::digest),
        checks: review.checks(),
        signed_by: review.signatures.into_iter().map(|signature| signature.signer).collect(),
        signatures_needed: review.signatures_needed,
        terms: review.terms,
        csrf_token: human.csrf_token()?,
    }))
}

/// A case's terms, checks and signatures as they stand.
#[utoipa::path(
    get,
    path = "/v1/cases/{id}/review",
    params(("id" = String, Path)),
    security(("session" = [])),
    responses(
        (status = 200, description = "The case is known", body = Standing),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn review_case(
    Person(human): Person,
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
) -> Result<Json<Standing>, ApiError> {
    standing(&app, &human, &id).await.map_err(refused)
}

/// Records a call to the supplier about the unverified accounts that a case shows.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/callback",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = CallbackReport,
    responses(
        (status = 200, description = "The change, with the call on record", body = Object),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn call_back(
    Person(human): Person,
    Path(id): Path<String>,
    report: Body<CallbackReport>,
) -> Result<Json<Change>, ApiError> {
    human.call_back_case(&id, &read(report)?).await.map(Json).map_err(refused)
}

/// Signs the terms with this digest.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/sign",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = Assent,
    responses(
        (status = 200, description = "The case, with the signature", body = Standing),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn sign(
    Person(human): Person,
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    assent: Body<Assent>,
) -> Result<Json<Standing>, ApiError> {
    human.sign(&id, &read(assent)?).await.map_err(refused)?;
    standing(&app, &human, &id).await.map_err(refused)
}

/// Releases a signed case in a run of its own. Asking again returns the same run.
#[utoipa::path(
    post,
    path = "/v1/cases/{id}/release",
    params(("id" = String, Path)),
    security(("session" = [], "csrf" = [])),
    request_body = Release,
    responses(
        (status = 200, description = "The run", body = Object),
        (status = "4XX", description = "Refused. Any API token gets 403", body = ApiError),
    ),
)]
async fn release(
    Person(human): Person,
    Path(id): Path<String>,
    release: Body<Release>,
) -> Result<Json<Run>, ApiError> {
    human.release(&[id], &read(release)?).await.map(Json).map_err(refused)
}
