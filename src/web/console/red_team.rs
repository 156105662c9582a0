//! Running the red team, and its report.

use askama::Template;
use axum::{Router, http::StatusCode, routing::get};
use tokio::sync::Semaphore;

use super::{
    Routes,
    forms::Posted,
    reply::{Problem, Reply},
    show,
    visit::{Frame, Visit},
};
use crate::{
    people::Role,
    red_team::{self, Report},
};

pub(super) fn routes() -> Routes {
    Router::new().route("/red-team", get(page).post(run))
}

#[derive(Template)]
#[template(path = "red_team.html")]
struct RedTeamPage<'a> {
    frame: &'a Frame,
    report: Option<Report>,
}

async fn page(visit: Visit) -> Reply {
    visit.human.require(Role::Approver)?;
    visit.show(&RedTeamPage { frame: &visit.frame, report: None })
}

async fn run(Posted(visit, _): Posted) -> Reply {
    /// A run investigates hundreds of messages, so several at once would starve the real inbox.
    static TURN: Semaphore = Semaphore::const_new(1);
    visit.human.require(Role::Approver)?;
    let busy =
        |_| Problem::Refused(StatusCode::CONFLICT, "The red team is running already.".into());
    let _turn = TURN.try_acquire().map_err(busy)?;
    let report = red_team::run(&visit.app).await.map_err(Problem::internal)?;
    visit.show(&RedTeamPage { frame: &visit.frame, report: Some(report) })
}
