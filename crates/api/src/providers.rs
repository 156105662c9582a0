//! The webhooks of mail providers. Each status is chosen for what the provider then does: exactly
//! 200 once the mail is stored, and one that it retries unless retrying cannot help.

use std::sync::Arc;

use axum::{
    Extension,
    body::Body,
    extract::FromRequestParts,
    http::{HeaderMap, HeaderValue, StatusCode, header::WWW_AUTHENTICATE, request::Parts},
    middleware::map_response,
    response::Response,
};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization::Basic};
use countersign_inboxes::{
    Config, Intake,
    gate::Dock,
    providers::{
        Credentials, Malformed,
        form::Form,
        mailgun,
        mailgun::{Mode, SigningKey},
        postmark, sendgrid,
    },
};
use countersign_store::{ReadOnly, messages::Channel};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    ApiError,
    body::{Received, receive},
};
use crate::state::Api;

/// A payload may carry a mail both whole and in pieces, or percent-encoded.
const PAYLOAD_PER_MESSAGE: usize = 3;

struct Secrets {
    postmark: Option<Credentials>,
    sendgrid: Option<Credentials>,
    mailgun: Option<SigningKey>,
}

pub(super) fn routes(config: &Config) -> anyhow::Result<OpenApiRouter<Api>> {
    let secrets = Secrets {
        postmark: config.postmark.as_ref().map(|it| it.read("inboxes.postmark")).transpose()?,
        sendgrid: config.sendgrid.as_ref().map(|it| it.read("inboxes.sendgrid")).transpose()?,
        mailgun: config.mailgun.as_ref().map(mailgun::Config::read).transpose()?,
    };
    Ok(OpenApiRouter::new()
        .routes(routes!(from_postmark))
        .routes(routes!(from_sendgrid))
        .route_layer(map_response(ask_for_basic))
        .routes(routes!(from_mailgun))
        .routes(routes!(from_mailgun_as_mime))
        .route_layer(Extension(Arc::new(secrets))))
}

/// Some clients send the credentials of a URL only when they are asked for them.
async fn ask_for_basic(mut response: Response) -> Response {
    if let Some(challenge) = response.headers_mut().get_mut(WWW_AUTHENTICATE) {
        *challenge = HeaderValue::from_static(r#"Basic realm="countersign""#);
    }
    response
}

/// Postmark's inbound webhook.
#[utoipa::path(
    post,
    path = "/v1/inboxes/postmark",
    security(("basic" = [])),
    request_body(content = Object, content_type = "application/json"),
    responses(
        (status = 200, description = "The mail is durable"),
        (status = "4XX", description = "Refused: 401, 404, 413, or 403 for good", body = ApiError),
        (status = 503, description = "Not stored: send it again", body = ApiError),
    ),
)]
async fn from_postmark(post: Post, body: Body) -> Result<(), ApiError> {
    post.log_in(Channel::Postmark, post.secrets.postmark.as_ref()).await?;
    let Received { bytes, room: _room } = post.receive(body, &post.intake.gate().known).await?;
    let mail = postmark::mail(bytes).await.map_err(refuse(StatusCode::FORBIDDEN))?;
    post.keep(Channel::Postmark, mail).await
}

/// SendGrid's Inbound Parse, raw or parsed.
#[utoipa::path(
    post,
    path = "/v1/inboxes/sendgrid",
    security(("basic" = [])),
    request_body(content = Object, content_type = "multipart/form-data"),
    responses(
        (status = 200, description = "The mail is durable"),
        (status = "4XX", description = "Refused: 400, 401, 404 or 413", body = ApiError),
        (status = 503, description = "Not stored: send it again", body = ApiError),
    ),
)]
async fn from_sendgrid(post: Post, body: Body) -> Result<(), ApiError> {
    post.log_in(Channel::Sendgrid, post.secrets.sendgrid.as_ref()).await?;
    let Received { bytes, room: _room } = post.receive(body, &post.intake.gate().known).await?;
    let mail = async { sendgrid::mail(Form::parse(&post.headers, bytes).await?).await };
    let mail = mail.await.map_err(refuse(StatusCode::BAD_REQUEST))?;
    post.keep(Channel::Sendgrid, mail).await
}

/// A Mailgun route's `forward`, parsed. The form's signature authenticates it.
#[utoipa::path(
    post,
    path = "/v1/inboxes/mailgun",
    request_body(content((Object = "multipart/form-data"), (Object = "application/x-www-form-urlencoded"))),
    responses(
        (status = 200, description = "The mail is durable"),
        (status = "4XX", description = "Refused: 401, 404, 413, or 406 for good", body = ApiError),
        (status = 503, description = "Not stored: send it again", body = ApiError),
    ),
)]
async fn from_mailgun(post: Post, body: Body) -> Result<(), ApiError> {
    post.take_from_mailgun(body, Mode::Parsed).await
}

