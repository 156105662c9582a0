//! `investigate`: files in, dossiers out.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use countersign_domain::{id::CaseId, signal::Level};
use countersign_fleet::Crew;
use countersign_ledger::{Ledger, Operator};
use countersign_store::cases::WithPayable;
use serde::Serialize;

use super::{
    Outcome, Setting, batch,
    batch::{Age, Input},
    imports::Records,
    terminal,
};
use crate::{
    app,
    investigator::{Filer, Investigator},
};

/// 1 is an error, and 2 a misuse of the command line.
const LEVEL_REACHED: u8 = 3;

/// Investigate mail, PDFs, images and e-invoice XML
///
/// Without --data nothing is kept. Exits 0 whatever the levels, and 1 if a file could not be opened.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  countersign investigate --vendors suppliers.csv --history paid.csv inbox/*.eml
  countersign investigate --json --fail-on high invoice.pdf")]
pub(super) struct Args {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one dossier a line, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    records: Records,
    /// Exit 3 if any case reaches this level: review or high
    #[arg(long, value_name = "LEVEL")]
    fail_on: Option<Level>,
    /// Write the callback sheet of each case that has one into this directory, as a PDF
    #[arg(long, value_name = "DIR")]
    sheets: Option<PathBuf>,
}

#[derive(Serialize)]
struct Line<'a, T> {
    input: &'a str,
    #[serde(flatten)]
    result: T,
}

impl Args {
    pub(super) async fn run(self, mut setting: Setting) -> Outcome {
        if setting.data_named {
            setting.keep_lookups();
        }
        let (config, operator) = (&setting.config, self.operator(&setting).await?);
        // Nothing is paid from a throwaway store, but a callback sheet is of an admitted case.
        let admits = setting.data_named || self.sheets.is_some();
        let filer = match operator.as_ref().map(Operator::ledger) {
            Some(ledger) if admits => Filer::admitting(ledger),
            Some(ledger) => Filer::forgetting(ledger.store()),
            None => Filer::without_a_store(),
        };
        let investigator = Investigator::start(config, Crew::default(), filer).await?;
        if let Some(operator) = &operator {
            self.records.load_into(operator, &config.limits).await?;
        }

        let inputs: Vec<_> = self.files.iter().map(|path| Input::new(path, Age::New)).collect();
        let (mut highest, mut failed, mut case_ids) = (None, false, Vec::new());
        batch::investigate(&investigator, &config.limits, &inputs, |input, result| {
            failed |= result.is_err();
            highest = result.iter().flatten().map(|case| case.dossier.level).chain(highest).max();
            case_ids.extend(result.iter().flatten().map(|case| case.dossier.id.clone()));
            self.report(input, result)
        })
        .await?;
        if let Some(ledger) = operator.as_ref().map(Operator::ledger) {
            if let Some(directory) = &self.sheets {
                write_sheets(ledger, &case_ids, directory).await?;
            }
            ledger.store().close().await;
        }

        Ok(match self.fail_on {
            _ if failed => ExitCode::FAILURE,
            Some(level) if highest >= Some(level) => ExitCode::from(LEVEL_REACHED),
            _ => ExitCode::SUCCESS,
        })
    }

    /// `None` where a ledger would have nothing to keep, import or print.
    async fn operator(&self, setting: &Setting) -> anyhow::Result<Option<Operator>> {
        if setting.data_named {
            setting.operator().await.map(Some)
        } else if self.sheets.is_some() || self.records.are_given() {
            app::throwaway(&setting.config).await.map(Some)
        } else {
            Ok(None)
        }
    }

    fn report(&self, input: &str, result: anyhow::Result<Vec<WithPayable>>) -> anyhow::Result<()> {
        let dossiers = match result.map_err(|error| format!("{error:#}")) {
            Ok(dossiers) => dossiers,
            Err(error) if self.json => {
                return terminal::json_line(&Line {
                    input,
                    result: serde_json::json!({ "error": error }),
                });
            }
            Err(error) => {
                eprintln!("error: {}: {error}", terminal::inert(input));
                return Ok(());
            }
        };
        for dossier in &dossiers {
            if self.json {
                terminal::json_line(&Line { input, result: dossier })?;
            } else {
                terminal::print_dossier(input, dossier)?;
            }
        }
        Ok(())
    }
}

async fn write_sheets(
    ledger: &Ledger,
    case_ids: &[CaseId],
    directory: &Path,
) -> anyhow::Result<()> {
    for case_id in case_ids {
        let Some(pdf) = ledger.callback_sheet(case_id).await? else { continue };
        let path = directory.join(format!("callback-{case_id}.pdf"));
        let written = fs::create_dir_all(directory).and_then(|()| fs::write(&path, pdf));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
