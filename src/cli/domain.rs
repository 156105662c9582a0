//! `domain compare`: the sentinel's judgement of two names.

use std::{io, process::ExitCode};

use countersign_domain::host::compare::{Comparison, compare};
use serde::Serialize;

use super::{Outcome, terminal::json_line};

const EXAMPLE: &str = "\
Example:
  printf 'name.com\\tnarne.com\\n' | countersign domain compare";

#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLE)]
pub(super) enum Command {
    /// Read OFFICIAL<TAB>CANDIDATE lines from standard input, and print how each pair is related
    #[command(after_help = EXAMPLE)]
    Compare,
}

#[derive(Serialize)]
struct Compared<'a> {
    official: &'a str,
    candidate: &'a str,
    #[serde(flatten)]
    comparison: Comparison,
}

impl Command {
    pub(super) fn run(self) -> Outcome {
        let mut code = ExitCode::SUCCESS;
        for (line, number) in io::stdin().lines().zip(1..) {
            let line = line?;
            match line.trim_start_matches('\u{feff}').split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                [official, candidate] => {
                    let comparison = compare(official, candidate);
                    json_line(&Compared { official, candidate, comparison })?;
                }
                _ => {
                    let error = format!("line {number} is not OFFICIAL<TAB>CANDIDATE");
                    json_line(&serde_json::json!({ "input": line, "error": error }))?;
                    code = ExitCode::FAILURE;
                }
            }
        }
        Ok(code)
    }
}
