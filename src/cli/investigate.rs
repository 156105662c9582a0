//! `investigate`: files in, dossiers out.

use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::Context;
use countersign_agents::signal::Level;
use serde::Serialize;

use super::{
    Outcome, Setting,
    batch::{self, Age, Input},
    imports::Records,
    terminal,
};
use crate::{app::App, dossier::Dossier, fleet::Crew, store::Store};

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
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let store =
            if setting.data_named { setting.store().await? } else { Store::throwaway().await? };
        let app = App::start(setting.config, store, Crew::default()).await?;
        self.records.load_into(&app.store).await?;

        let inputs: Vec<_> = self.files.iter().map(|path| Input::new(path, Age::New)).collect();
        let (mut highest, mut failed) = (None, false);
        batch::investigate(&app, &inputs, |input, result| {
            failed |= result.is_err();
            highest = result.iter().flatten().map(|dossier| dossier.level).chain(highest).max();
            self.report(input, result, &app)
        })
        .await?;
        app.store.close().await;

        Ok(match self.fail_on {
            _ if failed => ExitCode::FAILURE,
            Some(level) if highest >= Some(level) => ExitCode::from(LEVEL_REACHED),
            _ => ExitCode::SUCCESS,
        })
    }

    fn report(
        &self,
        input: &str,
        result: anyhow::Result<Vec<Dossier>>,
        app: &App,
    ) -> anyhow::Result<()> {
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
            if let Some(directory) = &self.sheets
                && let Some(pdf) =
                    dossier.callback_sheet_pdf(app.config.organisation.name.as_deref())
            {
                let path = directory.join(format!("callback-{}.pdf", dossier.id));
                let pdf = pdf?;
                let written = fs::create_dir_all(directory).and_then(|()| fs::write(&path, pdf));
                written.with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        Ok(())
    }
}
