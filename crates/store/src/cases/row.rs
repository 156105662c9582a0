//! A line as a row of the `cases` table.

use std::collections::HashSet;

use countersign_domain::{dossier::Dossier, signal::Level};
use rust_decimal::prelude::ToPrimitive;
use serde::de::DeserializeOwned;
use serde_json::json;
use sqlx::{FromRow, Row, any::AnyRow};

use super::line::{Need, PayableLine, Stage, Summary};
use crate::{
    clock::from_millis,
    sql::{Value, searchable},
};

pub(super) const SELECT: &str = "SELECT id, received_at, level, stage, supplier_id, supplier_name,
    invoice_number, currency, amount, reason, signals, company, payable, unseen, sender, subject,
    need, assignee, asked FROM cases WHERE 1 = 1";
pub(super) const INSERT: &str = "INSERT INTO cases (id, message_id, search, level, stage, reason,
    signals, supplier_id, supplier_name, invoice_number, currency, amount, company, payable, sender,
    subject, need, assignee, asked, due_on, size, received_at, unseen)";
/// It takes all of a row's values but the id.
pub(super) const UPDATE: &str = "UPDATE cases SET (message_id, search, level, stage, reason,
    signals, supplier_id, supplier_name, invoice_number, currency, amount, company, payable, sender,
    subject, need, assignee, asked, due_on, size, received_at, unseen) = ";

impl Summary {
    pub(super) fn row(&self, dossier: &Dossier) -> [Value; 23] {
        [
            self.id.as_str().into(),
            dossier.message_id.as_str().into(),
            self.words(dossier).into(),
            self.level.name().into(),
            self.stage.name().into(),
            self.reason.as_str().into(),
            self.signals.join(" ").into(),
            self.supplier_id.as_ref().map(ToString::to_string).into(),
            self.supplier_name.clone().into(),
            self.invoice_number.clone().into(),
            self.currency.clone().into(),
            self.amount.map(|amount| amount.to_string()).into(),
            self.company.as_ref().map(ToString::to_string).into(),
            self.payable.as_ref().map(in_brief).into(),
            self.sender.clone().into(),
            self.subject.clone().into(),
            self.need.map(|need| need.name().to_owned()).into(),
            self.assignee.clone().into(),
            self.asked.clone().into(),
            self.due_date().map(|date| date.to_string()).into(),
            self.amount.and_then(|amount| amount.to_i64()).into(),
            self.received_at.as_millisecond().into(),
            i64::from(self.unseen).into(),
        ]
    }

    /// Those by which it is found.
    fn words(&self, dossier: &Dossier) -> String {
        let (fields, cents) =
            (&dossier.fields, |it: rust_decimal::Decimal| it.scale().max(2) as usize);
        let words = [
            self.supplier_id.as_ref().map(ToString::to_string),
            self.supplier_name.clone(),
            self.invoice_number.clone(),
            self.currency.clone(),
            self.amount.map(|amount| format!("{amount:.*}", cents(amount))),
            self.sender.clone(),
            self.subject.clone(),
            fields.order_number.as_ref().map(|number| number.value.clone()),
            Some(self.id.to_string()),
        ];
        let accounts = fields.accounts.iter().map(|account| account.value.to_string());
        let all =
            searchable(&Vec::from_iter(words.into_iter().flatten().chain(accounts)).join(" "));
        // A search looks for each of its words by itself, and a subject repeats the name and number.
        let mut seen = HashSet::new();
        Vec::from_iter(all.split_whitespace().filter(|word| seen.insert(*word))).join(" ")
    }
}

/// Its fields in order and without their names, which serde reads as it does an object.
fn in_brief(payable: &PayableLine) -> String {
    let PayableLine { state, amount, currency, due_date, company, order_matched } = payable;
    json!([state, amount, currency, due_date, company, order_matched]).to_string()
}

/// A worker can insert any row. One that makes no sense is listed as held, and stops no list.
impl FromRow<'_, AnyRow> for Summary {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        fn named<T: DeserializeOwned>(name: Option<String>) -> Option<T> {
            serde_json::from_value(name?.into()).ok()
        }
        let text = |column: &str| row.try_get::<Option<String>, _>(column);
        Ok(Self {
            id: row.try_get::<String, _>("id")?.into(),
            received_at: from_millis(row.try_get("received_at")?),
            level: named(text("level")?).unwrap_or(Level::Review),
            stage: named(text("stage")?).unwrap_or(Stage::Open),
            supplier_id: text("supplier_id")?.map(Into::into),
            supplier_name: text("supplier_name")?,
            invoice_number: text("invoice_number")?,
            currency: text("currency")?,
            amount: text("amount")?.and_then(|amount| amount.parse().ok()),
            reason: row.try_get("reason")?,
            signals: text("signals")?
                .unwrap_or_default()
                .split_whitespace()
                .map(str::to_owned)
                .collect(),
            company: text("company")?.map(Into::into),
            payable: text("payable")?.and_then(|json| serde_json::from_str(&json).ok()),
            unseen: row.try_get::<i64, _>("unseen")? == 1,
            sender: text("sender")?,
            subject: text("subject")?,
            need: named::<Need>(text("need")?),
            assignee: text("assignee")?,
            asked: text("asked")?,
        })
    }
}
