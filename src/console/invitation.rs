//! The page of an invitation's link, on which a person chooses their password.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    body::Bytes,
    extract::{Path, State},
    http::HeaderMap,
    response::IntoResponse,
    routing::get,
};
use countersign_ledger::people::Invitation;

use super::{
    Console, Routes,
    account::NewPassword,
    cookies::{Cookies, NOTICE},
    forms::decode,
    reply::{Reply, html, redirect, with_query},
};

pub(super) fn routes() -> Routes {
    Router::new().route("/login/invitation/{secret}", get(page).post(accept))
}

#[derive(Template)]
#[template(path = "invitation.html")]
struct InvitationPage {
    name: String,
    invitation: Invitation,
    secret: String,
}

/// Opening it spends nothing, since mail scanners open links too.
async fn page(State(console): State<Arc<Console>>, Path(secret): Path<String>) -> Reply {
    let (user, invitation) = Invitation::open(&mut console.ledger.read().await?, &secret).await?;
    html(&InvitationPage { name: user.name, invitation, secret })
}

async fn accept(
    State(console): State<Arc<Console>>,
    Path(secret): Path<String>,
    headers: HeaderMap,
    form: Bytes,
) -> Reply {
    let password: NewPassword = decode(&form)?;
    let name = console.ledger.accept_invitation(&secret, password.typed_twice()?).await?;
    let notice = Cookies::of(&headers, &console.config)
        .setting(NOTICE, "Your password is set. Log in with it.");
    Ok((notice, redirect(&with_query("/login", "name", &name))).into_response())
}
