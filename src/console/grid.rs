//! The capability grid: what each agent can reach, found out by trying.

use askama::Template;
use axum::{Router, routing::get};
use countersign_domain::capability::Agent;
use countersign_fleet::{Cell, HUMAN_ONLY, Reach};

use super::{
    Routes,
    reply::Reply,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new().route("/agents", get(page))
}

#[derive(Template)]
#[template(path = "grid.html")]
struct GridPage<'a> {
    frame: &'a Frame,
    tools: Vec<Tool<'a>>,
}

struct Tool<'a> {
    name: &'a str,
    capability: &'static str,
    human_only: bool,
    cells: &'a [Cell],
}

async fn page(visit: Visit) -> Reply {
    let fleet = &visit.console.fleet;
    let cells = fleet.grid().await;
    let rows = cells.chunk_by(|a, b| a.tool == b.tool).map(|cells| {
        let name = cells[0].tool.as_str();
        let capability = fleet.grants().capability_for_tool(name).map_or("none", |it| it.name());
        let human_only = HUMAN_ONLY.iter().any(|(tool, _)| *tool == name);
        Tool { name, capability, human_only, cells }
    });
    let mut tools: Vec<_> = rows.collect();
    tools.sort_by_key(|tool| (!tool.human_only, tool.capability));
    visit.show(&GridPage { frame: &visit.frame, tools })
}
