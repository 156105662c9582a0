//! Logging in and out.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::HeaderMap,
    response::IntoResponse,
    routing::{get, post},
};
use countersign_ledger::{human::Credentials, refusal::Refusal};
use countersign_store::random;
use serde::Deserialize;

use super::{
    Routes,
    cookies::{Cookies, LOGIN, SESSION},
    forms::{Asked, Posted, decode},
    reply::{Reply, html, redirect, status_of},
};
use crate::console::Console;

pub(super) fn routes() -> Routes {
    Router::new().route("/login", get(form).post(log_in)).route("/logout", post(log_out))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attempt {
    csrf: String,
    name: String,
    next: String,
}

#[derive(Template)]
#[template(path = "login.html")]
struct LoginPage {
    attempt: Attempt,
    refusal: Option<String>,
}

async fn form(
    State(console): State<Arc<Console>>,
    headers: HeaderMap,
    Asked(Attempt { next, .. }): Asked<Attempt>,
) -> Reply {
    offer(
        &console,
        &Cookies::of(&headers, &console.config),
        Attempt { next, ..Attempt::default() },
        None,
    )
}

fn offer(console: &Console, cookies: &Cookies, attempt: Attempt, refusal: Option<String>) -> Reply {
    let nonce = cookies.get(LOGIN).map_or_else(random::hex::<16>, str::to_owned);
    let attempt = Attempt { csrf: console.ledger.login_token(&nonce), ..attempt };
    Ok((cookies.setting(LOGIN, &nonce), html(&LoginPage { attempt, refusal })?).into_response())
}

async fn log_in(State(console): State<Arc<Console>>, headers: HeaderMap, form: Bytes) -> Reply {
    let (attempt, cookies) = (decode::<Attempt>(&form)?, Cookies::of(&headers, &console.config));
    // Without this, another site could log a visitor in as someone of its own choosing.

    let is_ours = |nonce| console.ledger.is_login_token(nonce, &attempt.csrf);
    let session = if cookies.get(LOGIN).is_some_and(is_ours) {
        console.ledger.log_in(&decode::<Credentials>(&form)?).await
    } else {
        Err(Refusal::Forbidden("That form is out of date, or cookies are off. Try again.".into()))
    };
    match session {
        Ok(secret) => {
            Ok((cookies.setting(SESSION, &secret), redirect(&attempt.next)).into_response())
        }
        Err(Refusal::Store(error)) => Err(error.into()),
        Err(refusal) => {
            let again = offer(&console, &cookies, attempt, Some(refusal.to_string()))?;
            Ok((status_of(&refusal), again).into_response())
        }
    }
}

async fn log_out(Posted(visit, _): Posted) -> Reply {
    visit.human.log_out().await?;
    Ok((visit.cookies.removing(SESSION), redirect("/login")).into_response())
}