/// A Mailgun route's `forward`, as MIME. The form's signature authenticates it.
#[utoipa::path(
    post,
    path = "/v1/inboxes/mailgun/mime",
    request_body(content((Object = "multipart/form-data"), (Object = "application/x-www-form-urlencoded"))),
    responses(
        (status = 200, description = "The mail is durable"),
        (status = "4XX", description = "Refused: 401, 404, 413, or 406 for good", body = ApiError),
        (status = 503, description = "Not stored: send it again", body = ApiError),
    ),
)]
async fn from_mailgun_as_mime(post: Post, body: Body) -> Result<(), ApiError> {
    post.take_from_mailgun(body, Mode::Mime).await
}

/// A provider's request, but for its body.
struct Post {
    store: ReadOnly,
    intake: Intake,
    secrets: Arc<Secrets>,
    headers: HeaderMap,
}

impl FromRequestParts<Api> for Post {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, api: &Api) -> Result<Self, ApiError> {
        let secrets = request.extensions.remove().ok_or_else(switched_off)?;
        let Api { store, intake } = api.clone();
        Ok(Self { store, intake, secrets, headers: request.headers.clone() })
    }
}

impl Post {
    async fn log_in(&self, channel: Channel, ours: Option<&Credentials>) -> Result<(), ApiError> {
        let ours = ours.ok_or_else(switched_off)?;
        let given = self.headers.typed_get::<Authorization<Basic>>();
        if !given.as_ref().is_some_and(|given| ours.are(given.username(), given.password())) {
            // SendGrid retries only a 5xx, and a mistyped password must not cost the mail.
            let status = match (channel, given) {
                (Channel::Sendgrid, Some(_)) => StatusCode::SERVICE_UNAVAILABLE,
                _ => StatusCode::UNAUTHORIZED,
            };
            return Err(ApiError::new(status, "the name or password is wrong"));
        }
        self.admit(channel).await
    }

    async fn admit(&self, channel: Channel) -> Result<(), ApiError> {
        // Not 429: SendGrid promises to retry only a 5xx.
        self.intake
            .gate()
            .count_request(channel.name())
            .map_err(|limit| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, limit.to_string()))?;
        Ok(self.intake.join_backlog().await??)
    }

    async fn receive(&self, body: Body, dock: &Dock) -> Result<Received, ApiError> {
        let limits = self.intake.limits();
        let most_bytes = dock.capacity().min(PAYLOAD_PER_MESSAGE * limits.message_bytes());
        receive(body, most_bytes, limits, dock).await
    }

    async fn take_from_mailgun(&self, body: Body, mode: Mode) -> Result<(), ApiError> {
        let key = self.secrets.mailgun.as_ref().ok_or_else(switched_off)?;
        let Received { bytes, room: _room } =
            self.receive(body, &self.intake.gate().unproven).await?;
        let form = Form::parse(&self.headers, bytes).await.ok();
        let ticket = form.as_ref().and_then(|form| key.verify(form, self.store.clock().now()));
        let unsigned = || ApiError::new(StatusCode::UNAUTHORIZED, "the signature is wrong or old");
        let (form, ticket) = form.zip(ticket).ok_or_else(unsigned)?;
        self.admit(Channel::Mailgun).await?;
        let mail = mailgun::mail(form, mode).await.map_err(refuse(StatusCode::NOT_ACCEPTABLE))?;
        let spent = || {
            ApiError::new(
                StatusCode::NOT_ACCEPTABLE,
                "this signature has already brought another mail",
            )
        };
        self.intake.accept_with_ticket(mail, ticket).await?.map(drop).ok_or_else(spent)
    }

    async fn keep(&self, channel: Channel, mail: Vec<u8>) -> Result<(), ApiError> {
        self.intake.accept(mail, channel, &countersign_inboxes::actor(channel)).await?;
        Ok(())
    }
}

fn switched_off() -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, "this provider has no table under [inboxes]")
}

/// Logged too, since a provider shows its answers to nobody who is waiting for the mail.
fn refuse(status: StatusCode) -> impl FnOnce(Malformed) -> ApiError {
    move |why| {
        tracing::error!("a provider's mail was refused: {why}");
        ApiError::new(status, why.to_string())
    }
}
