//! Adding a supplier by hand, before any invoice has come.

use askama::Template;
use axum::{Router, response::IntoResponse, routing::get};
use countersign_domain::supplier::Supplier;
use countersign_ledger::{Refusal, human::Newcomer, people::Role, suppliers::namesakes};

use crate::console::{
    Routes,
    forms::Posted,
    reply::{Reply, status_of},
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new().route("/add-supplier", get(form).post(add))
}

#[derive(Template)]
#[template(path = "supplier/add.html")]
struct AddPage<'a> {
    frame: &'a Frame,
    typed: Newcomer,
    refusal: Option<String>,
    namesakes: Vec<Supplier>,
}

async fn form(visit: Visit) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let (typed, refusal, namesakes) = Default::default();
    visit.show(&AddPage { frame: &visit.frame, typed, refusal, namesakes })
}

async fn add(Posted(visit, typed): Posted<Newcomer>) -> Reply {
    let refusal = match visit.human.add_supplier(&typed).await {
        Ok(_) => {
            let notice =
                "The supplier is on file. It cannot be paid until its callback is approved.";
            return visit.done("/callbacks", notice);
        }
        Err(refusal @ (Refusal::Invalid(_) | Refusal::Conflict(_))) => refusal,
        Err(refusal) => return Err(refusal.into()),
    };
    let namesakes = match typed.record() {
        Ok(record) => namesakes(&mut visit.read().await?, &record).await?,
        Err(_) => Vec::new(),
    };
    let page =
        AddPage { frame: &visit.frame, typed, refusal: Some(refusal.to_string()), namesakes };
    Ok((status_of(&refusal), visit.show(&page)?).into_response())
}
