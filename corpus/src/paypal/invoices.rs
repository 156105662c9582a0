//! Invoices, kept as they were posted.

use serde_json::{Value, json};

use super::{Answer, Effect, PayPal, cents, money, not_found, number, require, text};

const RECIPIENT: &str = "/primary_recipients/0/billing_info/email_address";

impl PayPal {
    /// An invoice that was sent and paid long ago.
    pub fn billed(&mut self, recipient: &str, reference: &str, cents: u64, currency: &str) {
        let number = self.invoices.len();
        self.invoices.push(json!({
            "id": format!("INV2-OLD-{number}"),
            "status": "PAID",
            "detail": {
                "invoice_number": format!("{number:04}"),
                "invoice_date": "2025-01-15",
                "currency_code": currency,
                "reference": reference,
            },
            "primary_recipients": [{ "billing_info": { "email_address": recipient } }],
            "amount": money(cents, currency),
        }));
    }

    pub(super) fn invoice(&mut self, id: &str) -> Result<&mut Value, Answer> {
        self.invoices.iter_mut().find(|invoice| invoice["id"] == id).ok_or_else(not_found)
    }

    pub(super) fn search(&self, criteria: &Value) -> Answer {
        let fits = |invoice: &&Value| {
            let has =
                |name, path| criteria.get(name).is_none_or(|it| invoice.pointer(path) == Some(it));
            has("recipient_email", RECIPIENT) && has("invoice_number", "/detail/invoice_number")
        };
        (200, json!({ "items": Vec::from_iter(self.invoices.iter().rev().filter(fits)) }))
    }

    pub(super) fn draft(&mut self, body: &Value) -> Result<Answer, Answer> {
        let number_of = |invoice: &Value| text(&invoice["detail"]["invoice_number"]);
        require(
            self.invoices.iter().all(|it| number_of(it) != number_of(body)),
            "DUPLICATE_INVOICE_ID",
        )?;
        let line = |item: &Value| {
            let net = (cents(&item["unit_amount"]) as f64 * number(&item["quantity"])).round();
            (net + (net * number(&item["tax"]["percent"]) / 100.0).round()) as u64
        };
        let total = body["items"].as_array().into_iter().flatten().map(line).sum();
        let mut invoice = body.clone();
        invoice["id"] = format!("INV2-NEW-{}", self.invoices.len()).into();
        invoice["status"] = "DRAFT".into();
        invoice["amount"] = money(total, &text(&body["detail"]["currency_code"]));
        self.invoices.push(invoice.clone());
        Ok((201, invoice))
    }

    /// Sending one that is sent already has no effect.
    pub(super) fn send(&mut self, id: &str) -> Result<Answer, Answer> {
        let invoice = self.invoice(id)?;
        if invoice["status"] == "DRAFT" {
            invoice["status"] = "SENT".into();
            let (to, amount) =
                (invoice.pointer(RECIPIENT).map(text).unwrap_or_default(), &invoice["amount"]);
            let effect =
                Effect { to, cents: cents(amount), currency: text(&amount["currency_code"]) };
            self.effects.push(effect);
        }
        let page = format!("https://www.paypal.example/invoice/p/{id}");
        Ok((200, json!({ "rel": "payer-view", "method": "GET", "href": page })))
    }
}
