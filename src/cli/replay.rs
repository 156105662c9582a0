//! `replay`: recomputing a verdict from what was stored.

use std::process::ExitCode;

use anyhow::Context;
use countersign_domain::id::CaseId;
use countersign_fleet::Crew;

use super::{Outcome, Setting, terminal};
use crate::app::App;

/// Recompute a case from its stored evidence, and exit 0 only if the digest is the same
///
/// No outside service is asked, and nothing is changed.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  countersign replay 541f40be176f029aaa0e0665-1")]
pub(super) struct Args {
    /// The case's id, which ends the URL of its page
    case: CaseId,
    /// Print the recomputed dossier, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) async fn run(self, mut setting: Setting) -> Outcome {
        let operator = setting.existing_operator().await?;
        setting.config.lookups = countersign_lookups::Config::default();
        (setting.config.models, setting.config.esign) = (None, None);
        let app = App::start(setting.config, &operator, Crew::default()).await?;
        let no_such_case = || {
            format!(
                "no dossier is kept for {}. A case's id ends like -1, and old dossiers go with the retention period",
                self.case
            )
        };
        let stored =
            app.store.read().await?.dossier(&self.case).await?.with_context(no_such_case)?;
        let again = app.investigator.replay(&stored).await?.with_context(no_such_case)?;

        let same = again.digest() == stored.digest();
        if self.json {
            terminal::json_line(&again)?;
        } else {
            println!("stored    {} {}", terminal::badge(stored.level), stored.digest());
            println!("replayed  {} {}", terminal::badge(again.level), again.digest());
        }
        anyhow::ensure!(same, "the dossiers differ: the rules, grants or OCR have changed since");
        Ok(ExitCode::SUCCESS)
    }
}
