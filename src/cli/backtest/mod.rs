//! `backtest`: what would have been flagged in a team's past mail. It works on a throwaway copy of
//! the records, so it changes nothing.

mod archive;
mod report;

use std::{path::PathBuf, process::ExitCode};

use countersign_agents::supplier::Supplier;

use self::{archive::Archive, report::Report};
use super::{Outcome, Setting, batch, imports::Records, terminal};
use crate::{app::App, config::Config, fleet::Crew, store::Store};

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
        let store = Store::throwaway().await?;
        self.records.load_into(&store).await?;
        if setting.data_named {
            copy_records(&setting.existing_store().await?, &store).await?;
        }
        // A draft left with the eSign service would be a change.
        let app =
            App::start(Config { esign: None, ..setting.config }, store, Crew::default()).await?;

        let archive = Archive::gather(&self.paths, &app.config.limits)?;
        let mut report = Report::default();
        batch::investigate(&app, &archive.mails, |input, result| {
            report.add(input, result);
            Ok(())
        })
        .await?;
        if self.json {
            terminal::json_line(&report)?
        } else {
            report.print()?
        }
        Ok(if report.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// A supplier file that was given on the command line stands in for the store's.
async fn copy_records(from: &Store, to: &Store) -> anyhow::Result<()> {
    let (mut reader, mut writer) = (from.read().await?, to.write().await?);
    if writer.suppliers("", None, 1).await?.is_empty() {
        let suppliers = reader.suppliers("", None, i64::MAX).await?.into_iter();
        let as_new: Vec<_> = suppliers.map(|it| Supplier { version: 0, ..it }).collect();
        writer.save_suppliers(&as_new).await?;
    }
    let mut page = reader.paid_history("").await?;
    while let Some((last, _)) = page.last().cloned() {
        writer.add_paid(&page.into_iter().map(|(_, invoice)| invoice).collect::<Vec<_>>()).await?;
        page = reader.paid_history(&last).await?;
    }
    Ok(writer.commit().await?)
}
