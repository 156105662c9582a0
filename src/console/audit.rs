//! The audit log, in sentences.

use askama::Template;
use axum::{Router, routing::get};
use countersign_ledger::{history::Happening, refusal::Refusal};
use countersign_store::{
    Reader,
    audit::{Entry, EntryFilter},
};
use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};

use super::{
    Routes,
    forms::{Asked, Posted, cut_to_page},
    local_time::days,
    reply::{Problem, Reply},
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 100;

pub(super) fn routes() -> Routes {
    Router::new().route("/audit", get(page).post(verify))
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Search {
    actor: Option<String>,
    action: Option<String>,
    subject: Option<String>,
    from: Option<Date>,
    to: Option<Date>,
    before: Option<i64>,
}

impl Search {
    /// The `actor` that stands for agents and the system too.
    const EVERYONE: &str = "*";

    fn filter(&self, today: Date) -> Result<EntryFilter, Refusal> {
        let Self { actor, action, subject, from, to, before } = self.clone();
        let first = from.unwrap_or(date(1970, 1, 1));
        let period = from.or(to).map(|_| days(first, to.unwrap_or(today.max(first))));
        let only_people = [&actor, &action, &subject].iter().all(|it| it.is_none());
        let actor = actor.filter(|actor| actor != Self::EVERYONE);
        Ok(EntryFilter { actor, action, subject, before, during: period.transpose()?, only_people })
    }

    fn is_by(&self, kind: &str, name: &str) -> bool {
        self.actor.as_deref().and_then(|actor| actor.strip_prefix(kind)) == Some(name)
    }
}

#[derive(Template)]
#[template(path = "audit.html")]
struct AuditPage<'a> {
    frame: &'a Frame,
    search: Search,
    rows: Vec<Row>,
    older: Option<String>,
    public_key: String,
}

struct Row {
    entry: Entry,
    told: Happening,
    /// The kind of page that its subject has, and what to call it.
    about: Option<(&'static str, String)>,
}

async fn page(visit: Visit, Asked(search): Asked<Search>) -> Reply {
    let mut reader = visit.read().await?;
    let mut entries = reader.entries(&search.filter(visit.frame.today)?, PAGE + 1).await?;
    let older = cut_to_page(&mut entries, PAGE)
        .map(|last| Search { before: Some(last.seq), ..search.clone() });
    let older = older.and_then(|older| serde_html_form::to_string(older).ok());
    let mut rows = Vec::<Row>::new();
    for entry in entries {
        let about = match rows.iter().find(|row| row.entry.subject == entry.subject) {
            Some(earlier) => earlier.about.clone(),
            None => about(&mut reader, &entry).await?,
        };
        rows.push(Row { told: Happening::of(&entry), about, entry });
    }
    let public_key = visit.ledger().public_key().to_string();
    visit.show(&AuditPage { frame: &visit.frame, search, rows, older, public_key })
}

async fn about(
    reader: &mut Reader,
    entry: &Entry,
) -> Result<Option<(&'static str, String)>, Problem> {
    let subject = entry.subject.as_str();
    if entry.action.starts_with("run.") && entry.action != "run.checked" {
        return Ok(Some(("payments/runs", format!("Run {subject}"))));
    }
    if entry.action.starts_with("proposal.") {
        return Ok(Some(("proposals", "The proposal".into())));
    }
    if entry.action.starts_with("watch.") {
        return Ok(Some(("watches", "The watch".into())));
    }
    if let Some(case) = reader.summary(&subject.into()).await? {
        return Ok(Some((
            "cases",
            format!("{} {}", case.shown(), case.invoice_number.unwrap_or_default()),
        )));
    }
    // The log must stay readable beside a record that was tampered with.
    let supplier = reader.supplier(&subject.into()).await.unwrap_or_default();
    Ok(supplier.map(|supplier| ("suppliers", supplier.name)))
}

async fn verify(Posted(visit, _): Posted) -> Reply {
    let broken = |at| Refusal::Conflict(format!("The audit log is broken: {at}."));
    let entries = visit.ledger().store().verify_log(None).await?.map_err(broken)?;
    visit.done("/audit", &format!("The audit log is intact: {} entries.", entries.shown()))
}
