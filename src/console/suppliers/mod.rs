//! The supplier file: its list, and each supplier with its history.

mod acts;
mod add;
mod audit;

use askama::Template;
use axum::{Router, extract::Path, routing::get};
use countersign_domain::{
    habits::{Billed, FEWEST, Habits},
    id::SupplierId,
    supplier::Supplier,
    watch::{Traces, Watch},
};
use countersign_ledger::{
    refusal::Refusal,
    suppliers::{
        AccountLine, AccountNotice, AccountState, Change, ChangeState, NumberSource, namesakes,
    },
};
use countersign_store::{
    cases::{CaseFilter, Summary},
    records::Listing,
};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, cut_to_page},
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const PAGE: i64 = 50;
const LATEST_CASES: i64 = 10;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/suppliers", get(list))
        .route("/suppliers/{id}", get(supplier))
        .merge(acts::routes())
        .merge(add::routes())
        .merge(audit::routes())
}

#[derive(Deserialize)]
struct Search {
    #[serde(default)]
    q: String,
    after: Option<SupplierId>,
}

#[derive(Template)]
#[template(path = "suppliers.html")]
struct ListPage<'a> {
    frame: &'a Frame,
    q: String,
    suppliers: Vec<Supplier>,
    last: Option<SupplierId>,
}

async fn list(visit: Visit, Asked(Search { q, after }): Asked<Search>) -> Reply {
    let mut suppliers = visit.read().await?.suppliers(&q, after.as_ref(), PAGE + 1).await?;
    let last = cut_to_page(&mut suppliers, PAGE).map(|supplier| supplier.id.clone());
    visit.show(&ListPage { frame: &visit.frame, q, suppliers, last })
}

#[derive(Template)]
#[template(path = "supplier.html")]
struct SupplierPage<'a> {
    frame: &'a Frame,
    supplier: &'a Supplier,
    versions: &'a [Supplier],
    accounts: Vec<AccountLine>,
    /// Other records that may be the same company.
    namesakes: Vec<Supplier>,
    notices: Vec<AccountNotice>,
    changes: Vec<Change>,
    cases: Vec<Summary>,
    habits: Habits,
    watches: Vec<Watch>,
}

impl SupplierPage<'_> {
    fn ways(&self) -> [(&'static str, Vec<String>); 5] {
        fn shown(ways: &[impl ToString]) -> Vec<String> {
            ways.iter().map(ToString::to_string).collect()
        }
        let Habits { bills, senders, signings, makes, layouts, numberings, .. } = &self.habits;
        let example = |form: &String| {
            let is_of_it = |bill: &&Billed| bill.numbering().as_ref() == Some(form);
            bills.iter().find(is_of_it)?.number.clone()
        };
        let known = (!layouts.is_empty()).then(|| format!("{} in use", layouts.len()));
        [
            ("Sent from", shown(senders)),
            ("The mail is", shown(signings)),
            ("The invoice is", shown(makes)),
            ("Layouts", Vec::from_iter(known)),
            ("Numbered like", numberings.iter().filter_map(example).collect()),
        ]
    }
}

async fn supplier(visit: Visit, Path(id): Path<SupplierId>) -> Reply {
    let mut reader = visit.read().await?;
    let supplier = reader.supplier(&id).await?.ok_or(Refusal::NotFound("supplier"))?;
    let id = &supplier.id;
    let changes = reader.list(Listing::about(id)).await?;
    let namesakes = namesakes(&mut reader, &supplier).await?;
    let filter = CaseFilter { supplier_id: Some(id.clone()), ..visit.own_cases() };
    let mut notices = Vec::new();
    for account in &supplier.accounts {
        notices.extend(AccountNotice::current(&mut reader, account).await?);
    }
    let traces = Traces { supplier_id: Some(id.clone()), ..Traces::default() };
    let mut watches = reader.watches_sharing(&traces).await?;
    watches.retain(|watch| watch.ending.is_none());
    visit.show(&SupplierPage {
        watches,
        frame: &visit.frame,
        supplier: &supplier,
        versions: &reader.supplier_versions(id).await?,
        accounts: AccountLine::all_of(&supplier, &changes),
        namesakes,
        notices,
        changes,
        cases: reader.cases(&filter, LATEST_CASES).await?,
        habits: reader.habits(id).await?.unwrap_or_default(),
    })
}
