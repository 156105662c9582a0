//! Connecting each company to Xero or QuickBooks Online.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use countersign_connectors::System;
use countersign_domain::id::CompanyId;
use countersign_ledger::{Refusal, erp::Connection};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted},
    reply::Reply,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/connections", get(page))
        .route("/connections/back", get(come_back))
        .route("/connections/{company}/to/{system}", get(set_out))
        .route("/connections/{company}/read", post(read_now))
        .route("/connections/{company}/end", post(end))
}

#[derive(Template)]
#[template(path = "connections.html")]
struct ConnectionsPage<'a> {
    frame: &'a Frame,
    systems: Vec<System>,
    connections: Vec<Connection>,
}

impl ConnectionsPage<'_> {
    fn of(&self, company: &CompanyId) -> Option<&Connection> {
        self.connections.iter().find(|connection| connection.company == *company)
    }
}

async fn page(visit: Visit) -> Reply {
    let connections = Connection::all(&mut visit.read().await?).await?;
    let systems = visit.ledger().settings().connectors.systems();
    visit.show(&ConnectionsPage { frame: &visit.frame, systems, connections })
}

/// A link and not a form, which our pages may send only to us. It changes nothing.
async fn set_out(visit: Visit, Path((company, system)): Path<(CompanyId, System)>) -> Reply {
    Ok(Redirect::to(&visit.human.consent_page(system, &company)?).into_response())
}

#[derive(Deserialize)]
struct Answer {
    code: Option<String>,
    state: Option<String>,
    #[serde(rename = "realmId")]
    realm: Option<String>,
}

async fn come_back(visit: Visit, Asked(Answer { code, state, realm }): Asked<Answer>) -> Reply {
    let declined =
        || Refusal::Invalid("Permission was not given, so nothing was connected.".into());
    let (code, state) = code.zip(state).ok_or_else(declined)?;
    let connection = visit.human.connect_erp(&state, &code, realm.as_deref()).await?;
    visit.human.read_erp_now(&connection.company).await?;
    visit.done("/connections", &format!("{} is connected.", connection.tenant.name))
}

async fn read_now(Path(company): Path<CompanyId>, Posted(visit, _): Posted) -> Reply {
    visit.human.read_erp_now(&company).await?;
    Ok(super::reply::redirect("/connections"))
}

async fn end(Path(company): Path<CompanyId>, Posted(visit, _): Posted) -> Reply {
    visit.human.disconnect_erp(&company).await?;
    visit.done(
        "/connections",
        "The connection is ended here. Remove the app in your accounting system too.",
    )
}
