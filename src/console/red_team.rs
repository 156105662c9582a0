//! Running the red team, and its report.

use std::sync::Arc;

use askama::Template;
use axum::{Extension, Router, http::header, response::IntoResponse, routing::get};
use countersign_ledger::{people::Role, policy::Policy};

use super::{
    Routes,
    forms::Posted,
    reply::{Reply, redirect},
    show,
    show::Shown,
    visit::{Frame, Visit},
};
use crate::{
    red_team,
    red_team::{Drill, Progress},
};

const REFRESH_SECONDS: u32 = 2;

pub(super) fn routes() -> Routes {
    let page = Router::new().route("/red-team", get(page).post(start));
    page.route_layer(Extension(Arc::new(Drill::default())))
}

#[derive(Template)]
#[template(path = "red_team.html")]
struct RedTeamPage<'a> {
    frame: &'a Frame,
    progress: Progress,
}

async fn page(Extension(drill): Extension<Arc<Drill>>, visit: Visit) -> Reply {
    visit.human.require(Role::Approver)?;
    let progress = drill.progress();
    let refresh = progress.is_running().then_some([(header::REFRESH, REFRESH_SECONDS)]);
    Ok((refresh, visit.show(&RedTeamPage { frame: &visit.frame, progress })?).into_response())
}

async fn start(Extension(drill): Extension<Arc<Drill>>, Posted(visit, _): Posted) -> Reply {
    visit.human.require(Role::Approver)?;
    let (config, policy) =
        (visit.console.config.clone(), Policy::in_force(&mut visit.read().await?).await?);
    drill.start(visit.ledger().clock().now(), async move { red_team::run(&config, &policy).await });
    Ok(redirect("/red-team"))
}
