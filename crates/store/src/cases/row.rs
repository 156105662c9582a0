//! A line as a row of the `cases` table.

use std::collections::HashSet;

use countersign_domain::{dossier::Dossier, signal::Level};
use rust_decimal::prelude::ToPrimitive;
use serde::de::DeserializeOwned;
use serde_json::json;
use sqlx::{
    Any, FromRow, Row,
    any::{AnyArguments, AnyRow},
    query::Query,
};

use super::line::{Need, PayableLine, Stage, Summary};
use crate::{
    clock::from_millis,
    sql::{searchable, storable},
};

pub(super) const SELECT: &str = "SELECT id, received_at, level, stage, supplier_id, supplier_name,
    invoice_number, currency, amount, reason, signals, company, payable, unseen, sender, subject,
    need, assignee, asked FROM cases WHERE 1 = 1";
pub(super) const INSERT: &str = "INSERT INTO cases (id, message_id, search, level, stage, reason,
        signals, supplier_id, supplier_name, invoice_number, currency, amount, company, payable,
        sender, subject, need, assignee, asked, due_on, size, received_at, unseen)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19,
        $20, $21, $22, $23)";
pub(super) const UPDATE: &str = "UPDATE cases SET message_id = $2, search = $3, level = $4,
        stage = $5, reason = $6, signals = $7, supplier_id = $8, supplier_name = $9,
        invoice_number = $10, currency = $11, amount = $12, company = $13, payable = $14,
        sender = $15, subject = $16, need = $17, assignee = $18, asked = $19, due_on = $20,
        size = $21, received_at = $22, unseen = $23
    WHERE id = $1";

impl Summary {
    /// For [`INSERT`] or [`UPDATE`].
    pub(super) fn bind(
        &self,
        statement: &'static str,
        dossier: &Dossier,
    ) -> Query<'static, Any, AnyArguments> {
        let (search, signals) = (self.words(dossier), self.signals.join(" "));
        let always: [&str; 7] = [
            &self.id,
            &dossier.message_id,
            &search,
            self.level.name(),
            self.stage.name(),
            &self.reason,
            &signals,
        ];
        let if_known = [
            self.supplier_id.as_ref().map(ToString::to_string),
            self.supplier_name.clone(),
            self.invoice_number.clone(),
            self.currency.clone(),
            self.amount.map(|amount| amount.to_string()),
            self.company.as_ref().map(ToString::to_string),
            self.payable.as_ref().map(in_brief),
            self.sender.clone(),
            self.subject.clone(),
            self.need.map(|need| need.name().to_owned()),
            self.assignee.clone(),
            self.asked.clone(),
            self.due_date().map(|date| date.to_string()),
        ];
        let texts = always.into_iter().map(|text| Some(text.to_owned())).chain(if_known);
        texts
            .fold(sqlx::query(statement), |statement, text| statement.bind(text.map(storable)))
            .bind(self.amount.and_then(|amount| amount.to_i64()))
            .bind(self.received_at.as_millisecond())
            .bind(i64::from(self.unseen))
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
