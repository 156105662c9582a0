//! An accounting system that keeps state, and answers as Xero or as QuickBooks Online does.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use countersign_store::clock::Clock;
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

pub(super) const TENANT: &str = "9130355377271706";
/// Xero may give fewer than were asked for.
const XERO_PAGE: usize = 2;

#[derive(Clone, Default)]
pub(super) struct Vendor {
    pub(super) name: &'static str,
    pub(super) account: &'static str,
    pub(super) is_archived: bool,
}

#[derive(Clone, Default)]
pub(super) struct Bill {
    pub(super) vendor: usize,
    pub(super) number: String,
    pub(super) total: f64,
    pub(super) paid: f64,
    pub(super) is_deleted: bool,
    pub(super) edited_at: Timestamp,
    /// A payment does not count as an edit.
    pub(super) paid_at: Option<Timestamp>,
}

#[derive(Default)]
pub(super) struct Books {
    pub(super) clock: Clock,
    pub(super) vendors: Vec<Vendor>,
    pub(super) bills: Vec<Bill>,
    /// Each is the vendor, the number and the total.
    pub(super) orders: Vec<(usize, &'static str, f64)>,
    /// By their idempotency keys: the bill's id and the text.
    pub(super) notes: BTreeMap<String, (String, String)>,
    pub(super) challenge: String,
    /// Only the latest tokens work.
    pub(super) generation: u32,
    pub(super) is_access_expired: bool,
    pub(super) is_revoked: bool,
    pub(super) throttles_a_later_page: bool,
}

pub(super) struct MockErp {
    pub(super) server: MockServer,
    books: Arc<Mutex<Books>>,
}

impl MockErp {
    pub(super) async fn start() -> Self {
        let (server, books) = (MockServer::builder().start().await, Arc::<Mutex<Books>>::default());
        let shared = books.clone();
        let answer = move |request: &Request| shared.lock().unwrap().answer(request);
        Mock::given(any()).respond_with(answer).mount(&server).await;
        Self { server, books }
    }

    pub(super) fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }
}

type Fields = BTreeMap<String, String>;

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers.get(name).map(|value| value.to_str().unwrap())
}

fn guid(kind: u8, index: usize) -> String {
    format!("{kind:08}-0000-4000-8000-{index:012}")
}

impl Books {
    /// Returns its place among the bills.
    pub(super) fn enter(&mut self, vendor: usize, number: &str, total: f64) -> usize {
        let (number, edited_at) = (number.into(), self.clock.now());
        self.bills.push(Bill { vendor, number, total, edited_at, ..Bill::default() });
        self.bills.len() - 1
    }

    pub(super) fn pay(&mut self, bill: usize, amount: f64) {
        self.bills[bill].paid += amount;
        self.bills[bill].paid_at = Some(self.clock.now());
    }

    pub(super) fn delete(&mut self, bill: usize) {
        (self.bills[bill].is_deleted, self.bills[bill].edited_at) = (true, self.clock.now());
    }

    fn answer(&mut self, request: &Request) -> ResponseTemplate {
        let path: Vec<_> = request.url.path().split('/').skip(1).collect();
        if let ["connect", "token"] | ["oauth2", "v1", "tokens", "bearer"] = path[..] {
            return self.grant(&serde_html_form::from_bytes(&request.body).unwrap(), request);
        }
        let bearer = format!("Bearer access-{}", self.generation);
        if self.is_access_expired
            || self.is_revoked
            || header(request, "authorization") != Some(&bearer)
        {
            return ResponseTemplate::new(401);
        }
        assert_eq!(header(request, "accept"), Some("application/json"));
        let query: Fields = request.url.query_pairs().into_owned().collect();
        let is_later_page = query.get("page").is_some_and(|page| page != "1")
            || query.get("query").is_some_and(|it| !it.contains("STARTPOSITION 1 "));
        if is_later_page && std::mem::take(&mut self.throttles_a_later_page) {
            return ResponseTemplate::new(429).insert_header("Retry-After", "0");
        }
        ResponseTemplate::new(200).set_body_json(match path[..] {
            ["connections"] => json!([{
                "tenantId": TENANT, "tenantType": "ORGANISATION", "tenantName": "Harbourline",
                "updatedDateUtc": "2026-03-16T09:00:00.0000000",
            }]),
            ["api.xro", "2.0", ref rest @ ..] => self.as_xero(rest, &query, request),
            ["v3", "company", TENANT, ref rest @ ..] => self.as_quickbooks(rest, &query, request),
            _ => return ResponseTemplate::new(404),
        })
    }

