//! QuickBooks Online's Accounting API.

mod records;

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::json;

use self::records::{BILL, Found, Transaction};
use crate::{Fault, Pulled, Tenant, http::Api};

const MINOR_VERSION: (&str, &str) = ("minorversion", "75");
/// The most that a page holds, and that a list of changes does.
const MOST: usize = 1000;
/// A list of changes reaches back 30 days.
const CHANGES_REACH: SignedDuration = SignedDuration::from_hours(29 * 24);
const IDS_AT_ONCE: usize = 100;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Company {
    company_info: CompanyInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CompanyInfo {
    company_name: String,
}

pub(crate) async fn tenant(api: &Api<'_>) -> Result<Tenant, Fault> {
    let company: Company = get(api, &["companyinfo", api.tenant], &[]).await?;
    Ok(Tenant { id: api.tenant.to_owned(), name: company.company_info.company_name })
}

pub(crate) async fn pull(
    api: &Api<'_>,
    since: Option<Timestamp>,
    now: Timestamp,
) -> Result<Pulled, Fault> {
    let mut found = select(api, "Vendor WHERE Active IN (true, false)").await?;
    let changes = match since.filter(|since| now.duration_since(*since) < CHANGES_REACH) {
        Some(since) => changes_since(api, since).await?,
        None => None,
    };
    let is_whole = changes.is_none();
    match changes {
        Some(changes) => found.extend(changes),
        None => {
            for entity in [BILL, "VendorCredit", "PurchaseOrder"] {
                found.extend(select(api, entity).await?);
            }
        }
    }
    Ok(found.into_pulled(is_whole))
}

#[derive(Deserialize)]
struct Changes {
    #[serde(rename = "CDCResponse")]
    responses: Vec<Queried<Vec<Found>>>,
}

#[derive(Deserialize)]
struct Queried<T> {
    #[serde(rename = "QueryResponse")]
    found: T,
}

/// `None` if the list does not tell all.
async fn changes_since(api: &Api<'_>, since: Timestamp) -> Result<Option<Found>, Fault> {
    let since = since.strftime("%FT%TZ").to_string();
    let query =
        [("entities", "Bill,VendorCredit,PurchaseOrder,BillPayment"), ("changedSince", &since)];
    let Changes { responses } = get(api, &["cdc"], &query).await?;
    let mut changes = Found::default();
    responses.into_iter().flat_map(|it| it.found).for_each(|found| changes.extend(found));
    // A deleted payment no longer says which bills it paid.
    if changes.count() >= MOST || changes.bill_payment.iter().any(Transaction::is_deleted) {
        return Ok(None);
    }
    for entity in [BILL, "VendorCredit"] {
        let paid = changes.bill_payment.iter().flat_map(|payment| payment.settled(entity));
        let ids: BTreeSet<_> = paid.map(|id| format!("'{id}'")).collect();
        for ids in Vec::from_iter(ids).chunks(IDS_AT_ONCE) {
            changes
                .extend(select(api, &format!("{entity} WHERE Id IN ({})", ids.join(", "))).await?);
        }
    }
    Ok(Some(changes))
}

async fn select(api: &Api<'_>, from: &str) -> Result<Found, Fault> {
    let mut all = Found::default();
    loop {
        let start = all.count() + 1;
        let query =
            format!("SELECT * FROM {from} ORDERBY Id STARTPOSITION {start} MAXRESULTS {MOST}");
        let Queried::<Found> { found } = get(api, &["query"], &[("query", &query)]).await?;
        let is_last = found.count() < MOST;
        all.extend(found);
        if is_last {
            return Ok(all);
        }
    }
}

async fn get<T: DeserializeOwned>(
    api: &Api<'_>,
    path: &[&str],
    query: &[(&str, &str)],
) -> Result<T, Fault> {
    let path = [&["v3", "company", api.tenant], path].concat();
    api.call(Method::GET, &path, |request| request.query(query).query(&[MINOR_VERSION])).await
}

/// As an attachment, which leaves the bill itself and its `SyncToken` alone.
pub(crate) async fn note(api: &Api<'_>, id: &str, key: &str, text: &str) -> Result<(), Fault> {
    let (entity, id) = id.split_once('-').unwrap_or((BILL, id));
    let body = json!({ "Note": text, "AttachableRef": [{ "EntityRef": { "type": entity, "value": id } }] });
    let path = ["v3", "company", api.tenant, "attachable"];
    let sent = api
        .call(Method::POST, &path, |it| it.query(&[("requestid", key), MINOR_VERSION]).json(&body));
    sent.await.map(|_: IgnoredAny| ())
}
