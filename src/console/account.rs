//! A person's own password and authenticator.

use askama::Template;
use axum::{
    Router,
    response::IntoResponse,
    routing::{get, post},
};
use countersign_ledger::{people::Authenticator, refusal::Refusal};
use rxing::{BarcodeFormat, Writer, qrcode::QRCodeWriter};
use serde::Deserialize;

use super::{
    Routes,
    cookies::SESSION,
    forms::Posted,
    reply::{Problem, Reply, redirect},
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/account", get(page))
        .route("/account/password", post(change_password))
        .route("/account/authenticator", post(confirm_authenticator))
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage<'a> {
    frame: &'a Frame,
    offer: Option<(Authenticator, QrCode)>,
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
    visit.show(&AccountPage { frame: &visit.frame, offer })
}

#[derive(Deserialize)]
struct Passwords {
    old: String,
    new: String,
    again: String,
}

async fn change_password(Posted(visit, passwords): Posted<Passwords>) -> Reply {
    if passwords.new != passwords.again {
        return Err(Refusal::Invalid("The two new passwords differ.".into()).into());
    }
    visit.human.change_password(&passwords.old, &passwords.new).await?;
    Ok((visit.cookies.removing(SESSION), redirect("/login")).into_response())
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
