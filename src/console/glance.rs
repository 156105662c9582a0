//! Mail that asks for no money and that we did not understand. It holds nothing up, but someone
//! should have seen it.

use askama::Template;
use axum::{Router, routing::get};
use countersign_domain::{id::CaseId, message::Mail};
use countersign_ledger::{cases::Decision, human::Seen};
use countersign_store::cases::{CaseFilter, Summary};
use serde::Deserialize;

use super::{
    Routes,
    forms::Posted,
    reply::{Problem, Reply},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) const PAGE: i64 = 25;
const LONGEST_OPENING: usize = 300;

pub(super) fn routes() -> Routes {
    Router::new().route("/glance", get(page).post(close))
}

pub(super) async fn unseen(visit: &Visit) -> Result<Vec<Summary>, Problem> {
    let filter = CaseFilter { only_unseen: true, ..visit.own_cases() };
    Ok(visit.read().await?.cases(&filter, PAGE).await?)
}

#[derive(Template)]
#[template(path = "glance.html")]
struct GlancePage<'a> {
    frame: &'a Frame,
    rows: Vec<Row>,
}

struct Row {
    case: Summary,
    state: String,
    sender: Option<String>,
    subject: String,
    opening: String,
}

async fn page(visit: Visit) -> Reply {
    let mut rows = Vec::new();
    for (case, review) in visit.reviews(unseen(&visit).await?).await? {
        let Ok(review) = review else { continue };
        let Some(arrival) = visit.read().await?.arrival(&review.dossier.message_id).await? else {
            continue;
        };
        let mail =
            visit.console.parser.read(&arrival.original).await.mails.pop().unwrap_or_default();
        let subject = mail.headers("Subject").map(|span| span.text.as_str()).collect();
        let (state, sender) = (review.state(), review.sender().map(str::to_owned));
        rows.push(Row { case, state, sender, subject, opening: opening_of(&mail) });
    }
    visit.show(&GlancePage { frame: &visit.frame, rows })
}

fn opening_of(mail: &Mail) -> String {
    let lines = mail.body().filter(|span| span.hidden.is_none());
    lines.flat_map(|span| span.text.chars().chain([' '])).take(LONGEST_OPENING).collect()
}

#[derive(Deserialize)]
struct Ticked {
    /// Each is a case's id and its state, with a space between.
    #[serde(default)]
    seen: Vec<String>,
}

async fn close(Posted(visit, Ticked { seen }): Posted<Ticked>) -> Reply {
    for (id, state) in seen.iter().filter_map(|pair| pair.split_once(' ')) {
        let seen = Seen { case_id: CaseId::from(id), digest: Some(state.to_owned()) };
        visit.human.decide_case(&seen, Decision::NothingToPay, "Seen at a glance.").await?;
    }
    visit.done("/glance", &format!("Marked {} as seen.", show::counted(seen.len(), "message")))
}
