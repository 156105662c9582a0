//! `check-run`: a payment file from elsewhere, against what is verified and signed here.

use std::{path::PathBuf, process::ExitCode};

use console::style;
use countersign_ledger::check_run::{Candidate, CheckedLine, Question, Report};

use super::{
    Outcome, Setting,
    batch::read_within,
    imports::{Formats, mapping},
    terminal::{inert, json_line},
};

/// Compare each line of a pain.001, NACHA, Bacs or CSV payment file with verified accounts and what is owed
///
/// Exits 0 only if every line passes. Changes nothing but the audit log.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign check-run payments.xml --sender controller
  countersign check-run payments.csv --map iban=Konto --map amount=Summe
  countersign check-run no-headers.csv --map iban=1 --map amount=2")]
pub(super) struct Args {
    /// The file that is about to go to the bank
    file: PathBuf,
    /// Who will send it to the bank. Nobody may pay an account that they changed
    #[arg(long, value_name = "LOGIN")]
    sender: Option<String>,
    /// Ask only whether each account is verified for its payee
    #[arg(long)]
    accounts_only: bool,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// Which header of a table holds one of our columns. In a table with no headers, its number
    #[arg(long, value_name = "COLUMN=HEADER", value_parser = mapping)]
    map: Vec<(String, String)>,
    #[command(flatten)]
    formats: Formats,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let file = read_within(&self.file, &setting.config.limits)?;
        let operator = setting.existing_operator().await?;
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let candidate = Candidate::read(&name, &file, &self.formats.options(&self.map))?;
        let question = Question { sender: self.sender, accounts_only: self.accounts_only };
        let report = operator.check_run(candidate, &question).await?;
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
        println!("     {}", inert(&line.detail));
    }
    for problem in &report.problems {
        println!("{} {}", style("FAIL").red(), inert(problem));
    }
    let passed = report.passes().count();
    let scope = if report.accounts_only { ", accounts only" } else { "" };
    let (lines, format, file) = (report.lines.len(), report.format, inert(&report.file));
    println!("{passed} of {lines} lines passed ({format}{scope}) in {file}.");
}

fn describe(line: &CheckedLine) -> String {
    let (account, amount) =
        (line.account.as_ref().map(ToString::to_string), line.amount.map(|it| it.to_string()));
    let parts = [line.payee.clone(), account, amount, line.currency.clone()];
    format!("{}: {}", line.position, parts.into_iter().flatten().collect::<Vec<_>>().join("  "))
}
