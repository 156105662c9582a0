//! The pages for people. A handler reads a form, calls the human handle and shows what came of it:
//! it holds no rule of its own, and a button that a page leaves out would be refused anyway.

mod account;
mod api;
mod assets;
mod audit;
mod bank_replies;
mod batch;
mod budgets;
mod case;
mod changes;
mod check_run;
mod companies;
mod connections;
mod cookies;
mod exports;
mod forms;
mod glance;
mod grid;
mod import;
mod insights;
mod invitation;
mod list;
mod local_time;
mod login;
mod payments;
mod people;
mod policy;
mod policy_words;
mod proposal;
mod proposals;
mod proposed_runs;
mod prose;
mod queue;
mod receiving;
mod red_team;
mod reply;
mod reports;
mod run;
mod show;
mod suppliers;
mod tables;
mod today;
mod uploads;
mod visit;
mod watches;

use std::sync::Arc;

use axum::{
    Router,
    http::{HeaderValue, StatusCode, header},
    middleware::{from_fn_with_state, map_response},
    response::{IntoResponse, Response},
};
use countersign_fleet::Fleet;
use countersign_inboxes::Intake;
use countersign_ledger::{Ledger, Refusal};

pub(crate) use self::api::human_routes;
use self::{prose::plain, reply::Problem};
use crate::{config::Config, parser::Parser};

/// All that the pages are handed. Only a person's session turns any of it into an act.
pub(crate) struct Console {
    pub(crate) ledger: Ledger,
    pub(crate) intake: Intake,
    pub(crate) fleet: Arc<Fleet>,
    pub(crate) parser: Arc<Parser>,
    pub(crate) config: Config,
}

type Routes = Router<Arc<Console>>;

/// Were a document's text ever to become markup, it could still run and fetch nothing.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(crate) fn router(console: Arc<Console>) -> Router {
    let pages = [
        account::routes(),
        assets::routes(),
        audit::routes(),
        bank_replies::routes(),
        batch::routes(),
        budgets::routes(),
        case::routes(),
        changes::routes(),
        check_run::routes(),
        connections::routes(),
        exports::routes(),
        glance::routes(),
        grid::routes(),
        import::routes(),
        insights::routes(),
        invitation::routes(),
        login::routes(),
        payments::routes(),
        people::routes(),
        policy::routes(),
        proposal::routes(),
        proposals::routes(),
        queue::routes(),
        receiving::routes(),
        red_team::routes(),
        reports::routes(),
        run::routes(),
        suppliers::routes(),
        today::routes(),
        watches::routes(),
    ];
    let zone = console.config.server.time_zone();
    pages
        .into_iter()
        .fold(Router::new(), Router::merge)
        .fallback(async || Problem::from(Refusal::NotFound("page")))
        .layer(map_response(protect))
        .layer(from_fn_with_state(zone, local_time::keep))
        .with_state(console)
}

pub(crate) async fn key_replaced() -> Response {
    let why = "The key has been replaced, and this server still has the old one. \
               Ask your administrator to restart it with the new console.key.";
    protect(Problem::Refused(StatusCode::SERVICE_UNAVAILABLE, why.into()).into_response()).await
}

async fn protect(mut response: Response) -> Response {
    let headers = response.headers_mut();
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
