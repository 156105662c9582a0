//! Logins, and the requests that wait for a second person.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, header},
    routing::{get, post},
};
use countersign_domain::id::CompanyId;
use countersign_ledger::{
    people::Role,
    policy::Policy,
    requests::{Motion, Request},
    suppliers::Change,
};
use countersign_store::records::Listing;
use serde::Deserialize;

use super::{
    Routes,
    forms::Posted,
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/people", get(page).post(invite))
        .route("/people/role", post(set_role))
        .route("/people/companies", post(limit))
        .route("/people/disable", post(disable))
        .route("/people/confirm", post(ask_to_confirm))
        .route("/people/reset", post(reset))
        .route("/people/requests/{id}/second", post(second))
        .route("/people/requests/{id}/decline", post(decline))
}

#[derive(Template)]
#[template(path = "people.html")]
struct PeoplePage<'a> {
    frame: &'a Frame,
    in_force: Policy,
    requests: Vec<Waiting>,
}

struct Waiting {
    request: Request,
    /// Why it can no longer be approved.
    lapse: Option<String>,
    /// The policy that it would switch on.
    draft: Option<Policy>,
    /// What it would verify as a baseline.
    changes: Vec<Change>,
}

async fn page(visit: Visit) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let mut reader = visit.read().await?;
    let (in_force, mut requests) = (Policy::in_force(&mut reader).await?, Vec::new());
    for request in reader.list::<Request>(Listing::default()).await? {
        if !visit.frame.approves() && !request.motion.is_of_identity() {
            continue;
        }
        let draft = match request.motion {
            Motion::SwitchOnPolicy { version } => {
                Some(Policy::numbered(&mut reader, version).await?)
            }
            _ => None,
        };
        let changes = match &request.motion {
            Motion::TakeBaseline(baseline) => baseline.standing(&mut reader).await?,
            _ => Vec::new(),
        };
        requests.push(Waiting {
            lapse: request.lapse(&mut reader).await?,
            request,
            draft,
            changes,
        });
    }
    visit.show(&PeoplePage { frame: &visit.frame, in_force, requests })
}

impl PeoplePage<'_> {
    fn may_second(&self, request: &Request) -> bool {
        request.seconders(&self.frame.team).contains(&self.frame.name.as_str())
    }

    fn is_asked_about(&self, name: &str) -> bool {
        self.requests.iter().any(|it| it.lapse.is_none() && it.request.motion.login() == Some(name))
    }
}

/// The notice for an act that may have to wait.
pub(super) fn outcome(request: Option<&Request>, done: &'static str) -> &'static str {
    request.map_or(done, |_| "It is requested, and waits for a second person under People.")
}

/// A link is shown in the answer to the form, and so never travels in a cookie.
#[derive(Template)]
#[template(path = "link.html")]
struct LinkPage<'a> {
    frame: &'a Frame,
    name: String,
    link: String,
}

/// Without a public URL, people reach the console as the administrator did.
fn show_link(visit: &Visit, headers: &HeaderMap, name: String, secret: &str) -> Reply {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let site = visit.ledger().settings().public_url.clone().unwrap_or(format!("http://{host}"));
    visit.show(&LinkPage {
        frame: &visit.frame,
        name,
        link: format!("{site}/login/invitation/{secret}"),
    })
}

#[derive(Deserialize)]
struct Login {
    name: String,
}

#[derive(Deserialize)]
struct Appointment {
    name: String,
    role: Role,
    #[serde(default)]
    email: String,
}

async fn invite(headers: HeaderMap, Posted(visit, asked): Posted<Appointment>) -> Reply {
    let secret = visit.human.invite(&asked.name, asked.role, &asked.email).await?;
    show_link(&visit, &headers, asked.name, &secret)
}

async fn reset(headers: HeaderMap, Posted(visit, Login { name }): Posted<Login>) -> Reply {
    match visit.human.reset_login(&name).await? {
        Some(secret) => show_link(&visit, &headers, name, &secret),
        None => visit.done(
            "/people",
            "Its passkeys are gone, and it can only read until it is given a role again.",
        ),
    }
}

async fn ask_to_confirm(Posted(visit, Login { name }): Posted<Login>) -> Reply {
    let request = visit.human.ask_to_confirm(&name).await?;
    visit.done("/people", outcome(request.as_ref(), "The login is confirmed."))
}

async fn set_role(Posted(visit, Appointment { name, role, .. }): Posted<Appointment>) -> Reply {
    let request = visit.human.set_role(&name, role).await?;
    visit.done(
        "/people",
        outcome(request.as_ref(), "The role is changed, and they must log in again."),
    )
}

#[derive(Deserialize)]
struct Limit {
    name: String,
    #[serde(default)]
    company: Vec<CompanyId>,
}

async fn limit(Posted(visit, Limit { name, company }): Posted<Limit>) -> Reply {
    let request = visit.human.limit_login(&name, company.into_iter().collect()).await?;
    visit.done("/people", outcome(request.as_ref(), "The login’s companies are changed."))
}

async fn disable(Posted(visit, Login { name }): Posted<Login>) -> Reply {
    let request = visit.human.disable_login(&name).await?;
    visit.done("/people", outcome(request.as_ref(), "The login is disabled."))
}

async fn second(Path(id): Path<String>, Posted(visit, _): Posted) -> Reply {
    visit.human.second_request(&id).await?;
    visit.done(
        "/people",
        "The request is approved and carried out. Anyone whose login it changed must log in again.",
    )
}

async fn decline(Path(id): Path<String>, Posted(visit, _): Posted) -> Reply {
    visit.human.decline_request(&id).await?;
    visit.done("/people", "The request is declined.")
}
