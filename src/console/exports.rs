//! Downloading what was approved, paid and verified, for an ERP to import.

use askama::Template;
use axum::{
    Router,
    extract::{Path, RawQuery},
    routing::get,
};
use countersign_domain::id::CompanyId;
use countersign_erp::bookings::{BookingKind, Choices};
use countersign_ledger::Refusal;
use jiff::civil::Date;
use serde::Deserialize;

use super::{
    Routes,
    forms::decode,
    reply::{Reply, download},
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new().route("/exports", get(page)).route("/exports/{kind}", get(file))
}

#[derive(Template)]
#[template(path = "exports.html")]
struct ExportsPage<'a> {
    frame: &'a Frame,
    today: Date,
}

async fn page(visit: Visit) -> Reply {
    visit.show(&ExportsPage { frame: &visit.frame, today: visit.frame.today })
}

#[derive(Deserialize)]
struct Wanted {
    from: Date,
    to: Date,
    company: Option<CompanyId>,
}

async fn file(visit: Visit, Path(kind): Path<BookingKind>, RawQuery(query): RawQuery) -> Reply {
    let query = query.unwrap_or_default();
    let (Wanted { from, to, company }, choices) =
        (decode(query.as_bytes())?, decode::<Choices>(query.as_bytes())?);
    let (ledger, company) = (visit.ledger(), company.unwrap_or_else(CompanyId::main));
    visit.human.require_company(Some(&company))?;
    let bookings = ledger.bookings(kind, &company, &(from..=to)).await?;
    let written = bookings.write(&choices, &(from..=to), ledger.clock().now());
    let (name, bytes) = written.map_err(|why| Refusal::Invalid(why.to_string()))?;
    Ok(download(&name, bytes))
}
