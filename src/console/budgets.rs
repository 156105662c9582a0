//! The budgets from which an outside agent can propose a purchase.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::{
    id::CompanyId,
    money::{Money, typed_amount},
};
use countersign_ledger::{
    Refusal,
    proposals::{Budget, BudgetState},
};
use countersign_store::records::Listing;
use serde::Deserialize;

use super::{
    Routes,
    forms::Posted,
    reply::Reply,
    show::Shown,
    visit::{Frame, Visit},
};

const LATEST: i64 = 100;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/budgets", get(page).post(begin))
        .route("/budgets/{id}/hold", post(place_hold))
        .route("/budgets/{id}/end", post(end))
}

#[derive(Template)]
#[template(path = "budgets.html")]
struct BudgetsPage<'a> {
    frame: &'a Frame,
    /// Each with its supplier's name.
    budgets: Vec<(Budget, String)>,
    /// Those of this person's that have PayPal.
    companies: Vec<CompanyId>,
}

async fn page(visit: Visit) -> Reply {
    let (mut reader, mut budgets) = (visit.read().await?, Vec::new());
    let is_own = |company: &CompanyId| visit.human.user().acts_for(Some(company));
    for budget in
        reader.list::<Budget>(Listing { limit: Some(LATEST), ..Listing::default() }).await?
    {
        if is_own(&budget.company) {
            let name = reader.supplier(&budget.supplier_id).await?.map(|supplier| supplier.name);
            budgets.push((budget, name.shown()));
        }
    }
    let settings = visit.ledger().settings();
    let mut companies = settings.company_ids();
    companies.retain(|id| is_own(id) && settings.rails_of(id).paypal.is_some());
    visit.show(&BudgetsPage { frame: &visit.frame, budgets, companies })
}

#[derive(Deserialize)]
struct Wanted {
    company: CompanyId,
    supplier: String,
    amount: String,
    currency: String,
    purpose: String,
}

async fn begin(Posted(visit, wanted): Posted<Wanted>) -> Reply {
    let money =
        typed_amount(&wanted.amount).and_then(|sum| Money::payable(sum, wanted.currency.parse()?));
    let money = money.map_err(|why| Refusal::Invalid(why.to_string()))?;
    visit.human.begin_budget(wanted.company, &wanted.supplier, money, &wanted.purpose).await?;
    visit.done("/budgets", "Now approve the budget at PayPal. Nothing is held until you have.")
}

async fn place_hold(Path(id): Path<String>, Posted(visit, _): Posted) -> Reply {
    visit.human.place_hold(&id).await?;
    visit.done("/budgets", "PayPal holds the money, and an agent can propose a purchase from it.")
}

async fn end(Path(id): Path<String>, Posted(visit, _): Posted) -> Reply {
    visit.human.end_budget(&id).await?;
    visit.done("/budgets", "The budget has ended.")
}
