//! Reports for any period, on the page and as CSV.

use askama::Template;
use axum::{Router, routing::get};
use countersign_domain::id::CompanyId;
use countersign_erp::spreadsheet::{Datum, csv_for_excel};
use countersign_ledger::reports::{Cell, Report, Scope, Topic};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use super::{
    Routes,
    forms::Asked,
    local_time::{days, local},
    prose::plain,
    reply::{Reply, download},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const ROWS_SHOWN: usize = 500;

pub(super) fn routes() -> Routes {
    Router::new().route("/reports", get(page))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    on: Topic,
    from: Option<Date>,
    to: Option<Date>,
    company: Option<CompanyId>,
    csv: bool,
}

#[derive(Template)]
#[template(path = "reports.html")]
struct ReportPage<'a> {
    frame: &'a Frame,
    topic: Topic,
    from: Date,
    to: Date,
    company: String,
    report: Report,
}

impl ReportPage<'_> {
    fn totals_by_currency(&self) -> impl Iterator<Item = &[(&'static str, String, Decimal)]> {
        self.report.totals.chunk_by(|one, next| one.1 == next.1)
    }

    fn is_of_figures(&self, &column: &usize) -> bool {
        matches!(self.report.rows.first().and_then(|row| row.get(column)), Some(Cell::Figure(_)))
    }

    /// With one company, its column says nothing.
    fn shows(&self, &column: &usize) -> bool {
        self.frame.is_group() || self.report.columns[column] != "Company"
    }
}

/// Its name in an address, its title, and what it counts.
fn words_for(topic: &Topic) -> [&'static str; 3] {
    match topic {
        Topic::Unpaid => [
            "unpaid",
            "Unpaid",
            "What had come and was not paid at the end of that day. A bill from an unknown sender, a copy or a suspected fraud stands apart until it is signed. Those rejected or closed since are left out. A payment that came back counts as not made.",
        ],
        Topic::BankChanges => [
            "bank-changes",
            "Bank changes",
            "Each new account that was asked for, called about or approved in the period.",
        ],
        Topic::Overrides => [
            "overrides",
            "Holds overridden",
            "Each time that someone gave a reason why a hold need not stop a payment.",
        ],
        Topic::Stopped => [
            "stopped",
            "Money stopped",
            "What was rejected, or closed as a duplicate, in the period. A fraud that came twice counts twice.",
        ],
        Topic::Workload => [
            "workload",
            "Work needed",
            "How much of a person’s time the cases that came in the period have taken so far.",
        ],
    }
}

async fn page(
    visit: Visit,
    Asked(Wanted { on: topic, from, to, company, csv }): Asked<Wanted>,
) -> Reply {
    visit.human.require_company(company.as_ref())?;
    let to = to.unwrap_or(visit.frame.today);
    let from =
        from.filter(|from| topic != Topic::Unpaid || *from <= to).unwrap_or(to.first_of_month());
    let companies = company.clone().map_or(visit.frame.limited_to.clone(), |id| vec![id]);
    let scope = Scope { period: days(from, to)?, last_day: to, companies };
    let report = topic.report(&mut visit.read().await?, &scope).await?;
    if csv {
        let rows = report
            .rows
            .into_iter()
            .map(|row| row.into_iter().map(|cell| datum(cell, &visit.frame)).collect());
        return Ok(download(
            &format!("{}-{to}.csv", words_for(&topic)[0]),
            csv_for_excel(&report.columns, rows),
        ));
    }
    let company = company.map(|id| id.to_string()).unwrap_or_default();
    visit.show(&ReportPage { frame: &visit.frame, topic, from, to, company, report })
}

fn datum(cell: Cell, frame: &Frame) -> Datum {
    match cell {
        Cell::Text(text) | Cell::Case(_, text) => text.into(),
        Cell::Sentence(text) => plain(text).into(),
        Cell::Company(id) => id.as_ref().map(|id| frame.company_name(id)).into(),
        Cell::Account(account) => account.shown().into(),
        Cell::Day(day) => day.into(),
        Cell::Time(time) => Datum::Figure(local(time).strftime("%F %R").to_string()),
        Cell::Figure(figure) => figure.into(),
    }
}
