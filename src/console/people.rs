//! Logins, and the requests that wait for a second person.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::id::CompanyId;
use countersign_ledger::{
    people::{Role, User},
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
        .route("/people", get(page).post(create))
        .route("/people/role", post(set_role))
        .route("/people/companies", post(limit))
        .route("/people/disable", post(disable))
        .route("/people/reset", post(reset))
        .route("/people/requests/{id}/second", post(second))
        .route("/people/requests/{id}/decline", post(decline))
}

#[derive(Template)]
#[template(path = "people.html")]
struct PeoplePage<'a> {
    frame: &'a Frame,
    users: Vec<User>,
    in_force: Policy,
    requests: Vec<Waiting>,
}

struct Waiting {
    request: Request,
    /// Why it can no longer be seconded.
    lapse: Option<String>,
    /// The policy that it would switch on.
    draft: Option<Policy>,
    /// What it would verify as a baseline.
    changes: Vec<Change>,
}

async fn page(visit: Visit) -> Reply {
    visit.human.require(Role::Approver)?;
    let mut reader = visit.read().await?;
    let mut users: Vec<User> = reader.list(Listing::default()).await?;
    users.sort_by(|a, b| a.name.cmp(&b.name));
    let (in_force, mut requests) = (Policy::in_force(&mut reader).await?, Vec::new());
    for request in reader.list::<Request>(Listing::default()).await? {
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
    visit.show(&PeoplePage { frame: &visit.frame, users, in_force, requests })
}

/// The notice for an act that may have to wait.
pub(super) fn outcome(request: Option<&Request>, done: &'static str) -> &'static str {
    request.map_or(done, |_| "It is requested, and waits for a second person under People.")
}

/// A password is shown in the answer to the form, and so never travels in an address or a cookie.
#[derive(Template)]
#[template(path = "password.html")]
struct PasswordPage<'a> {
    frame: &'a Frame,
    name: String,
    password: String,
    request: Option<Request>,
}

#[derive(Deserialize)]
struct Login {
    name: String,
}

#[derive(Deserialize)]
struct Appointment {
    name: String,
    role: Role,
}

async fn create(Posted(visit, Appointment { name, role }): Posted<Appointment>) -> Reply {
    let (password, request) = visit.human.create_login(&name, role).await?;
    visit.show(&PasswordPage { frame: &visit.frame, name, password, request })
}

async fn reset(Posted(visit, Login { name }): Posted<Login>) -> Reply {
    let (password, request) = visit.human.reset_login(&name).await?;
    visit.show(&PasswordPage { frame: &visit.frame, name, password, request })
}

async fn set_role(Posted(visit, Appointment { name, role }): Posted<Appointment>) -> Reply {
    let request = visit.human.set_role(&name, role).await?;
    visit.done("/people", outcome(request.as_ref(), "The role is changed."))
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
    visit.done("/people", "The request is seconded and carried out.")
}

async fn decline(Path(id): Path<String>, Posted(visit, _): Posted) -> Reply {
    visit.human.decline_request(&id).await?;
    visit.done("/people", "The request is declined.")
}
