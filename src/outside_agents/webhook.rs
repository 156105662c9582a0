//! The route on which PayPal says that something has happened.

use axum::{
    body::Body,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
};
use countersign_api::{ApiError, receive};
use countersign_domain::id::CompanyId;
use countersign_ledger::Refusal;
use countersign_rails::paypal::Notification;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::Services;

const MOST_BYTES: usize = 256 << 10;

pub(crate) fn routes(services: Services) -> OpenApiRouter<()> {
    OpenApiRouter::new().routes(routes!(heed)).with_state(services)
}

/// PayPal's webhook. A genuine event is only a cue to ask PayPal how things stand.
#[utoipa::path(
    post,
    path = "/v1/paypal/{company}/webhook",
    params(("company" = String, Path, description = "`main`, or the id of another of our companies")),
    request_body(content = Object, description = "PayPal's event, with its PAYPAL-* headers"),
    responses(
        (status = 204, description = "PayPal sent it"),
        (status = 401, description = "PayPal did not send it, or no `webhook_id` is configured", body = ApiError),
        (status = 503, description = "PayPal could not be asked, and will send it again", body = ApiError),
    ),
)]
async fn heed(
    State(Services { intake, proposals, .. }): State<Services>,
    Path(company): Path<CompanyId>,
    headers: HeaderMap,
    body: Body,
) -> Result<StatusCode, ApiError> {
    let not_paypals =
        || ApiError::new(StatusCode::UNAUTHORIZED, "PayPal does not vouch for this event");
    let received = receive(body, MOST_BYTES, intake.limits(), &intake.gate().unproven).await?;
    let notification = Notification::read(&headers, &received.bytes).ok_or_else(not_paypals)?;
    // Anyone can post here, and each post costs a call to PayPal.
    intake.gate().count_request("paypal-webhook")?;
    match proposals.heed(&company, &notification).await {
        Ok(true) => Ok(StatusCode::NO_CONTENT),
        Ok(false) | Err(Refusal::Conflict(_)) => Err(not_paypals()),
        Err(error) => {
            tracing::warn!("could not follow up a webhook from PayPal: {error}");
            Err(ApiError::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the event could not be followed up",
            ))
        }
    }
}
