//! Logging in, by password, passkey or single sign-on, and logging out.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::HeaderMap,
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use countersign_ledger::{human::Credentials, refusal::Refusal};
use countersign_store::random;
use serde::Deserialize;

use super::{
    Routes,
    cookies::{Cookies, DEVICE, LOGIN, NEXT, NOTICE, SESSION},
    forms::{Asked, Posted, decode},
    reply::{Reply, html, redirect, status_of},
    visit::passkey_answers,
};
use crate::console::Console;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/login", get(form).post(by_password))
        .route("/login/passkey", post(by_passkey))
        .route("/login/sso", get(to_provider))
        .route("/login/sso/back", get(from_provider))
        .route("/logout", post(log_out))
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
struct LoginPage<'a> {
    attempt: Attempt,
    refusal: Option<String>,
    notice: Option<&'a str>,
    has_sso: bool,
}

/// A browser that has no session.
struct Door {
    console: Arc<Console>,
    cookies: Cookies,
    /// What the browser is known by until it has one.
    nonce: String,
}

impl Door {
    fn of(console: Arc<Console>, headers: &HeaderMap) -> Self {
        let cookies = Cookies::of(headers, &console.config);
        let nonce = cookies.get(LOGIN).map_or_else(random::hex::<16>, str::to_owned);
        Self { console, cookies, nonce }
    }

    /// Without this, another site could log a visitor in as someone of its own choosing.
    fn require_own_form(&self, attempt: &Attempt) -> Result<(), Refusal> {
        let why = "That form is out of date, or cookies are off. Try again.";
        let is_ours = self.console.ledger.is_login_token(&self.nonce, &attempt.csrf);
        is_ours.then_some(()).ok_or_else(|| Refusal::Forbidden(why.into()))
    }

    fn offer(&self, attempt: Attempt, refusal: Option<String>) -> Reply {
        let attempt = Attempt { csrf: self.console.ledger.login_token(&self.nonce), ..attempt };
        let (notice, has_sso) = (self.cookies.get(NOTICE), self.console.config.sso.is_some());
        let page = html(&LoginPage { attempt, refusal, notice, has_sso })?;
        Ok((self.cookies.setting(LOGIN, &self.nonce), self.cookies.removing(NOTICE), page)
            .into_response())
    }

    fn answer(&self, attempt: Attempt, session: Result<String, Refusal>) -> Reply {
        match session {
            Ok(secret) => {
                Ok((self.cookies.setting(SESSION, &secret), redirect(&attempt.next))
                    .into_response())
            }
            Err(refusal) => self.refuse(attempt, refusal),
        }
    }

    fn refuse(&self, attempt: Attempt, refusal: Refusal) -> Reply {
        match refusal {
            Refusal::Store(_) | Refusal::NeedsPasskey(_) => Err(refusal.into()),
            _ => Ok((status_of(&refusal), self.offer(attempt, Some(refusal.to_string()))?)
                .into_response()),
        }
    }
}

async fn form(
    State(console): State<Arc<Console>>,
    headers: HeaderMap,
    Asked(attempt): Asked<Attempt>,
) -> Reply {
    Door::of(console, &headers).offer(attempt, None)
}

async fn by_password(
    State(console): State<Arc<Console>>,
    headers: HeaderMap,
    form: Bytes,
) -> Reply {
    let (attempt, door) = (decode::<Attempt>(&form)?, Door::of(console, &headers));
    if let Err(refusal) = door.require_own_form(&attempt) {
        return door.refuse(attempt, refusal);
    }
    let (ledger, credentials) = (&door.console.ledger, decode::<Credentials>(&form)?);
    let session =
        ledger.log_in_on(&credentials, door.cookies.get(DEVICE).unwrap_or_default()).await;
    let device = session
        .is_ok()
        .then(|| door.cookies.keeping(DEVICE, &ledger.device_token(&credentials.name)));
    Ok((device, door.answer(attempt, session)?).into_response())
}

async fn by_passkey(State(console): State<Arc<Console>>, headers: HeaderMap, form: Bytes) -> Reply {
    let (attempt, door) = (decode::<Attempt>(&form)?, Door::of(console, &headers));
    let session = match door.require_own_form(&attempt) {
        Ok(()) => {
            door.console.ledger.log_in_by_passkey(&door.nonce, passkey_answers(&headers)).await
        }
        Err(refusal) => Err(refusal),
    };
    door.answer(attempt, session)
}

async fn to_provider(
    State(console): State<Arc<Console>>,
    headers: HeaderMap,
    Asked(attempt): Asked<Attempt>,
) -> Reply {
    let door = Door::of(console, &headers);
    match door.console.ledger.sign_on_page(&door.nonce).await {
        Ok(page) => {
            let (known_by, next) = (
                door.cookies.setting(LOGIN, &door.nonce),
                door.cookies.setting(NEXT, &attempt.next),
            );
            Ok((known_by, next, Redirect::to(&page)).into_response())
        }
        Err(refusal) => door.refuse(attempt, refusal),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Return {
    state: String,
    code: Option<String>,
}

async fn from_provider(
    State(console): State<Arc<Console>>,
    headers: HeaderMap,
    Asked(back): Asked<Return>,
) -> Reply {
    let door = Door::of(console, &headers);
    // Anyone can write an error into this address, so its words are not shown.
    let session = match &back.code {
        Some(code) => door.console.ledger.sign_on(&door.nonce, &back.state, code).await,
        None => Err(Refusal::Forbidden(
            "Your organisation’s sign-in was cancelled, or did not let you in.".into(),
        )),
    };
    let next = door.cookies.get(NEXT).unwrap_or_default().to_owned();
    door.answer(Attempt { next, ..Attempt::default() }, session)
}

async fn log_out(Posted(visit, _): Posted) -> Reply {
    visit.human.log_out().await?;
    Ok((visit.cookies.removing(SESSION), redirect("/login")).into_response())
}
