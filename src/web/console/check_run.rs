//! Checking a payment file that was made elsewhere.

use askama::Template;
use axum::{Router, routing::get};

use super::{
    Routes,
    forms::Uploaded,
    import::Tables,
    reply::Reply,
    show::{self, Shown},
    visit::{Frame, Visit},
};
use crate::{
    payments::check_run::{self, Report},
    refusal::Refusal,
};

/// Our columns that the form can map, each with its label.
const COLUMNS: [(&str, &str); 8] = [
    ("payee", "Payee"),
    ("iban", "IBAN"),
    ("routing_number", "Routing number"),
    ("sort_code", "Sort code"),
    ("account_number", "Account number"),
    ("amount", "Amount"),
    ("currency", "Currency"),
    ("reference", "Reference"),
];

pub(super) fn routes() -> Routes {
    Router::new().route("/check-run", get(form).post(check))
}

#[derive(Template)]
#[template(path = "check_run.html")]
struct CheckRunPage<'a> {
    frame: &'a Frame,
    tables: Tables,
    report: Option<Report>,
}

async fn form(visit: Visit) -> Reply {
    visit.show(&CheckRunPage { frame: &visit.frame, tables: Tables::default(), report: None })
}

async fn check(Uploaded(visit, parts): Uploaded) -> Reply {
    let tables = Tables::of(&parts);
    let [file] = &tables.files[..] else {
        return Err(Refusal::Invalid("Choose one payment file that is not empty.".into()).into());
    };
    let mut reader = visit.read().await?;
    let report = check_run::check(&mut reader, &visit.app.config, file, &tables.options).await?;
    visit.show(&CheckRunPage { frame: &visit.frame, tables, report: Some(report) })
}
