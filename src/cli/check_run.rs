//! `check-run`: a payment file from elsewhere, against what is verified and signed here.

use std::{path::PathBuf, process::ExitCode};

use console::style;
use countersign_ledger::check_run::{Candidate, CheckedLine, Report};

use super::{
    Outcome, Setting,
    batch::read_within,
    imports::{Formats, mapping},
    terminal::{inert, json_line},
};

/// Compare each line of a pain.001, NACHA or CSV payment file with verified accounts and signed invoices
///
/// Exits 0 only if every line passes. Changes nothing.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign check-run payments.xml --sender controller
  countersign check-run payments.csv --map iban=Konto --map amount=Summe")]
pub(super) struct Args {
    /// The file that is about to go to the bank
    file: PathBuf,
    /// Who will send it to the bank. Nobody may pay an account that they changed
    #[arg(long, value_name = "LOGIN")]
    sender: Option<String>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// Which header of a table holds one of our columns
    #[arg(long, value_name = "COLUMN=HEADER", value_parser = mapping)]
    map: Vec<(String, String)>,
    #[command(flatten)]
    formats: Formats,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let file = read_within(&self.file, &setting.config.limits)?;
        let operator = setting.existing_operator().await?;
        let candidate = Candidate::read(&file, &self.formats.options(&self.map))?;
        let report = operator.ledger().check_run(candidate, self.sender.as_deref()).await?;
        if self.json {
            json_line(&report)?
        } else {
            print(&report)
        }
        Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn print(report: &Report) {
    for line in &report.lines {
        let mark = if line.passed { style("PASS").green() } else { style("FAIL").red() };
        println!("{mark} {}", inert(&describe(line)));
        if !line.passed {
            println!("     {}", inert(&line.detail));
        }
    }
    for problem in &report.problems {
        println!("{} {}", style("FAIL").red(), inert(problem));
    }
    let passed = report.lines.iter().filter(|line| line.passed).count();
    println!("{passed} of {} lines passed ({}).", report.lines.len(), report.format);
}

fn describe(line: &CheckedLine) -> String {
    let (account, amount) =
        (line.account.as_ref().map(ToString::to_string), line.amount.map(|it| it.to_string()));
    let parts = [line.payee.clone(), account, amount, line.currency.clone()];
    format!("{}: {}", line.position, parts.into_iter().flatten().collect::<Vec<_>>().join("  "))
}
