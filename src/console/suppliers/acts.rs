//! The forms of a supplier's page.

use axum::{Router, extract::Path, routing::post};
use countersign_domain::{
    account::Account,
    habits::Teachable,
    id::{CaseId, SupplierId},
};
use countersign_ledger::{
    refusal::{Refusal, stated},
    suppliers::{Detail, Edit, Restriction},
};
use serde::Deserialize;

use crate::console::{
    Routes,
    forms::{Posted, Reason},
    reply::Reply,
    visit::Visit,
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/suppliers/{id}", post(request_change))
        .route("/suppliers/{id}/block", post(block))
        .route("/suppliers/{id}/retire", post(retire))
        .route("/suppliers/{id}/withdraw", post(withdraw_sender))
        .route("/suppliers/{id}/merge", post(request_merge))
        .route("/suppliers/{id}/forget", post(forget_lesson))
}

const RETIRED: &str = "The account is retired, and nothing more is paid to it.";

fn back(visit: &Visit, notice: &str) -> Reply {
    let page: Vec<_> = visit.frame.here.split('/').take(3).collect();
    visit.done(&page.join("/"), notice)
}

async fn block(
    Path(id): Path<SupplierId>,
    Posted(visit, Reason { reason }): Posted<Reason>,
) -> Reply {
    visit.human.restrict(&id, &Restriction::Block, &reason).await?;
    back(&visit, "The supplier is blocked. None of its invoices can be signed or released.")
}

#[derive(Deserialize)]
struct Retiring {
    account: Account,
    reason: String,
}

async fn retire(Path(id): Path<SupplierId>, Posted(visit, form): Posted<Retiring>) -> Reply {
    visit.human.restrict(&id, &Restriction::Retire(form.account), &form.reason).await?;
    back(&visit, RETIRED)
}

#[derive(Deserialize)]
struct Withdrawing {
    sender: String,
    reason: String,
}

async fn withdraw_sender(
    Path(id): Path<SupplierId>,
    Posted(visit, form): Posted<Withdrawing>,
) -> Reply {
    visit.human.restrict(&id, &Restriction::WithdrawSender(form.sender), &form.reason).await?;
    back(&visit, "That sender no longer passes as this supplier’s.")
}

#[derive(Deserialize)]
struct Merging {
    other: String,
}

async fn request_merge(Path(id): Path<SupplierId>, Posted(visit, form): Posted<Merging>) -> Reply {
    visit.human.request_merge(&id, &stated(&form.other, "the other record’s id")?.into()).await?;
    back(&visit, "The merge is requested, and waits for a callback.")
}

#[derive(Deserialize)]
struct Taught {
    case: CaseId,
    field: Teachable,
}

async fn forget_lesson(Path(id): Path<SupplierId>, Posted(visit, taught): Posted<Taught>) -> Reply {
    visit.human.forget_lesson(&id, &taught.case, taught.field).await?;
    back(&visit, "That is forgotten. Their next invoices are read by the rules.")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    /// A verb and a detail, such as `add_phone`, or `unblock`.
    edit: String,
    value: String,
    /// With an account.
    holder: String,
    /// With an address, whose street is the value.
    postcode: String,
    town: Option<String>,
}

impl Wanted {
    fn edits(&self) -> Result<Vec<Edit>, Refusal> {
        match self.edit.split_once('_') {
            Some(("add", kind)) => Ok(self.details(kind)?.into_iter().map(Edit::Add).collect()),
            Some(("remove", kind)) => {
                Ok(self.details(kind)?.into_iter().map(Edit::Remove).collect())
            }
            _ if self.edit == "unblock" => Ok(vec![Edit::Unblock]),
            _ => Err(Refusal::Invalid("Choose what to change.".into())),
        }
    }

    /// In the form in which the supplier's record keeps them.
    fn details(&self, kind: &str) -> Result<Vec<Detail>, Refusal> {
        let value = stated(&self.value, "the value")?;
        let not_a = |what| Refusal::Invalid(format!("That is not {what}."));
        let forms = "an account. Write an IBAN, “20-00-00 55779911”, “Routing 021000021, account 1234567”, \
            or BSB, IFSC, BLZ or SWIFT followed by the bank’s code and the number";
        let account = |written: &str| Account::typed(written).map_err(|_| not_a(forms));
        Ok(vec![match (kind, &self.town) {
            ("account", _) => return Detail::account(account(&value)?, &self.holder),
            ("email", _) => Detail::Email(value.to_lowercase()),
            ("domain", _) => idna::domain_to_ascii_strict(value.trim_start_matches("www."))
                .map(Detail::Domain)
                .map_err(|_| not_a("a domain like example.com"))?,
            ("phone", _) => Detail::Phone(value),
            ("holder", _) => {
                let (written, name) = value.split_once('=').unwrap_or((&value, &self.holder));
                Detail::Holder {
                    account: account(written)?,
                    name: stated(name, "the holder’s name")?,
                }
            }
            ("country", _)
                if value.len() == 2 && value.bytes().all(|it| it.is_ascii_alphabetic()) =>
            {
                Detail::Country(value.to_uppercase())
            }
            ("country", _) => return Err(not_a("a country’s two letters, such as GB")),
            ("name", _) => Detail::Name(value),
            ("address", Some(town)) => Detail::address(&value, &self.postcode, town)?,
            ("address", None) => Detail::Address(value),
            _ => return Err(not_a("a detail that can be changed here")),
        }])
    }
}

async fn request_change(
    Path(id): Path<SupplierId>,
    Posted(visit, wanted): Posted<Wanted>,
) -> Reply {
    let edits = wanted.edits()?;
    if let [Edit::Remove(Detail::Account(account))] = &edits[..] {
        let retirement = Restriction::Retire(account.clone());
        visit.human.restrict(&id, &retirement, "Removed on the supplier’s page.").await?;
        return back(&visit, RETIRED);
    }
    visit.human.request_change(&id, edits).await?;
    back(&visit, "The change is requested, and waits for a callback.")
}
