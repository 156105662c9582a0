//! Payment runs: what is ready to release, and what has been.

use std::collections::BTreeMap;

use askama::Template;
use axum::{
    Router,
    routing::{get, post},
};
use countersign_domain::id::CaseId;
use countersign_ledger::{
    Rail, Settings,
    cases::Credit,
    human::{Release, Seen},
    payments::{Freeze, Run},
};
use countersign_store::{
    cases::{CaseFilter, Stage, Summary},
    records::Listing,
};
use jiff::{ToSpan, civil::Date};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, Reason, cut_to_page},
    proposed_runs,
    proposed_runs::{Draft, ProposedRun},
    prose::plain,
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const SIGNED_SHOWN: i64 = 200;
const RUNS_SHOWN: i64 = 25;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/payments", get(page).post(release))
        .route("/payments/preview", post(preview))
        .route("/payments/reconcile", post(reconcile))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Place {
    due_by: Option<Date>,
    /// The signed case after which the list begins.
    after: Option<CaseId>,
    /// How many runs to skip.
    skip: u32,
}

#[derive(Template)]
#[template(path = "payments.html")]
struct PaymentsPage<'a> {
    frame: &'a Frame,
    settings: &'a Settings,
    frozen: bool,
    due_by: Date,
    after: Option<CaseId>,
    proposed: Vec<ProposedRun>,
    /// Signed, and stopped since. Each with the reason.
    stopped: Vec<(Summary, String)>,
    last: Option<CaseId>,
    credits: Vec<Credit>,
    runs: Vec<Run>,
    older: Option<i64>,
}

async fn page(visit: Visit, Asked(place): Asked<Place>) -> Reply {
    show_page(&visit, place, None).await
}

async fn show_page(
    visit: &Visit,
    Place { due_by, after, skip }: Place,
    draft: Option<Draft>,
) -> Reply {
    let (ledger, user) = (visit.ledger(), visit.human.user());
    let mut reader = visit.read().await?;
    let filter =
        CaseFilter { stage: Some(Stage::Signed), after: after.clone(), ..visit.own_cases() };
    let mut cases = reader.cases(&filter, SIGNED_SHOWN + 1).await?;
    let last = cut_to_page(&mut cases, SIGNED_SHOWN).map(|case| case.id.clone());

    let (offset, limit) = (i64::from(skip), Some(RUNS_SHOWN + 1));
    let mut runs: Vec<Run> = reader.list(Listing { offset, limit, ..Listing::default() }).await?;
    let older = cut_to_page(&mut runs, RUNS_SHOWN).map(|_| offset + RUNS_SHOWN);
    runs.retain(|run| user.acts_for(Some(&run.company)));
    let mut credits = Credit::open(&mut reader, ledger, None).await?;
    credits.retain(|credit| user.acts_for(Some(&credit.company)));
    let frozen = Freeze::is_on(&mut reader).await?;
    drop(reader);

    let (mut ready, mut stopped) = (Vec::new(), Vec::new());
    for (case, review) in visit.reviews(cases).await? {
        match review.and_then(|review| review.releasable_terms().map(drop).map(|()| review)) {
            Ok(review) => ready.push(review),
            Err(why) => stopped.push((case, plain(why))),
        }
    }
    let today = ledger.today();
    let due_by = due_by.unwrap_or(today.saturating_add(1.week()));
    let proposed =
        proposed_runs::propose(ready, ledger.settings(), (today, due_by), draft.as_ref());
    let frame = &visit.frame;
    visit.show(&PaymentsPage {
        frame,
        settings: ledger.settings(),
        frozen,
        due_by,
        after,
        proposed,
        stopped,
        last,
        credits,
        runs,
        older,
    })
}

#[derive(Deserialize)]
struct Chosen {
    #[serde(default)]
    case: Vec<CaseId>,
    /// For each row of the form, its case's id and state, with a space between.
    #[serde(default)]
    seen: Vec<String>,
    rail: Rail,
    execution_date: Option<Date>,
    #[serde(default)]
    take_discounts: bool,
    #[serde(default)]
    leave_credits: bool,
    #[serde(default)]
    combine: bool,
    #[serde(default)]
    checked_erp: bool,
}

impl Chosen {
    fn release(&self) -> Release {
        let Self {
            rail, execution_date, take_discounts, leave_credits, combine, checked_erp, ..
        } = *self;
        Release { rail, execution_date, take_discounts, leave_credits, combine, checked_erp }
    }

    fn shown(&self) -> BTreeMap<&str, &str> {
        self.seen.iter().filter_map(|pair| pair.split_once(' ')).collect()
    }
}

async fn preview(Asked(place): Asked<Place>, Posted(visit, chosen): Posted<Chosen>) -> Reply {
    let release = chosen.release();
    release.rail.execution_date(release.execution_date, visit.ledger().today())?;
    let listed = chosen.shown().into_keys().map(Into::into).collect();
    show_page(&visit, place, Some(Draft { listed, ticked: chosen.case, release })).await
}

async fn release(Posted(visit, chosen): Posted<Chosen>) -> Reply {
    let shown = chosen.shown();
    let as_seen = |id: &CaseId| Seen {
        digest: shown.get(id.as_str()).map(ToString::to_string),
        case_id: id.clone(),
    };
    let cases: Vec<_> = chosen.case.iter().map(as_seen).collect();
    let run = visit.human.release(&cases, &chosen.release()).await?;
    let notice = match &run.released_by {
        by if *by == visit.frame.name => {
            format!("Released {}.", show::counted(run.case_ids.len(), "payment"))
        }
        by => format!(
            "{by} has released this already, so nothing more was released. Ask them before you send its file to the bank."
        ),
    };
    visit.done(&format!("/payments/runs/{}", run.id), &notice)
}

async fn reconcile(Posted(visit, Reason { reason }): Posted<Reason>) -> Reply {
    visit.human.reconcile_restore(&reason).await?;
    visit.done("/payments", "That is on record, and payments can be released again.")
}
