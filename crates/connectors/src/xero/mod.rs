//! Xero's Accounting API.

mod records;

use std::collections::BTreeSet;

use jiff::Timestamp;
use reqwest::Method;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::json;

use self::records::{Contact, Document, Payment};
use crate::{Fault, Pulled, Tenant, http::Api};

const PAGE_SIZE: &str = "1000";
/// As many as keep a URL short.
const IDS_AT_ONCE: usize = 40;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection {
    tenant_id: String,
    tenant_name: Option<String>,
    tenant_type: String,
    updated_date_utc: String,
}

/// The list has every organisation that this person ever opened to the app.
pub(crate) async fn tenant(api: &Api<'_>) -> Result<Tenant, Fault> {
    let all: Vec<Connection> = api.call(Method::GET, &["connections"], |request| request).await?;
    let organisations = all.into_iter().filter(|it| it.tenant_type == "ORGANISATION");
    let latest = organisations.max_by(|a, b| a.updated_date_utc.cmp(&b.updated_date_utc));
    let latest = latest.ok_or_else(|| Fault::Other("no organisation was chosen".into()))?;
    Ok(Tenant { id: latest.tenant_id, name: latest.tenant_name.unwrap_or_default() })
}

pub(crate) async fn pull(api: &Api<'_>, since: Option<Timestamp>) -> Result<Pulled, Fault> {
    // Xero does not say that an edit to bank details counts as a modification.
    let contacts: Vec<Contact> = all(api, "Contacts", &[("includeArchived", "true")], None).await?;
    let suppliers = contacts.into_iter().filter(Contact::is_supplier).map(Contact::row).collect();
    let mut pulled = Pulled { suppliers, is_whole: since.is_none(), ..Pulled::default() };

    let mut documents: Vec<Document> = Vec::new();
    if since.is_some() {
        documents.extend(paid_since(api, since).await?);
    }
    documents.extend(all(api, "Invoices", &[("where", r#"Type=="ACCPAY""#)], since).await?);
    documents
        .extend(all(api, "CreditNotes", &[("where", r#"Type=="ACCPAYCREDIT""#)], since).await?);
    documents.extend(all(api, "PurchaseOrders", &[], since).await?);
    let mut seen = BTreeSet::new();
    // The latest reading of each stands.
    for document in documents.into_iter().rev().filter(|it| seen.insert(it.id())) {
        document.add_to(&mut pulled);
    }
    Ok(pulled)
}

/// A payment, or its removal, does not always count as a modification of its bill.
async fn paid_since(api: &Api<'_>, since: Option<Timestamp>) -> Result<Vec<Document>, Fault> {
    let of_bills = [("where", r#"PaymentType=="ACCPAYPAYMENT""#)];
    let payments: Vec<Payment> = all(api, "Payments", &of_bills, since).await?;
    let ids: BTreeSet<_> = payments.into_iter().filter_map(Payment::bill_id).collect();
    let mut bills = Vec::new();
    for ids in Vec::from_iter(ids).chunks(IDS_AT_ONCE) {
        bills.extend(all(api, "Invoices", &[("IDs", &ids.join(","))], None).await?);
    }
    Ok(bills)
}

#[derive(Deserialize)]
struct Page<T> {
    pagination: Option<Pagination>,
    #[serde(rename = "Contacts", alias = "Invoices", alias = "CreditNotes")]
    #[serde(alias = "PurchaseOrders", alias = "Payments")]
    items: Vec<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pagination {
    page_count: u32,
}

async fn all<T: DeserializeOwned>(
    api: &Api<'_>,
    resource: &str,
    query: &[(&str, &str)],
    since: Option<Timestamp>,
) -> Result<Vec<T>, Fault> {
    let mut found = Vec::new();
    for number in 1_u32.. {
        let path = ["api.xro", "2.0", resource];
        let asked = api.call(Method::GET, &path, |request| {
            let paging = [("page", number.to_string()), ("pageSize", PAGE_SIZE.into())];
            since.iter().fold(request.query(query).query(&paging), |request, since| {
                request.header("If-Modified-Since", since.strftime("%FT%TZ").to_string())
            })
        });
        let Page { pagination, items } = asked.await?;
        let is_last = items.is_empty() || pagination.is_some_and(|it| it.page_count <= number);
        found.extend(items);
        if is_last {
            break;
        }
    }
    Ok(found)
}

pub(crate) async fn note(api: &Api<'_>, id: &str, key: &str, text: &str) -> Result<(), Fault> {
    let path = ["api.xro", "2.0", "Invoices", id, "History"];
    let body = json!({ "HistoryRecords": [{ "Details": text }] });
    let sent = api.call(Method::PUT, &path, |it| it.header("Idempotency-Key", key).json(&body));
    sent.await.map(|_: IgnoredAny| ())
}
