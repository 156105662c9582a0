//! Charts: volume, verdicts, money held, and how often each signal was dismissed.

use std::{cmp::Reverse, collections::BTreeMap};

use askama::Template;
use axum::{Router, routing::get};
use countersign_domain::{
    signal,
    signal::{Level, Weight},
};
use countersign_store::{
    clock::start_of,
    statistics::{Fate, Held},
};
use jiff::{ToSpan, civil::Date};
use rust_decimal::Decimal;
use serde::Deserialize;

use super::{
    Routes,
    forms::Asked,
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

/// In days. The first is the default.
const PERIODS: [i64; 3] = [30, 90, 365];

pub(super) fn routes() -> Routes {
    Router::new().route("/insights", get(page))
}

#[derive(Deserialize)]
struct Period {
    days: Option<i64>,
}

#[derive(Template)]
#[template(path = "insights.html")]
struct InsightsPage<'a> {
    frame: &'a Frame,
    period: i64,
    days: Vec<Day>,
    busiest: i64,
    verdicts: Vec<(Level, i64)>,
    total: i64,
    held: BTreeMap<String, Held>,
    signals: Vec<(String, Fate)>,
}

struct Day {
    date: Date,
    total: i64,
    /// From the foot of the column up.
    layers: Vec<Layer>,
}

struct Layer {
    level: Level,
    count: i64,
    /// The count of the layers above this one.
    above: i64,
}

impl Day {
    fn of(date: Date, volume: &BTreeMap<(Date, Level), i64>) -> Self {
        let (mut total, mut layers) = (0, Vec::new());
        for level in Level::ALL.into_iter().rev() {
            let count = volume.get(&(date, level)).copied().unwrap_or_default();
            layers.insert(0, Layer { level, count, above: total });
            total += count;
        }
        Self { date, total, layers }
    }

    fn count_at(&self, level: Level) -> i64 {
        self.layers.iter().filter(|layer| layer.level == level).map(|layer| layer.count).sum()
    }
}

async fn page(visit: Visit, Asked(Period { days }): Asked<Period>) -> Reply {
    let period = days.filter(|days| PERIODS.contains(days)).unwrap_or(PERIODS[0]);
    let first = visit.ledger().clock().today() - (period - 1).days();
    let since = start_of(first);

    let mut reader = visit.read().await?;
    let volume = reader.volume(since).await?;
    let dates = first.series(1.day()).take(period as usize);
    let days: Vec<_> = dates.map(|date| Day::of(date, &volume)).collect();
    let verdict = |level| (level, days.iter().map(|day| day.count_at(level)).sum::<i64>());
    let mut signals = Vec::from_iter(reader.signal_fates(since).await?);
    // A callback verifies these. Nobody can dismiss one.
    signals
        .retain(|(name, _)| signal::named(name).is_none_or(|it| it.weight != Weight::Destination));
    signals.sort_by_key(|(_, fate)| Reverse(fate.dismissed));
    visit.show(&InsightsPage {
        frame: &visit.frame,
        period,
        busiest: days.iter().map(|day| day.total).max().unwrap_or_default(),
        verdicts: Level::ALL.map(verdict).into(),
        total: volume.values().sum(),
        days,
        held: reader.money_held().await?,
        signals,
    })
}

/// A part of a whole, in hundredths.
fn percent(part: impl Into<Decimal>, whole: impl Into<Decimal>) -> Decimal {
    let share = part.into().checked_div(whole.into()).unwrap_or_default();
    share.saturating_mul(Decimal::ONE_HUNDRED).round_dp(2).normalize()
}

fn percent_high(held: &Held) -> Decimal {
    percent(held.high, held.total())
}

fn percent_dismissed(fate: &Fate) -> Decimal {
    percent(fate.dismissed, fate.dismissed + fate.upheld)
}

impl InsightsPage<'_> {
    fn percent_of_all(&self, count: &i64) -> Decimal {
        percent(*count, self.total)
    }

    /// From the top of the chart, in cases.
    fn top_of(&self, day: &Day, layer: &Layer) -> i64 {
        self.busiest - day.total + layer.above
    }
}
