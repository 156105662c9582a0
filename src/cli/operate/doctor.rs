//! `doctor`.

use std::{io, io::Write, process::ExitCode};

use console::style;

use crate::{
    cli::{Outcome, Setting, terminal},
    operations::{
        doctor,
        doctor::{Finding, Health, Installation},
    },
};

/// Say what works and what is missing, and exit 1 on a fault
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign doctor
  countersign doctor --online
  countersign doctor --worker --json")]
pub(in crate::cli) struct Args {
    /// Examine a worker's machine, which has no key
    #[arg(long)]
    worker: bool,
    /// Also make one harmless call to each outside service. Without this, none is called
    #[arg(long)]
    online: bool,
    /// Print one JSON object a check
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) async fn run(self, setting: &Setting) -> Outcome {
        let installation = Installation {
            config: &setting.config,
            config_file: setting.config_file.as_deref(),
            location: &setting.location,
            is_worker: self.worker,
            online: self.online,
        };
        if self.online && !self.json {
            eprintln!("Calling each service in turn. A silent one can take a minute or more.");
        }
        let findings = doctor::examine(&installation).await;
        findings.iter().try_for_each(if self.json { terminal::json_line } else { print })?;
        let faulty = findings.iter().any(|finding| finding.health == Health::Fault);
        Ok(if faulty { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn print(Finding { check, health, detail }: &Finding) -> anyhow::Result<()> {
    let badge = match health {
        Health::Ok => style("ok").green(),
        Health::Missing => style("missing").yellow(),
        Health::Unsure => style("unsure").yellow(),
        Health::Fault => style("FAULT").red().bold(),
    };
    Ok(writeln!(io::stdout(), "{badge:<8} {check:<14} {}", terminal::inert(detail))?)
}
