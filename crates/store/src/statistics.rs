//! Counts for the console and metrics. They come from the queue's lines, so nothing is decided by them.

use std::collections::BTreeMap;

use countersign_domain::signal::Level;
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;

use super::{Reader, Result, cases::Stage, sql::Sql};
use crate::clock::{day_of, from_millis};

const MILLIS_IN_A_DAY: i64 = 86_400_000;

/// The open cases in one currency that are above `clear`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    pub cases: i64,
    pub for_review: Decimal,
    pub high: Decimal,
}

impl Held {
    pub fn total(&self) -> Decimal {
        self.for_review.saturating_add(self.high)
    }
}

/// What people made of the cases that a signal raised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    /// Signed all the same.
    pub dismissed: i64,
    /// Rejected.
    pub upheld: i64,
}

impl Reader {
    pub async fn case_tally(&mut self) -> Result<Vec<(Level, Stage, i64)>> {
        let sql = Sql::new("SELECT level, stage, COUNT(*) FROM cases GROUP BY stage, level");
        let read = |(level, stage, cases): (String, String, i64)| {
            Ok((
                serde_json::from_value(level.into())?,
                serde_json::from_value(stage.into())?,
                cases,
            ))
        };
        sql.fetch(self.connection()).await?.into_iter().map(read).collect()
    }

    /// By the name of the stage.
    pub async fn cases_by_stage(&mut self) -> Result<BTreeMap<String, i64>> {
        let sql = Sql::new("SELECT stage, COUNT(*) FROM cases GROUP BY stage");
        Ok(sql.fetch(self.connection()).await?.into_iter().collect())
    }

    /// The cases received on each day, at each level.
    pub async fn volume(&mut self, since: Timestamp) -> Result<BTreeMap<(Date, Level), i64>> {
        let mut sql = Sql::new("SELECT received_at / ");
        sql.bind(MILLIS_IN_A_DAY).push(", level, COUNT(*) FROM cases WHERE received_at >= ");
        sql.bind(since.as_millisecond()).push(" GROUP BY 1, 2");
        let entry = |(day, level, count): (i64, String, i64)| {
            Some(((day_of(from_millis(day * MILLIS_IN_A_DAY)), level.parse().ok()?), count))
        };
        Ok(sql.fetch(self.connection()).await?.into_iter().filter_map(entry).collect())
    }

    /// By currency, which is empty where it is not known. The sums are made here, because SQLite would make them in floating point.
    pub async fn money_held(&mut self) -> Result<BTreeMap<String, Held>> {
        let mut sql = Sql::new(
            "SELECT COALESCE(currency, ''), level, amount FROM cases WHERE amount IS NOT NULL AND stage = ",
        );
        sql.bind(Stage::Open.name());
        sql.push(" AND level IN ").list([Level::Review.name(), Level::High.name()]);
        let rows: Vec<(String, String, String)> = sql.fetch(self.connection()).await?;

        let mut by_currency = BTreeMap::<_, Held>::new();
        for (currency, level, amount) in rows {
            let owed = amount.parse().ok().filter(Decimal::is_sign_positive);
            let Some(amount) = owed else { continue };
            let held = by_currency.entry(currency).or_default();
            held.cases += 1;
            let sum =
                if level == Level::High.name() { &mut held.high } else { &mut held.for_review };
            *sum = sum.saturating_add(amount);
        }
        Ok(by_currency)
    }

    /// By signal, over the cases that have been signed or rejected.
    pub async fn signal_fates(&mut self, since: Timestamp) -> Result<BTreeMap<String, Fate>> {
        let mut sql = Sql::new("SELECT signals, stage, COUNT(*) FROM cases WHERE stage IN ");
        sql.list([Stage::Signed, Stage::Released, Stage::Rejected].map(Stage::name));
        sql.push(" AND level IN ").list([Level::Review.name(), Level::High.name()]);
        sql.push(" AND received_at >= ").bind(since.as_millisecond()).push(" GROUP BY 1, 2");
        let rows: Vec<(String, String, i64)> = sql.fetch(self.connection()).await?;

        let mut by_signal = BTreeMap::<_, Fate>::new();
        for (signals, stage, count) in rows {
            for signal in signals.split_whitespace() {
                let fate = by_signal.entry(signal.to_owned()).or_default();
                if stage == Stage::Rejected.name() {
                    fate.upheld += count;
                } else {
                    fate.dismissed += count;
                }
            }
        }
        Ok(by_signal)
    }
}
