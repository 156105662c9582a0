//! The queue: listing, exporting and closing cases.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    Router,
    response::IntoResponse,
    routing::{get, post},
};
use countersign_domain::signal::Level;
use countersign_erp::spreadsheet::{Datum, csv_for_excel};
use countersign_ledger::refusal::Refusal;
use countersign_store::cases::{CaseFilter, Need, Order, Stage, Summary};
use serde::Deserialize;

use super::{
    Routes,
    cookies::LIST,
    forms::{Asked, Posted, cut_to_page, pairs},
    list::{List, PAGE},
    local_time::local,
    proposals::{A_FEW, Waiting},
    prose::plain,
    reply::{Reply, download},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const MOST_EXPORTED: i64 = 50_000;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/cases", get(page))
        .route("/queue.csv", get(export))
        .route("/close", post(close))
}

#[derive(Template)]
#[template(path = "queue.html")]
struct QueuePage<'a> {
    frame: &'a Frame,
    list: &'a List,
    cases: Vec<Summary>,
    previous: Option<List>,
    next: Option<List>,
    by_stage: BTreeMap<String, i64>,
    in_progress: i64,
    proposals: Waiting,
}

impl QueuePage<'_> {
    fn count_at(&self, stage: &str) -> i64 {
        self.by_stage.get(stage).copied().unwrap_or_default()
    }

    fn can_close(&self, case: &Summary) -> bool {
        self.frame.reviews()
            && case.stage == Stage::Open
            && case.level < Level::High
            && case.need != Some(Need::Fraud)
    }

    fn can_close_any(&self) -> bool {
        self.cases.iter().any(|case| self.can_close(case))
    }
}

fn words_for(order: &Order) -> (&'static str, &'static str) {
    match order {
        Order::Newest => ("newest", "Newest first"),
        Order::Oldest => ("oldest", "Oldest first"),
        Order::Due => ("due", "Soonest due"),
        Order::Amount => ("amount", "Largest amount"),
        Order::Supplier => ("supplier", "By supplier"),
    }
}

async fn page(visit: Visit, Asked(list): Asked<List>) -> Reply {
    let (filter, mut reader) = (list.filter(&visit)?, visit.read().await?);
    let mut cases = reader.cases(&filter, i64::from(PAGE) + 1).await?;
    let from = |skip| List { skip: Some(skip).filter(|skip| *skip > 0), ..list.clone() };
    let page = QueuePage {
        frame: &visit.frame,
        list: &list,
        previous: (filter.skip > 0).then(|| from(filter.skip.saturating_sub(PAGE))),
        next: cut_to_page(&mut cases, PAGE.into()).map(|_| from(filter.skip.saturating_add(PAGE))),
        cases,
        by_stage: reader.cases_by_stage().await?,
        in_progress: reader.backlog().await?,
        proposals: if (List { q: Default::default(), ..list.clone() }).is_narrowed()
            || list.stage.is_some_and(|it| it != Stage::Open)
            || filter.skip > 0
        {
            Waiting::default()
        } else {
            Waiting::of(&visit, &mut reader, &list.q, A_FEW).await?
        },
    };
    Ok((visit.cookies.setting(LIST, &list.query()), visit.show(&page)?).into_response())
}

async fn export(visit: Visit, Asked(list): Asked<List>) -> Reply {
    let filter = CaseFilter { skip: 0, ..list.filter(&visit)? };
    let mut cases = visit.read().await?.cases(&filter, MOST_EXPORTED + 1).await?;
    if cut_to_page(&mut cases, MOST_EXPORTED).is_some() {
        let why =
            format!("That is more than {} cases. Narrow the list first.", MOST_EXPORTED.shown());
        return Err(Refusal::Invalid(why).into());
    }
    let row = |case: Summary| -> Vec<Datum> {
        let (due, company) =
            (case.due_date(), case.company.as_ref().map(|id| visit.frame.company_name(id)));
        vec![
            local(case.received_at).date().into(),
            case.supplier_name.into(),
            case.sender.into(),
            case.subject.into(),
            company.into(),
            case.invoice_number.into(),
            case.currency.into(),
            case.amount.into(),
            due.into(),
            case.level.shown().into(),
            case.stage.shown().into(),
            plain(case.reason).into(),
            case.assignee.into(),
            case.id.as_str().into(),
        ]
    };
    let headers = [
        "Received", "Supplier", "Sender", "Subject", "Company", "Invoice", "Currency", "Amount",
        "Due", "Level", "Stage", "Reason", "With", "Case",
    ];
    Ok(download("cases.csv", csv_for_excel(&headers, cases.into_iter().map(row))))
}

#[derive(Deserialize)]
struct Closing {
    #[serde(default)]
    seen: Vec<String>,
    reason: String,
    #[serde(default)]
    always: bool,
    #[serde(default)]
    back: String,
}

async fn close(Posted(visit, Closing { seen, reason, always, back }): Posted<Closing>) -> Reply {
    let shown = pairs(&seen, "Tick the cases to close.")?;
    visit.human.close_cases(&shown, &reason, always).await?;
    let from_now_on = if always { " Further mail like it will close itself." } else { "" };
    visit.done(&back, &format!("Closed {}.{from_now_on}", show::counted(shown.len(), "case")))
}
