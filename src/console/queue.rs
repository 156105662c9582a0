//! The queue of cases, and uploading to it.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    Router,
    extract::Path,
    http::header,
    response::IntoResponse,
    routing::{get, post},
};
use countersign_domain::{
    id::{CaseId, CompanyId, MessageId, SupplierId},
    signal::Level,
};
use countersign_ledger::{
    people::Role,
    refusal::Refusal,
    requests::Request,
    suppliers::{Change, ChangeState},
};
use countersign_store::{
    cases::{CaseFilter, Stage, Summary},
    jobs::Status,
    messages::Channel,
};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, cut_to_page},
    glance,
    reply::{Reply, redirect, with_query},
    show,
    show::Shown,
    uploads::Uploaded,
    visit::{Frame, Visit},
};

const PAGE: i64 = 50;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/", get(open_cases))
        .route("/cases", get(queue))
        .route("/messages", post(upload))
        .route("/messages/{id}", get(message))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Search {
    q: String,
    stage: Option<Stage>,
    level: Option<Level>,
    supplier: Option<SupplierId>,
    company: Option<CompanyId>,
    after: Option<CaseId>,
}

impl Search {
    fn stage_name(&self) -> &'static str {
        self.stage.map_or("", Stage::name)
    }

    fn level_name(&self) -> &'static str {
        self.level.map_or("", Level::name)
    }

    fn company_id(&self) -> &str {
        self.company.as_deref().unwrap_or_default()
    }

    fn is_narrowed(&self) -> bool {
        !self.q.is_empty()
            || self.level.is_some()
            || self.supplier.is_some()
            || self.company.is_some()
    }

    /// The same search, at this stage and from after this case.
    fn address(&self, stage: &str, after: &str) -> String {
        let supplier = self.supplier.as_deref().unwrap_or_default();
        let kept = [
            ("q", self.q.as_str()),
            ("level", self.level_name()),
            ("supplier", supplier),
            ("company", self.company_id()),
        ];
        let fields = kept.into_iter().chain([("stage", stage), ("after", after)]);
        let fields: Vec<_> = fields.filter(|(_, value)| !value.is_empty()).collect();
        format!("/cases?{}", serde_html_form::to_string(fields).unwrap_or_default())
    }
}

#[derive(Template)]
#[template(path = "queue.html")]
struct QueuePage<'a> {
    frame: &'a Frame,
    search: Search,
    cases: Vec<Summary>,
    older: Option<String>,
    by_stage: BTreeMap<String, i64>,
    in_progress: i64,
    to_call: i64,
    to_second: i64,
    requests: i64,
    /// Counted up to a page of them.
    unseen: i64,
    watches: i64,
}

impl QueuePage<'_> {
    fn count_at(&self, stage: &str) -> i64 {
        self.by_stage.get(stage).copied().unwrap_or_default()
    }
}

async fn open_cases(visit: Visit) -> Reply {
    queue(visit, Asked(Search { stage: Some(Stage::Open), ..Search::default() })).await
}

async fn queue(visit: Visit, Asked(search): Asked<Search>) -> Reply {
    visit.human.require_company(search.company.as_ref())?;
    let filter = CaseFilter {
        companies: search.company.clone().map_or(visit.frame.limited_to.clone(), |id| vec![id]),
        search: search.q.clone(),
        level: search.level,
        stage: search.stage,
        supplier_id: search.supplier.clone(),
        after: search.after.clone(),
        only_unseen: false,
    };
    let unseen = glance::unseen(&visit).await?.len() as i64;
    let mut reader = visit.read().await?;
    let mut cases = reader.cases(&filter, PAGE + 1).await?;
    let older =
        cut_to_page(&mut cases, PAGE).map(|last| search.address(search.stage_name(), &last.id));
    visit.show(&QueuePage {
        frame: &visit.frame,
        search,
        cases,
        older,
        by_stage: reader.cases_by_stage().await?,
        unseen,
        watches: reader.standing_watches().await?,
        in_progress: reader.backlog().await?,
        to_call: reader.count_in_state::<Change>(ChangeState::AwaitingCallback.name()).await?,
        to_second: reader.count_in_state::<Change>(ChangeState::AwaitingApproval.name()).await?,
        requests: reader.count_in_state::<Request>("").await?,
    })
}

async fn upload(Uploaded(visit, files): Uploaded) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let (intake, mut ids) = (&visit.console.intake, Vec::new());
    for file in files {
        intake.join_backlog().await??;
        ids.push(intake.accept(file.bytes, Channel::Upload, &visit.human.user().actor()).await?);
    }
    match &ids[..] {
        [] => Err(Refusal::Invalid("Choose a file that is not empty.".into()).into()),
        [id] => Ok(redirect(&format!("/messages/{id}"))),
        _ => visit.done("/", &format!("Received {}.", show::counted(ids.len(), "file"))),
    }
}

#[derive(Template)]
#[template(path = "waiting.html")]
struct WaitingPage<'a> {
    frame: &'a Frame,
    running: bool,
}

/// Waits for a message's investigation, and then goes on to its cases.
async fn message(visit: Visit, Path(id): Path<MessageId>) -> Reply {
    let mut reader = visit.read().await?;
    let status = reader.status(&id).await?.ok_or(Refusal::NotFound("message"))?;
    if status != Status::Done {
        let page = WaitingPage { frame: &visit.frame, running: status == Status::Running };
        return Ok(([(header::REFRESH, "1")], visit.show(&page)?).into_response());
    }
    Ok(redirect(&match &reader.case_ids_of(&id).await?[..] {
        [only] => format!("/cases/{only}"),
        _ => with_query("/cases", "q", &id),
    }))
}
