//! The audit of the supplier file.

use askama::Template;
use axum::{Router, routing::get};
use countersign_ledger::people::Role;

use crate::{
    console::{
        Routes,
        reply::{Problem, Reply},
        show,
        visit::{Frame, Visit},
    },
    supplier_audit::Audit,
};

const ROWS_SHOWN: usize = 100;

pub(super) fn routes() -> Routes {
    Router::new().route("/supplier-audit", get(page))
}

#[derive(Template)]
#[template(path = "supplier/audit.html")]
struct AuditPage<'a> {
    frame: &'a Frame,
    audit: Audit,
}

async fn page(visit: Visit) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let audit = Audit::of(visit.ledger(), &visit.console.config.lookups).await;
    visit.show(&AuditPage { frame: &visit.frame, audit: audit.map_err(Problem::internal)? })
}
