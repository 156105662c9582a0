//! The supplier file: its list, and each supplier with its history.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::{
    habits::{Billed, FEWEST, Habits, Teachable},
    id::{CaseId, SupplierId},
    supplier::Supplier,
    watch::{Traces, Watch},
};
use countersign_ledger::{
    refusal::{Refusal, stated},
    suppliers::{AccountNotice, Change, ChangeState, Detail, Edit, NumberSource},
};
use countersign_store::{
    cases::{CaseFilter, Summary},
    records::Listing,
};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted, cut_to_page},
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
        .route("/suppliers/{id}", get(supplier).post(request_change))
        .route("/suppliers/{id}/forget", post(forget_lesson))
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
    let versions = reader.supplier_versions(&id).await?;
    let filter = CaseFilter { supplier_id: Some(id.clone()), ..visit.own_cases() };
    let mut notices = Vec::new();
    for account in versions.last().into_iter().flat_map(|supplier| &supplier.accounts) {
        notices.extend(AccountNotice::current(&mut reader, account).await?);
    }
    let traces = Traces { supplier_id: Some(id.clone()), ..Traces::default() };
    let mut watches = reader.watches_sharing(&traces).await?;
    watches.retain(|watch| watch.ending.is_none());
    visit.show(&SupplierPage {
        watches,
        frame: &visit.frame,
        supplier: versions.last().ok_or(Refusal::NotFound("supplier"))?,
        versions: &versions,
        notices,
        changes: reader.list(Listing::about(&id)).await?,
        cases: reader.cases(&filter, LATEST_CASES).await?,
        habits: reader.habits(&id).await?.unwrap_or_default(),
    })
}

#[derive(Deserialize)]
struct Taught {
    case: CaseId,
    field: Teachable,
}

async fn forget_lesson(Path(id): Path<SupplierId>, Posted(visit, taught): Posted<Taught>) -> Reply {
    visit.human.forget_lesson(&id, &taught.case, taught.field).await?;
    let page = visit.frame.here.trim_end_matches("/forget");
    visit.done(page, "That is forgotten. Their next invoices are read by the rules.")
}

#[derive(Deserialize)]
struct Wanted {
    /// A verb and a detail, such as `add_phone`, or `unblock`.
    edit: String,
    #[serde(default)]
    value: String,
}

impl Wanted {
    fn edit(&self) -> Result<Edit, Refusal> {
        match self.edit.split_once('_') {
            Some(("add", kind)) => self.detail(kind).map(Edit::Add),
            Some(("remove", kind)) => self.detail(kind).map(Edit::Remove),
            _ if self.edit == "unblock" => Ok(Edit::Unblock),
            _ => Err(Refusal::Invalid("Choose what to change.".into())),
        }
    }

    /// In the form in which the supplier's record keeps it.
    fn detail(&self, kind: &str) -> Result<Detail, Refusal> {
        let value = stated(&self.value, "the value")?;
        let not_a = |what| Refusal::Invalid(format!("That is not {what}."));
        match kind {
            "account" => {
                value.parse().map(Detail::Account).map_err(|why| Refusal::Invalid(format!("{why}")))
            }
            "email" if value.contains('@') => Ok(Detail::Email(value.to_lowercase())),
            "email" => Err(not_a("a mail address")),
            "domain" => idna::domain_to_ascii_strict(value.trim_start_matches("www."))
                .map(Detail::Domain)
                .map_err(|_| not_a("a domain like example.com")),
            "phone" => Ok(Detail::Phone(value)),
            "holder" => value
                .split_once('=')
                .and_then(|(account, name)| {
                    Some((account.parse().ok()?, stated(name, "a name").ok()?))
                })
                .map(|(account, name)| Detail::Holder { account, name })
                .ok_or_else(|| not_a("an account, an equals sign and its holder’s name")),
            "name" => Ok(Detail::Name(value)),
            "address" => Ok(Detail::Address(value)),
            _ => Err(not_a("a detail that can be changed here")),
        }
    }
}

async fn request_change(
    Path(id): Path<SupplierId>,
    Posted(visit, wanted): Posted<Wanted>,
) -> Reply {
    visit.human.request_change(&id, vec![wanted.edit()?]).await?;
    visit.done(&visit.frame.here, "The change is requested, and waits for a callback.")
}
