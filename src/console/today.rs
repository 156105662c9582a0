//! The first page: what needs this person now.

use askama::Template;
use axum::{Router, response::IntoResponse, routing::get};
use countersign_ledger::{
    erp::Connection,
    payments::Freeze,
    people::Role,
    requests::Request,
    suppliers::{Change, ChangeState},
};
use countersign_store::{
    Reader,
    cases::{CaseFilter, Need, Order, Summary},
    outages::Outage,
    records::Listing,
};
use jiff::ToSpan;

use super::{
    Routes,
    cookies::LIST,
    list::List,
    proposals::{A_FEW, Waiting},
    reply::{Problem, Reply},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const ROWS: i64 = 6;

pub(super) fn routes() -> Routes {
    Router::new().route("/", get(page))
}

#[derive(Template)]
#[template(path = "today.html")]
struct TodayPage<'a> {
    frame: &'a Frame,
    /// What keeps mail or facts from reaching us.
    troubles: Vec<String>,
    errands: Vec<Errand>,
    /// This person's own come first.
    piles: Vec<Pile>,
    proposals: Waiting,
    in_progress: i64,
    is_new: bool,
}

/// Work that has a page of its own.
struct Errand {
    address: String,
    words: String,
}

struct Pile {
    title: String,
    list: List,
    count: i64,
    first: Vec<Summary>,
    /// Who can act on it, if this person cannot.
    with_others: Option<String>,
}

async fn page(visit: Visit) -> Reply {
    let reader = &mut visit.read().await?;
    let page = TodayPage {
        frame: &visit.frame,
        troubles: troubles(reader).await?,
        errands: errands(&visit, reader).await?,
        piles: piles(&visit, reader).await?,
        proposals: Waiting::of(&visit, reader, "", A_FEW).await?,
        in_progress: reader.backlog().await?,
        is_new: reader.cases(&CaseFilter::default(), 1).await?.is_empty(),
    };
    Ok((visit.cookies.removing(LIST), visit.show(&page)?).into_response())
}

async fn troubles(reader: &mut Reader) -> Result<Vec<String>, Problem> {
    let connections = Connection::all(reader).await?.into_iter();
    let troubled = connections.filter(|connection| connection.trouble.is_some());
    let words = |it: Connection| {
        format!(
            "The last reading of {} failed. An administrator can see why under Suppliers, Connections.",
            it.tenant.name
        )
    };
    let stopped = reader.stopped_inboxes().await?.into_iter().map(|Outage { inbox, since, why, .. }| {
        format!("No mail has come in from {inbox} since {}, because {why}. It waits there, and is not lost. Tell your administrator.", since.shown())
    });
    let restored = "Countersign was restored from a backup, and releases nothing until an approver has followed the steps under Payments.";
    let restored = Freeze::is_on(reader).await?.then(|| restored.to_owned());
    Ok(restored.into_iter().chain(stopped).chain(troubled.map(words)).collect())
}

async fn piles(visit: &Visit, reader: &mut Reader) -> Result<Vec<Pile>, Problem> {
    let frame = &visit.frame;
    let own = List { with: Some(frame.name.clone()), sort: Some(Order::Due), ..List::default() };
    let by_need = Need::ALL.map(|need| {
        let role = match need {
            Need::Wait => Role::Viewer,
            Need::Fraud | Need::Call | Need::Look => Role::Reviewer,
            Need::Approval | Need::Signature | Need::Release => Role::Approver,
        };
        (need.shown(), List::needing(need), role)
    });
    let mut piles = Vec::new();
    for (title, list, role) in
        [("Handed to you".into(), own, Role::Viewer)].into_iter().chain(by_need)
    {
        let filter = list.filter(visit)?;
        let count = reader.count_cases(&filter).await?;
        if count == 0 {
            continue;
        }
        let first = reader.cases(&filter, ROWS).await?;
        let with_others =
            (frame.role < role).then(|| show::any_of(frame.team.able(role, None, &[])));
        piles.push(Pile { title, list, count, first, with_others });
    }
    piles.sort_by_key(|pile| pile.with_others.is_some());
    Ok(piles)
}

async fn errands(visit: &Visit, reader: &mut Reader) -> Result<Vec<Errand>, Problem> {
    let frame = &visit.frame;
    let due = List {
        due_by: Some(frame.today.saturating_add(1.week())),
        sort: Some(Order::Due),
        ..List::default()
    };
    let unseen = CaseFilter { only_unseen: true, ..visit.own_cases() };
    // One that a case asked for is in that case's pile.
    let mut changes = Change::open(reader, None).await?;
    changes.retain(|change| change.case_id.is_none());
    let to_call =
        changes.iter().filter(|it| it.state == ChangeState::AwaitingCallback && frame.reviews());
    let to_approve = changes
        .iter()
        .filter(|it| it.state == ChangeState::AwaitingApproval && frame.may_second(it));
    let mut requests = 0;
    for request in reader.list::<Request>(Listing::default()).await? {
        let is_theirs = request.seconders(&frame.team).contains(&frame.name.as_str());
        requests += i64::from(is_theirs && request.lapse(reader).await?.is_none());
    }

    let counted = [
        (
            reader.count_cases(&due.filter(visit)?).await?,
            "bill",
            "overdue or due within a week",
            due.address(),
        ),
        (to_call.count() as i64, "supplier change", "to call about", "/callbacks".into()),
        (
            to_approve.count() as i64,
            "supplier change",
            "to approve",
            "/callbacks?state=awaiting_approval".into(),
        ),
        (requests, "request", "to approve", "/people".into()),
        (reader.count_cases(&unseen).await?, "message", "to glance at", "/glance".into()),
        (reader.standing_watches().await?, "sender", "under watch", "/watches".into()),
    ];
    let errand = |(count, noun, what, address)| Errand {
        address,
        words: format!("{} {what}", show::counted(count, noun)),
    };
    Ok(counted.into_iter().filter(|(count, ..)| *count > 0).map(errand).collect())
}