    fn grant(&mut self, form: &Fields, request: &Request) -> ResponseTemplate {
        let is_proven = match form.get("code_verifier") {
            Some(verifier) => {
                BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)) == self.challenge
            }
            None => form.contains_key("client_id") || header(request, "authorization").is_some(),
        };
        let is_good = match form["grant_type"].as_str() {
            "authorization_code" => form["code"] == "granted",
            _ => {
                !self.is_revoked && form["refresh_token"] == format!("refresh-{}", self.generation)
            }
        };
        if !(is_proven && is_good) {
            return ResponseTemplate::new(400).set_body_json(json!({ "error": "invalid_grant" }));
        }
        (self.generation, self.is_access_expired, self.is_revoked) =
            (self.generation + 1, false, false);
        ResponseTemplate::new(200).set_body_json(json!({
            "access_token": format!("access-{}", self.generation),
            "refresh_token": format!("refresh-{}", self.generation),
            "expires_in": 1800,
            "token_type": "Bearer",
        }))
    }

    fn as_xero(&mut self, path: &[&str], query: &Fields, request: &Request) -> Value {
        assert_eq!(header(request, "xero-tenant-id"), Some(TENANT));
        let since: Timestamp =
            header(request, "if-modified-since").map(|it| it.parse().unwrap()).unwrap_or_default();
        let contact =
            |index: usize| json!({ "ContactID": guid(1, index), "Name": self.vendors[index].name });
        let bills = self.bills.iter().enumerate();
        let all: Vec<Value> = match path {
            ["Invoices", id, "History"] => {
                let body: Value = request.body_json().unwrap();
                let text = body["HistoryRecords"][0]["Details"].as_str().unwrap().to_owned();
                self.notes.insert(header(request, "idempotency-key").unwrap().into(), (id.to_string(), text));
                return body;
            }
            ["Contacts"] => (self.vendors.iter().enumerate())
                .filter(|(_, it)| !it.is_archived || query.contains_key("includeArchived"))
                .map(|(index, it)| json!({
                    "ContactID": guid(1, index), "Name": it.name, "IsSupplier": true, "IsCustomer": false,
                    "ContactStatus": if it.is_archived { "ARCHIVED" } else { "ACTIVE" },
                    "BankAccountDetails": it.account,
                    "Addresses": [{ "AddressType": "POBOX", "City": "", "Country": "" }],
                    "Phones": [{ "PhoneType": "FAX", "PhoneNumber": "4960999", "PhoneAreaCode": "113" }],
                }))
                .collect(),
            ["Invoices"] => bills
                .filter(|(index, it)| it.edited_at >= since && query.get("IDs").is_none_or(|ids| ids.contains(&guid(2, *index))))
                .map(|(index, it)| json!({
                    "Type": "ACCPAY", "InvoiceID": guid(2, index), "InvoiceNumber": it.number,
                    "Contact": contact(it.vendor), "Date": "/Date(1773619200000+0000)/", "CurrencyCode": "EUR",
                    "Total": it.total, "AmountDue": it.total - it.paid, "AmountPaid": it.paid,
                    "Status": if it.is_deleted { "VOIDED" } else if it.paid == it.total { "PAID" } else { "AUTHORISED" },
                }))
                .collect(),
            ["Payments"] => bills
                .filter(|(_, it)| it.paid_at >= Some(since))
                .map(|(index, it)| json!({
                    "PaymentID": guid(3, index), "PaymentType": "ACCPAYPAYMENT", "Status": "AUTHORISED",
                    "Amount": it.paid, "Invoice": { "Type": "ACCPAY", "InvoiceID": guid(2, index) },
                }))
                .collect(),
            ["PurchaseOrders"] => (self.orders.iter().enumerate())
                .map(|(index, (vendor, number, total))| json!({
                    "PurchaseOrderID": guid(4, index), "PurchaseOrderNumber": number, "Status": "AUTHORISED",
                    "Contact": contact(*vendor), "CurrencyCode": "EUR", "Total": total,
                }))
                .collect(),
            _ => Vec::new(),
        };
        let (page, pages): (usize, _) =
            (query["page"].parse().unwrap(), all.len().div_ceil(XERO_PAGE));
        json!({
            "pagination": { "page": page, "pageSize": XERO_PAGE, "pageCount": pages, "itemCount": all.len() },
            path[0]: all.chunks(XERO_PAGE).nth(page - 1).unwrap_or_default(),
        })
    }

    fn as_quickbooks(&mut self, path: &[&str], query: &Fields, request: &Request) -> Value {
        let vendor =
            |index: usize| json!({ "value": index.to_string(), "name": self.vendors[index].name });
        let bill = |(index, it): (usize, &Bill)| match it.is_deleted {
            true => json!({ "Id": index.to_string(), "status": "Deleted" }),
            false => json!({
                "Id": index.to_string(), "DocNumber": it.number, "VendorRef": vendor(it.vendor), "TxnDate": "2026-03-16",
                "CurrencyRef": { "value": "EUR" }, "TotalAmt": it.total, "Balance": it.total - it.paid,
            }),
        };
        let bills = || self.bills.iter().enumerate();
        let order = |(index, (of, number, total)): (usize, &(usize, &str, f64))| {
            json!({
                "Id": index.to_string(), "DocNumber": number, "VendorRef": vendor(*of),
                "CurrencyRef": { "value": "EUR" }, "TotalAmt": total,
            })
        };
        let orders: Vec<_> = self.orders.iter().enumerate().map(order).collect();
        match path {
            ["companyinfo", TENANT] => json!({ "CompanyInfo": { "CompanyName": "Harbourline" } }),
            ["attachable"] => {
                let body: Value = request.body_json().unwrap();
                let on = &body["AttachableRef"][0]["EntityRef"];
                assert_eq!(on["type"], "Bill");
                let note = [&on["value"], &body["Note"]].map(|it| it.as_str().unwrap().to_owned());
                self.notes.insert(query["requestid"].clone(), note.into());
                json!({ "Attachable": body })
            }
            ["cdc"] => {
                let since: Timestamp = query["changedSince"].parse().unwrap();
                let edited: Vec<_> =
                    bills().filter(|(_, it)| it.edited_at >= since).map(bill).collect();
                let payment = |(index, _): (usize, _)| {
                    json!({
                        "Id": index.to_string(), "Line": [{ "LinkedTxn": [{ "TxnId": index.to_string(), "TxnType": "Bill" }] }],
                    })
                };
                let payments: Vec<_> =
                    bills().filter(|(_, it)| it.paid_at >= Some(since)).map(payment).collect();
                json!({ "CDCResponse": [{ "QueryResponse": [{ "Bill": edited }, {}, { "PurchaseOrder": orders }, { "BillPayment": payments }] }] })
            }
            _ => {
                let (statement, words) =
                    (&query["query"], Vec::from_iter(query["query"].split(' ')));
                let after = |word| words[words.iter().position(|it| *it == word).unwrap() + 1];
                let is_asked = |index: usize| {
                    !statement.contains("Id IN") || statement.contains(&format!("'{index}'"))
                };
                let all: Vec<Value> = match after("FROM") {
                    "Vendor" => (self.vendors.iter().enumerate())
                        .filter(|(_, it)| !it.is_archived || statement.contains("false"))
                        .map(|(index, it)| {
                            let (bsb, number) = it.account.split_once(' ').unwrap_or_default();
                            json!({
                                "Id": index.to_string(), "Active": !it.is_archived,
                                "DisplayName": format!("{}{}", it.name, if it.is_archived { " (deleted)" } else { "" }),
                                "VendorPaymentBankDetail": { "BankBranchIdentifier": bsb, "BankAccountNumber": number },
                            })
                        })
                        .collect(),
                    "Bill" => bills().filter(|(index, it)| !it.is_deleted && is_asked(*index)).map(bill).collect(),
                    "PurchaseOrder" => orders,
                    _ => Vec::new(),
                };
                let [start, most] = ["STARTPOSITION", "MAXRESULTS"]
                    .map(|word| after(word).parse::<usize>().unwrap());
                assert!(most <= 1000);
                let page: Vec<_> = all.into_iter().skip(start - 1).take(most).collect();
                json!({ "QueryResponse": if page.is_empty() { json!({}) } else { json!({ after("FROM"): page }) } })
            }
        }
    }
}
