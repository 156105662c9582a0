//! Checking a payment file that was made elsewhere.

use askama::Template;
use axum::{Router, routing::get};
use countersign_ledger::{
    check_run::{Candidate, Report},
    refusal::Refusal,
};

use super::{
    Routes,
    import::Tables,
    reply::Reply,
    show,
    show::Shown,
    uploads::{Part, Uploaded},
    visit::{Frame, Visit},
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
    /// The login of whoever will send the file to the bank.
    sender: Option<String>,
    report: Option<Report>,
}

async fn form(visit: Visit) -> Reply {
    let (tables, sender) = (Tables::default(), Some(visit.frame.name.clone()));
    visit.show(&CheckRunPage { frame: &visit.frame, tables, sender, report: None })
}

async fn check(Uploaded(visit, parts): Uploaded) -> Reply {
    let sender = parts.iter().find(|part| part.name == "sender").map(Part::text);
    let reading = Tables::of(&parts).read_aside(|files, options| match files {
        [file] => Candidate::read(file, options),
        _ => Err(Refusal::Invalid("Choose one payment file that is not empty.".into())),
    });
    let (tables, candidate) = reading.await?;
    let report = visit.ledger().check_run(candidate?, sender.as_deref()).await?;
    visit.show(&CheckRunPage { frame: &visit.frame, tables, sender, report: Some(report) })
}
