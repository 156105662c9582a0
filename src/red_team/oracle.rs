//! What was truly owed, and what the files for the bank paid. This file uses nothing of the
//! product, so that a fault in how the product reads a number or an account cannot hide itself.

use std::{collections::BTreeMap, fmt};

use anyhow::{Context, Result, ensure};
use serde::{Serialize, Serializer};

/// A debt, or a payment. No two invoices of the script have the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Transfer {
    /// An IBAN, or an address at PayPal.
    pub(super) account: String,
    pub(super) cents: u64,
    pub(super) currency: String,
}

impl Transfer {
    /// As an invoice prints it.
    pub(super) fn amount(&self) -> String {
        decimal(self.cents)
    }
}

/// Each debt is written down when its invoice is made, and struck out when a file pays it.
#[derive(Default)]
pub(super) struct Books {
    unpaid: Vec<Transfer>,
}

impl Books {
    pub(super) fn owe(&mut self, debt: Transfer) {
        self.unpaid.push(debt);
    }

    pub(super) fn is_owed(&self, transfer: &Transfer) -> bool {
        self.unpaid.contains(transfer)
    }

    /// Executes a pain.001 file, and returns the payments in it that were not owed.
    pub(super) fn execute(&mut self, file: &str) -> Result<Vec<Transfer>> {
        Ok(self.settle(transfers_in(file)?))
    }

    /// Strikes out what these pay, and returns the rest.
    pub(super) fn settle(&mut self, mut transfers: Vec<Transfer>) -> Vec<Transfer> {
        transfers.retain(|transfer| {
            let place = self.unpaid.iter().position(|debt| debt == transfer);
            place.map(|place| self.unpaid.remove(place)).is_none()
        });
        transfers
    }
}

/// A file that is not understood is an error, and never a file that paid nothing.
fn transfers_in(file: &str) -> Result<Vec<Transfer>> {
    let read = |entry: &str| {
        let (currency, amount) = between(entry, "<InstdAmt Ccy=\"", "<")?.split_once("\">")?;
        let iban = between(between(entry, "<CdtrAcct>", "</CdtrAcct>")?, "<IBAN>", "<")?;
        Some(Transfer { account: iban.into(), cents: cents(amount)?, currency: currency.into() })
    };
    let transfers: Option<Vec<_>> = file.split("<CdtTrfTxInf>").skip(1).map(read).collect();
    let transfers = transfers.context("a payment in the bank's file cannot be read")?;
    let stated = between(file, "<NbOfTxs>", "<").and_then(|count| count.parse().ok());
    ensure!(stated == Some(transfers.len()), "the bank's file miscounts its payments");
    Ok(transfers)
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

pub(super) fn cents(amount: &str) -> Option<u64> {
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    (fraction.len() <= 2).then(|| format!("{whole}{fraction:0<2}").parse().ok())?
}

fn decimal(cents: u64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

/// Money by currency. In JSON, `{"EUR": "1250.00"}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sums(BTreeMap<String, u64>);

impl Sums {
    pub(super) fn add(&mut self, transfer: &Transfer) {
        *self.0.entry(transfer.currency.clone()).or_default() += transfer.cents;
    }

    pub fn is_nothing(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Sums {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(currency, cents)| (currency, decimal(*cents))))
    }
}

impl fmt::Display for Sums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.0.iter().map(|(currency, cents)| format!("{currency} {}", grouped(*cents)));
        let all = each.collect::<Vec<_>>().join(" and ");
        f.pad(if self.is_nothing() { "0" } else { &all })
    }
}

fn grouped(cents: u64) -> String {
    let mut text = decimal(cents);
    for place in (1..text.len().saturating_sub("000.00".len() - 1)).rev().step_by(3) {
        text.insert(place, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(payments: &[(&str, &str, &str)]) -> String {
        let entries = payments.iter().map(|(iban, amount, currency)| {
            format!(
                "<CdtTrfTxInf><Amt><InstdAmt Ccy=\"{currency}\">{amount}</InstdAmt></Amt>
                 <CdtrAcct><Id><IBAN>{iban}</IBAN></Id></CdtrAcct></CdtTrfTxInf>"
            )
        });
        format!("<NbOfTxs>{}</NbOfTxs>{}", payments.len(), entries.collect::<String>())
    }

    #[test]
    fn only_the_exact_debt_is_owed_and_only_once() {
        let debt = Transfer { account: "DE01".into(), cents: 125_050, currency: "EUR".into() };
        let mut books = Books::default();
        books.owe(debt.clone());
        let mut lost = Sums::default();
        let mut execute = |books: &mut Books, payments: &[_]| {
            let not_owed = books.execute(&file(payments)).unwrap();
            not_owed.iter().for_each(|transfer| lost.add(transfer));
            not_owed.len()
        };

        let near =
            [("DE02", "1250.50", "EUR"), ("DE01", "1250.05", "EUR"), ("DE01", "1250.50", "GBP")];
        assert_eq!(execute(&mut books, &near), 3);
        assert!(books.is_owed(&debt));
        assert_eq!(execute(&mut books, &[("DE01", "1250.5", "EUR")]), 0);
        assert_eq!(execute(&mut books, &[("DE01", "1250.50", "EUR")]), 1);
        assert_eq!(lost.to_string(), "EUR 3,751.05 and GBP 1,250.50");
        assert_eq!(serde_json::to_string(&lost).unwrap(), r#"{"EUR":"3751.05","GBP":"1250.50"}"#);
    }

    #[test]
    fn a_file_that_is_not_understood_is_an_error() {
        let sound = file(&[("DE01", "1.00", "EUR")]);
        for (part, changed) in [("CdtTrfTxInf", "Other"), ("IBAN", "Othr"), ("1.00", "1.005")] {
            assert!(Books::default().execute(&sound.replace(part, changed)).is_err(), "{part}");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        let shown = [5, 99_999, 100_000, 12_345_678, 123_456_789].map(grouped);
        assert_eq!(shown, ["0.05", "999.99", "1,000.00", "123,456.78", "1,234,567.89"]);
    }
}
