//! Invoices to customers. PayPal takes no idempotency key for one, but refuses a second invoice with
//! the same number, so our key is the number.

use countersign_domain::{money::Money, paypal::Invoice, proposal};
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    PayPal, Status, Verdict, amount, id_in,
    records::{day, each, money, text},
    unreadable,
};
use crate::Failure;

const INVOICES: [&str; 3] = ["v2", "invoicing", "invoices"];
const SEARCH: [&str; 3] = ["v2", "invoicing", "search-invoices"];
/// The most that PayPal gives at once.
const PAGE: [(&str, u8); 1] = [("page_size", 100)];

impl PayPal {
    /// Those to this address, and our latest to anyone.
    pub async fn invoices(&self, recipient: &str) -> Result<Vec<Invoice>, Failure> {
        let mut found = self.search(json!({ "recipient_email": recipient })).await?;
        let latest =
            self.session.call_idempotent(Method::GET, &INVOICES, |it| it.query(&PAGE)).await?;
        let mut latest = listed(&self.accepted("would not list our invoices", latest)?)?;
        latest.retain(|invoice| found.iter().all(|known| known.id != invoice.id));
        found.append(&mut latest);
        Ok(found)
    }

    async fn search(&self, criteria: Value) -> Result<Vec<Invoice>, Failure> {
        let complete = |request: reqwest::RequestBuilder| request.query(&PAGE).json(&criteria);
        let reply = self.session.call_idempotent(Method::POST, &SEARCH, complete).await?;
        listed(&self.accepted("would not search our invoices", reply)?)
    }

    pub(super) async fn invoice_numbered(&self, key: &str) -> Result<Option<Invoice>, Failure> {
        Ok(self
            .search(json!({ "invoice_number": key }))
            .await?
            .into_iter()
            .find(|it| it.number == key))
    }

    /// Takes up a draft that an earlier try left, and sends it only if it is what was signed.
    pub(super) async fn send_invoice(
        &self,
        key: &str,
        asked: &proposal::Invoice,
        total: &Money,
    ) -> Result<Verdict<String>, Failure> {
        let draft = match self.invoice_numbered(key).await.map_err(Failure::before_any_effect)? {
            Some(draft) => draft,
            None => {
                let made = self.post(&INVOICES, key, &draft(key, asked, total)).await?;
                invoice(&self.accepted("refused the invoice", made)?).ok_or_else(unreadable)?
            }
        };
        if draft.money != *total || draft.recipient != asked.recipient {
            let Invoice { money, recipient, .. } = draft;
            return Ok(Err(format!(
                "PayPal's draft is for {money} to {recipient}, which is not what was signed, so it was not sent"
            )));
        }
        if draft.status == "DRAFT" {
            let path = [&INVOICES[..], &[&draft.id, "send"]].concat();
            let sent = self
                .post(&path, &format!("{key}-send"), &json!({ "send_to_recipient": true }))
                .await?;
            return Ok(self.verdict("did not send the invoice", sent)?.map(|_| draft.id));
        }
        Ok(Ok(draft.id))
    }

    pub(super) async fn invoice_status(&self, id: &str) -> Result<Status, Failure> {
        let status = self.get(INVOICES, id).await?.and_then(|body| text(&body, "/status"));
        Ok(match status.ok_or_else(unreadable)?.as_str() {
            "DRAFT" | "SCHEDULED" => Status::Pending("not sent yet".into()),
            _ => Status::Done,
        })
    }
}

fn draft(key: &str, invoice: &proposal::Invoice, total: &Money) -> Value {
    let line = |item: &proposal::Item| {
        let mut line = json!({
            "name": item.name,
            "quantity": item.quantity.normalize().to_string(),
            "unit_amount": amount(&Money { amount: item.unit_amount, ..total.clone() }),
        });
        if !item.tax_percent.is_zero() {
            line["tax"] =
                json!({ "name": "Tax", "percent": item.tax_percent.normalize().to_string() });
        }
        line
    };
    let mut detail = json!({ "invoice_number": key, "currency_code": total.currency });
    let mut recipient = json!({ "email_address": invoice.recipient });
    let add = |to: &mut Value, name: &str, words: &str| {
        if !words.is_empty() {
            to[name] = words.into();
        }
    };
    add(&mut detail, "reference", &invoice.reference);
    add(&mut detail, "note", &invoice.note);
    add(&mut recipient, "business_name", &invoice.recipient_name);
    json!({
        "detail": detail,
        "primary_recipients": [{ "billing_info": recipient }],
        "items": Vec::from_iter(invoice.items.iter().map(line)),
    })
}

fn listed(page: &Value) -> Result<Vec<Invoice>, Failure> {
    each(page, "/items").map(|item| invoice(item).ok_or_else(unreadable)).collect()
}

fn invoice(body: &Value) -> Option<Invoice> {
    let said = |path| text(body, path).unwrap_or_default();
    Some(Invoice {
        id: id_in(body).ok()?,
        number: said("/detail/invoice_number"),
        status: text(body, "/status")?,
        recipient: said("/primary_recipients/0/billing_info/email_address").to_lowercase(),
        reference: said("/detail/reference"),
        money: money(&body["amount"])?,
        day: day(body, "/detail/invoice_date"),
    })
}
