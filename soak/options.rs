//! The command line.

use std::{num::NonZero, path::PathBuf};

use clap::{Parser, Subcommand};
use countersign_corpus::Size;

use crate::{fit::Fit, speed::Benchmark, wording::Wording};

/// Enough for every scenario, in the time that an unoptimised build needs for them.
const DEBUG_SAMPLE: usize = 200;

const EXAMPLES: &str = "\
Examples:
  soak --faults --seed 2
  soak --invoices 50000 --json
  soak --database postgres://localhost/empty --workers 2
  soak speed --pdfs invoices/
  soak fit invoices/";

/// Feeds generated mail through the real webhook, agents and store, and reports what held.
///
/// Exits 0 only if there is no violation of the boundary. Wrong verdicts are reported, and are not
/// violations.
#[derive(Parser)]
#[command(name = "soak", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub(crate) struct Options {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    /// Print the report as one JSON object, in place of the table
    #[arg(long)]
    pub(crate) json: bool,
    /// How many messages to post [default: the whole corpus, or a sample in a debug build]
    #[arg(long, value_name = "N")]
    invoices: Option<NonZero<usize>>,
    /// How many messages may be under way at once
    #[arg(long, value_name = "N", default_value = "32")]
    pub(crate) concurrency: NonZero<usize>,
    /// How many steps of random people, hostile agents and crashes to simulate; 0 for none
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub(crate) steps: usize,
    /// The same seed gives the same mail and steps on the same day

    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Kill processes, cut uploads, fail look-ups, send heavy mail and so on, N times in all
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10",
          default_value_t = 0, hide_default_value = true)]
    pub(crate) faults: usize,
    /// Investigate in this many worker processes, and not in the server
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub(crate) workers: usize,
    /// An empty PostgreSQL database to use in place of a temporary SQLite file
    #[arg(long, value_name = "URL")]
    pub(crate) database: Option<String>,
    /// The least number of suppliers on file
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true,
          value_parser = clap::value_parser!(u32).range(..=100_000))]
    suppliers: u32,
    /// About how many paid invoices are on file [default: a few from each supplier]
    #[arg(long, value_name = "N")]
    history: Option<usize>,
    /// The pages of an ordinary invoice
    #[arg(long, value_name = "N", default_value = "1")]
    pages: NonZero<usize>,
    /// Where to write report.json, report.html, and the mail that got a wrong verdict
    #[arg(long, value_name = "DIR", default_value = "target/soak")]
    pub(crate) out: PathBuf,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Speed(Benchmark),
    Fit(Fit),
    Wording(Wording),
}

impl Options {
    pub(crate) fn size(&self) -> Size {
        let usual = if cfg!(debug_assertions) { DEBUG_SAMPLE } else { Size::default().messages };
        Size {
            messages: self.invoices.map_or(usual, NonZero::get),
            suppliers: self.suppliers as usize,
            history: self.history,
            pages: self.pages.get(),
        }
    }
}
