//! The command line. No command signs or releases.

mod archive;
mod audit;
mod backtest;
mod batch;
mod case_file;
mod check_run;
mod demo;
mod domain;
mod export;
mod habits;
mod imports;
mod investigate;
mod operate;
mod replay;
mod retention;
mod serve;
mod setting;
mod signals;
mod terminal;
mod token;
mod user;

use std::{future::ready, io, io::Write, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use futures_util::{FutureExt, future::LocalBoxFuture};

use self::{
    setting::{Places, Setting},
    signals::unless_stopped,
};
use crate::telemetry;

/// Investigates supplier invoices for fraud, and lets only people sign and pay.
#[derive(Parser)]
#[command(name = "countersign", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    places: Places,
}

const EXAMPLES: &str = "\
Examples:
  countersign demo
  countersign investigate --vendors suppliers.csv invoice.eml
  countersign vendors import suppliers.xlsx --data /var/lib/countersign
  countersign serve --data /var/lib/countersign";

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    Investigate(investigate::Args),
    Backtest(backtest::Args),
    Serve(serve::Args),
    /// Import or list the supplier file
    #[command(subcommand)]
    Vendors(imports::Vendors),
    /// Import invoices that are already paid
    #[command(subcommand)]
    History(imports::History),
    /// Import purchase orders
    #[command(subcommand)]
    Orders(imports::Orders),
    Export(export::Args),
    /// Learn each supplier's habits from past mail
    #[command(subcommand)]
    Habits(habits::Command),
    /// Create and manage logins for the console
    #[command(subcommand)]
    User(user::Command),
    /// Create, list or revoke API tokens
    #[command(subcommand)]
    Token(token::Command),
    /// Verify or export the audit log
    #[command(subcommand)]
    Audit(audit::Command),
    /// Remove old originals, or keep them under a legal hold
    #[command(subcommand)]
    Retention(retention::Command),
    Replay(replay::Args),
    CheckRun(check_run::Args),
    Verify(case_file::Args),
    /// Compare domain names
    #[command(subcommand)]
    Domain(domain::Command),
    #[command(flatten)]
    Operate(operate::Command),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:
  countersign completions bash > ~/.local/share/bash-completion/completions/countersign
  countersign completions fish > ~/.config/fish/completions/countersign.fish")]
    Completions {
        shell: clap_complete::Shell,
    },
}

type Outcome = anyhow::Result<ExitCode>;

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(code) => code,
        // As when the output is piped to `head`.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", terminal::inert_lines(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn run(Cli { command, places }: Cli) -> Outcome {
    let setting = Setting::load(places)?;
    let _telemetry = telemetry::start(&setting.config.telemetry)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async { command.run(setting).await });
    // A thread may still be waiting for a long scan whose job was handed back.
    runtime.shutdown_timeout(std::time::Duration::from_secs(5));
    outcome
}

impl Command {
    /// Boxed, or every command would take the stack that the largest needs.
    fn run(self, setting: Setting) -> LocalBoxFuture<'static, Outcome> {
        match self {
            Self::Demo(args) => args.run(setting).boxed_local(),
            Self::Backtest(args) => unless_stopped(args.run(setting)).boxed_local(),
            Self::User(command) => command.run(setting).boxed_local(),
            Self::CheckRun(args) => args.run(setting).boxed_local(),
            Self::Verify(args) => args.run(setting).boxed_local(),
            Self::Operate(command) => command.run(setting).boxed_local(),
            Self::Completions { shell } => ready(print_completions(shell)).boxed_local(),
            Self::Investigate(args) => unless_stopped(args.run(setting)).boxed_local(),
            Self::Serve(args) => args.run(setting).boxed_local(),
            Self::Vendors(command) => command.run(setting).boxed_local(),
            Self::History(command) => command.run(setting).boxed_local(),
            Self::Orders(command) => command.run(setting).boxed_local(),
            Self::Export(args) => args.run(setting).boxed_local(),
            Self::Habits(command) => command.run(setting).boxed_local(),
            Self::Token(command) => command.run(setting).boxed_local(),
            Self::Audit(command) => command.run(setting).boxed_local(),
            Self::Retention(command) => command.run(setting).boxed_local(),
            Self::Replay(args) => args.run(setting).boxed_local(),
            Self::Domain(command) => ready(command.run()).boxed_local(),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "countersign", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
