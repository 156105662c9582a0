//! Reports on a period, as tables that a page and a CSV file show alike.

mod ageing;
mod controls;
mod outcomes;

use std::{collections::BTreeMap, ops::Range};

use countersign_domain::{
    account::Account,
    id::{CaseId, CompanyId},
};
use countersign_store::{Reader, cases::Summary};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::refusal::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    #[default]
    Unpaid,
    BankChanges,
    Overrides,
    Stopped,
    Workload,
}

pub struct Scope {
    pub period: Range<Timestamp>,
    /// The last day of the period, where the reader is.
    pub last_day: Date,
    /// Empty for all.
    pub companies: Vec<CompanyId>,
}

pub struct Report {
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
    /// By a label and a currency.
    pub totals: Vec<(&'static str, String, Decimal)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// One of ours, with accounts and dates in it.
    Sentence(String),
    /// With what to call it.
    Case(CaseId, String),
    Company(Option<CompanyId>),
    Account(Account),
    Day(Option<Date>),
    Time(Timestamp),
    Figure(Option<Decimal>),
}

impl Topic {
    pub const ALL: [Self; 5] =
        [Self::Unpaid, Self::BankChanges, Self::Overrides, Self::Stopped, Self::Workload];

    pub async fn report(self, reader: &mut Reader, scope: &Scope) -> Result<Report> {
        match self {
            Self::Unpaid => ageing::unpaid(reader, scope).await,
            Self::BankChanges => controls::bank_changes(reader, scope).await,
            Self::Overrides => controls::overrides(reader, scope).await,
            Self::Stopped => outcomes::stopped(reader, scope).await,
            Self::Workload => outcomes::workload(reader, scope).await,
        }
    }
}

impl Scope {
    /// The case's line, unless it is another company's.
    async fn line(&self, reader: &mut Reader, case_id: &CaseId) -> Result<Option<Summary>> {
        let is_wanted = |id: &CompanyId| self.companies.is_empty() || self.companies.contains(id);
        Ok(reader.summary(case_id).await?.filter(|line| line.company.iter().all(is_wanted)))
    }
}

impl Cell {
    fn text(text: Option<impl ToString>) -> Self {
        Self::Text(text.map(|text| text.to_string()).unwrap_or_default())
    }

    /// For the columns "Supplier", "Invoice", "Company" and "Currency".
    fn naming(line: &Summary) -> [Self; 4] {
        let name = line
            .supplier_name
            .as_ref()
            .or(line.sender.as_ref())
            .map_or("Not known", String::as_str);
        let [number, currency] =
            [&line.invoice_number, &line.currency].map(|it| Self::text(it.as_ref()));
        [
            Self::Case(line.id.clone(), name.to_owned()),
            number,
            Self::Company(line.company.clone()),
            currency,
        ]
    }
}

/// Sums for each currency, under labels that keep their order.
#[derive(Default)]
struct Totals(BTreeMap<(String, usize), Decimal>);

impl Totals {
    fn add(&mut self, label: usize, currency: Option<&str>, amount: Decimal) {
        let sum = self.0.entry((currency.unwrap_or_default().to_owned(), label)).or_default();
        *sum = sum.saturating_add(amount);
    }

    fn under(self, labels: &[&'static str]) -> Vec<(&'static str, String, Decimal)> {
        self.0.into_iter().map(|((currency, label), sum)| (labels[label], currency, sum)).collect()
    }
}
