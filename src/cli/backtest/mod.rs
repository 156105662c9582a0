//! `backtest`: what would have been flagged in a team's past mail. It works on a throwaway copy of
//! the records, so it changes nothing.

mod report;

use std::{path::PathBuf, process::ExitCode};

use countersign_domain::supplier::Supplier;
use countersign_fleet::Crew;
use countersign_ledger::{Operator, suppliers::Imported};
use countersign_store::Store;

use self::report::Report;
use super::{Outcome, Setting, archive::Archive, batch, imports::Records, terminal};
use crate::{
    app,
    config::Config,
    investigator::{Filer, Investigator},
};

/// Run a folder or mbox of past mail, and report what would have been flagged and why
///
/// Suppliers and paid invoices come from --vendors and --history, or else from the store in --data,
/// which is not changed. Each mail is judged as of its own date.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  countersign backtest --vendors suppliers.csv --history paid.csv last-year.mbox"
)]
pub(super) struct Args {
    #[arg(required = true, value_name = "FOLDER|MBOX")]
    paths: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    records: Records,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let store = if setting.data_named { Some(setting.existing_store().await?) } else { None };
        let report = run(&setting.config, &self.records, store.as_ref(), &self.paths).await?;
        if self.json {
            terminal::json_line(&report)?
        } else {
            report.print()?
        }
        Ok(if report.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

pub(super) async fn run(
    config: &Config,
    records: &Records,
    store: Option<&Store>,
    paths: &[PathBuf],
) -> anyhow::Result<Report> {
    let operator = app::throwaway(config).await?;
    records.load_into(&operator, &config.limits).await?;
    if let Some(store) = store {
        copy_records(store, &operator).await?;
    }
    // A draft left with the eSign service would be a change.
    let config = Config { esign: None, ..config.clone() };
    let filer = Filer::unadmitted(operator.ledger().store());
    let investigator = Investigator::start(&config, Crew::default(), filer).await?;

    let archive = Archive::gather(paths, &config.limits)?;
    let mut report = Report::default();
    batch::investigate(&investigator, &config.limits, &archive.mails, |input, result| {
        report.add(input, result.map(|cases| cases.into_iter().map(|it| it.dossier).collect()));
        Ok(())
    })
    .await?;
    Ok(report)
}

/// A supplier file that was given on the command line stands in for the store's.
async fn copy_records(from: &Store, to: &Operator) -> anyhow::Result<()> {
    let mut reader = from.read().await?;
    let has_none = to.ledger().read().await?.suppliers("", None, 1).await?.is_empty();
    if has_none {
        let suppliers = reader.suppliers("", None, i64::MAX).await?.into_iter();
        let as_new: Vec<_> = suppliers.map(|it| Supplier { version: 0, ..it }).collect();
        to.import_suppliers(&Imported::of(&as_new)).await?;
    }
    let mut page = reader.paid_history("").await?;
    while let Some((last, _)) = page.last().cloned() {
        let bills: Vec<_> = page.into_iter().map(|(_, invoice)| invoice).collect();
        to.import_history(&bills).await?;
        page = reader.paid_history(&last).await?;
    }
    Ok(())
}
