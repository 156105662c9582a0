//! Who is asking. The session cookie is the only source of identity.

use std::sync::Arc;

use askama::Template;
use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, Method, request::Parts},
    response::{IntoResponse, Response},
};
use countersign_domain::{case::Company, id::CompanyId};
use countersign_ledger::{
    Ledger,
    cases::Review,
    human::Human,
    people::{Role, Team},
    refusal::Refusal,
    suppliers::Change,
};
use countersign_store::{
    Reader, StoreError,
    cases::{CaseFilter, Summary},
};
use jiff::civil::Date;

use super::{
    companies,
    cookies::{Cookies, NOTICE, SESSION},
    reply::{Problem, Reply, html, redirect},
};
use crate::console::Console;

/// Carries a passkey's answers, in a request that was first refused for want of them.
pub(super) const PASSKEY_HEADER: &str = "X-Passkey";

pub(super) fn passkey_answers(headers: &HeaderMap) -> Option<&str> {
    headers.get(PASSKEY_HEADER).map(|value| value.to_str().unwrap_or_default())
}

pub(super) async fn logged_in(request: &Parts, console: &Arc<Console>) -> Result<Human, Refusal> {
    let cookies = Cookies::of(&request.headers, &console.config);
    let secret = cookies.get(SESSION).ok_or(Refusal::SessionEnded)?;
    let human = Human::from_session(&console.ledger, secret).await?;
    match passkey_answers(&request.headers) {
        Some(answers) => human.with_passkey(answers),
        None => Ok(human),
    }
}

fn address_of(request: &Parts) -> String {
    request.uri.path_and_query().map_or("/", |address| address.as_str()).to_owned()
}

/// A request from a logged-in person.
pub(super) struct Visit {
    pub(super) console: Arc<Console>,
    pub(super) human: Human,
    pub(super) frame: Frame,
    pub(super) cookies: Cookies,
}

/// What every page knows of the visit.
pub(super) struct Frame {
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) csrf: String,
    /// The path and query.
    pub(super) here: String,
    pub(super) organisation: Option<String>,
    /// All our companies, `main` first.
    pub(super) group: Vec<Company>,
    /// Those that this login is limited to. Empty for all.
    pub(super) limited_to: Vec<CompanyId>,
    pub(super) notice: Option<String>,
    pub(super) lacks_second_factor: bool,
    pub(super) lacks_passkey: bool,
    pub(super) single_approver: bool,
    pub(super) has_connectors: bool,
    pub(super) team: Team,
    pub(super) today: Date,
}

impl FromRequestParts<Arc<Console>> for Visit {
    type Rejection = Response;

    async fn from_request_parts(
        request: &mut Parts,
        console: &Arc<Console>,
    ) -> Result<Self, Self::Rejection> {
        let problem = |refusal| match refusal {
            Refusal::SessionEnded if request.method == Method::GET => {
                Problem::LogInFirst(address_of(request))
            }
            refusal => refusal.into(),
        };
        let human = logged_in(request, console).await.map_err(|it| problem(it).into_response())?;
        let admitted = companies::admit(&human, &console.ledger, request.uri.path()).await;
        admitted.map_err(|it| problem(it).into_response())?;
        let team =
            async { Team::of(&mut console.ledger.read().await?, console.ledger.settings()).await };
        let team = team.await.map_err(|it| problem(it).into_response())?;
        let (user, cookies) = (human.user(), Cookies::of(&request.headers, &console.config));
        let frame = Frame {
            name: user.name.clone(),
            role: user.role,
            csrf: human.csrf_token(),
            here: address_of(request),
            organisation: console.config.organisation.name.clone(),
            group: console.config.organisation.group(),
            limited_to: user.companies.iter().cloned().collect(),
            notice: cookies.get(NOTICE).map(str::to_owned),
            lacks_second_factor: human.require(user.role).is_err(),
            lacks_passkey: console.config.people.require_passkey
                && user.role >= Role::Approver
                && user.passkeys.is_empty(),
            has_connectors: !console.config.connectors.systems().is_empty(),
            team,
            today: console.ledger.today(),
            single_approver: console.config.people.single_approver,
        };
        Ok(Self { console: console.clone(), human, frame, cookies })
    }
}

impl Visit {
    pub(super) fn ledger(&self) -> &Ledger {
        &self.console.ledger
    }

    /// To be dropped before the ledger is asked anything, which takes a connection of its own.
    pub(super) async fn read(&self) -> Result<Reader, Problem> {
        Ok(self.ledger().read().await?)
    }

    /// The cases of this login's companies.
    pub(super) fn own_cases(&self) -> CaseFilter {
        CaseFilter { companies: self.frame.limited_to.clone(), ..CaseFilter::default() }
    }

    /// Each case as it stands, or why it cannot be shown. One bad case must not hide the others.
    pub(super) async fn reviews(
        &self,
        cases: Vec<Summary>,
    ) -> Result<Vec<(Summary, Result<Review, Refusal>)>, Problem> {
        let mut reviews = Vec::new();
        for case in cases {
            match self.ledger().review(&case.id).await {
                Err(Refusal::Store(error @ StoreError::Database(_))) => return Err(error.into()),
                review => reviews.push((case, review)),
            }
        }
        Ok(reviews)
    }

    pub(super) fn show(&self, page: &impl Template) -> Reply {
        Ok((self.cookies.removing(NOTICE), html(page)?).into_response())
    }

    /// Goes on to a page that says what was done.
    pub(super) fn done(&self, path: &str, notice: &str) -> Reply {
        Ok((self.cookies.setting(NOTICE, notice), redirect(path)).into_response())
    }
}

impl Frame {
    pub(super) fn reviews(&self) -> bool {
        self.role >= Role::Reviewer
    }

    pub(super) fn approves(&self) -> bool {
        self.role >= Role::Approver
    }

    pub(super) fn administers(&self) -> bool {
        self.role >= Role::Administrator
    }

    pub(super) fn may_open(&self, path: &str) -> bool {
        self.limited_to.is_empty() || companies::is_open_to_all(path)
    }

    pub(super) fn is_group(&self) -> bool {
        self.group.len() > 1
    }

    pub(super) fn own_companies(&self) -> Vec<&Company> {
        let is_own = |it: &&Company| self.limited_to.is_empty() || self.limited_to.contains(&it.id);
        self.group.iter().filter(is_own).collect()
    }

    pub(super) fn company_name<'a>(&'a self, id: &'a CompanyId) -> &'a str {
        self.group.iter().find(|company| company.id == *id).map_or(id, Company::name)
    }

    pub(super) fn may_second(&self, change: &Change) -> bool {
        self.seconders(change).contains(&self.name.as_str())
    }

    pub(super) fn seconders(&self, change: &Change) -> Vec<&str> {
        self.team.able(Role::Approver, None, &change.authors())
    }

    /// Whether the page is in the part of the console that begins with this path.
    pub(super) fn is_in(&self, section: &str) -> bool {
        let current = match self.here.split(['/', '?']).nth(1).unwrap_or_default() {
            "batch" | "glance" | "messages" => "cases",
            "insights" => "reports",
            "budgets" | "proposals" | "red-team" => "agents",
            "exports" => "payments",
            "add-supplier" | "connections" | "import" | "supplier-audit" | "watches" => "suppliers",
            first => first,
        };
        section.strip_prefix('/') == Some(current)
    }
}
