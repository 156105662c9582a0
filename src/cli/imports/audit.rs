//! `vendors audit`: what in the supplier file deserves a look.

use std::{io, io::Write, path::PathBuf, process::ExitCode};

use serde_json::json;

use crate::{
    cli::{
        Outcome, Setting, backtest,
        terminal::{inert, json_line},
    },
    supplier_audit::Audit,
};

/// Look for duplicates, doubtful accounts, sanctions and what was paid twice
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign vendors audit
  countersign vendors audit --mail last-year.mbox")]
pub(in crate::cli) struct Args {
    /// Past mail to add a backtest of
    #[arg(long, value_name = "FOLDER|MBOX")]
    mail: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let operator = setting.operator_or_empty().await?;
        let audit = Audit::of(operator.ledger(), &setting.config.lookups).await?;
        let mut past = None;
        if !self.mail.is_empty() {
            let (records, store) = (Default::default(), Some(operator.ledger().store()));
            past = Some(backtest::run(&setting.config, &records, store, &self.mail).await?);
        }
        if self.json {
            let mut report = json!(audit);
            report["backtest"] = json!(past);
            return json_line(&report).map(|()| ExitCode::SUCCESS);
        }
        print(&audit)?;
        if let Some(past) = past {
            writeln!(io::stdout(), "\nYour past mail")?;
            past.print()?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub(super) fn print(audit: &Audit) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "Suppliers: {}. Findings: {}.", audit.suppliers, audit.findings.len())?;
    for (concern, findings) in audit.by_concern() {
        writeln!(out, "\n{} ({}). {}", concern.heading(), findings.len(), concern.advice())?;
        for finding in findings {
            writeln!(
                out,
                "  {}",
                inert(&format!("{}: {}", finding.suppliers.join(", "), finding.text))
            )?;
        }
    }
    if !audit.not_checked.is_empty() {
        writeln!(out, "\nNot checked\n  {}", audit.not_checked.join("\n  "))?;
    }
    Ok(())
}
