//! A person's own ways of logging in, and their address for notices.

use askama::Template;
use axum::{
    Router,
    response::IntoResponse,
    routing::{get, post},
};
use countersign_ledger::{
    people::{Authenticator, User},
    refusal::Refusal,
    requests::{Motion, Request},
};
use countersign_store::records::Listing;
use rxing::{BarcodeFormat, Writer, qrcode::QRCodeWriter};
use serde::Deserialize;

use super::{
    Routes,
    cookies::SESSION,
    forms::Posted,
    reply::{Problem, Reply, with_query},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/account", get(page))
        .route("/account/password", post(change_password))
        .route("/account/authenticator", post(confirm_authenticator))
        .route("/account/passkeys", post(add_passkey))
        .route("/account/passkeys/remove", post(remove_passkey))
        .route("/account/email", post(set_email))
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage<'a> {
    frame: &'a Frame,
    user: &'a User,
    offer: Option<(Authenticator, QrCode)>,
    /// What waits for a second person about this login.
    waiting: Vec<Request>,
}

struct QrCode {
    side: u32,
    /// An SVG path of the dark squares.
    path: String,
}

impl QrCode {
    fn of(text: &str) -> Result<Self, Problem> {
        let squares =
            QRCodeWriter.encode(text, &BarcodeFormat::QR_CODE, 0, 0).map_err(Problem::internal)?;
        let side = squares.width();
        let all = (0..side).flat_map(|y| (0..side).map(move |x| (x, y)));
        let dark = all.filter(|&(x, y)| squares.get(x, y));
        Ok(Self { side, path: dark.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect() })
    }
}

async fn page(visit: Visit) -> Reply {
    let offer = if visit.human.user().has_second_factor() {
        None
    } else {
        let authenticator = visit.human.offer_authenticator();
        let code = QrCode::of(&authenticator.url)?;
        Some((authenticator, code))
    };
    let user = visit.human.user();
    let mut waiting: Vec<Request> = visit.read().await?.list(Listing::default()).await?;
    waiting.retain(|it| it.motion.is_of_identity() && it.motion.login() == Some(&user.name));
    visit.show(&AccountPage { frame: &visit.frame, user, offer, waiting })
}

#[derive(Deserialize)]
pub(super) struct NewPassword {
    #[serde(default)]
    old: String,
    new: String,
    again: String,
}

impl NewPassword {
    pub(super) fn typed_twice(&self) -> Result<&str, Refusal> {
        let differ = || Refusal::Invalid("The two new passwords differ.".into());
        (self.new == self.again).then_some(self.new.as_str()).ok_or_else(differ)
    }
}

async fn change_password(Posted(visit, password): Posted<NewPassword>) -> Reply {
    let login = with_query("/login", "name", &visit.frame.name);
    let onward = visit.done(&login, "Your password is changed. Log in with it.")?;
    visit.human.change_password(&password.old, password.typed_twice()?).await?;
    Ok((visit.cookies.removing(SESSION), onward).into_response())
}

#[derive(Deserialize)]
struct FirstCode {
    nonce: String,
    code: String,
}

async fn confirm_authenticator(Posted(visit, first): Posted<FirstCode>) -> Reply {
    visit.human.confirm_authenticator(&first.nonce, &first.code).await?;
    visit.done("/account", "Your authenticator is set up.")
}

#[derive(Deserialize)]
struct Labelled {
    label: String,
}

async fn add_passkey(Posted(visit, Labelled { label }): Posted<Labelled>) -> Reply {
    let notice = match visit.human.add_passkey(&label).await? {
        Some(_) => "Your passkey is made. It works once a colleague has confirmed it.",
        None => "Your passkey is added.",
    };
    visit.done("/account", notice)
}

#[derive(Deserialize)]
struct Chosen {
    fingerprint: String,
}

async fn remove_passkey(Posted(visit, Chosen { fingerprint }): Posted<Chosen>) -> Reply {
    visit.human.remove_passkey(&fingerprint).await?;
    visit.done("/account", "The passkey is removed.")
}

#[derive(Deserialize)]
struct Address {
    email: String,
}

async fn set_email(Posted(visit, Address { email }): Posted<Address>) -> Reply {
    visit.human.set_email(&email).await?;
    visit.done("/account", "Your address for notices is saved.")
}
