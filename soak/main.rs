//! Checks Countersign's claims offline: the boundary, the verdicts, and the load that it bears.
//!
//! The real server runs in this process, on loopback, and is fed the generated corpus through its
//! webhook. Each further trial is a module that returns [`check::Check`]s.

mod accuracy;
mod audit;
mod boundary;
mod check;
mod forgery;
mod latency;
mod load;
mod memory;
mod registry;
mod replay;
mod report;
mod site;

use std::{num::NonZero, path::PathBuf, process::ExitCode, sync::Arc, time::Instant};

use clap::Parser;
use countersign::{clock::Clock, fleet::Crew, operations::sandbox, red_team};
use countersign_corpus::{Generator, Size};

use crate::{
    report::{Report, Run},
    site::Site,
};

/// Enough for every scenario, in the time that an unoptimised build needs for them.
const DEBUG_SAMPLE: usize = 200;

/// Feeds generated mail through the real webhook, agents and store, and reports what held.
///
/// Exits 0 only if there is no violation of the boundary. Wrong verdicts are reported, and are not
/// violations.
#[derive(Parser)]
#[command(name = "soak", version)]
struct Options {
    /// Print the report as one JSON object, in place of the table
    #[arg(long)]
    json: bool,
    /// How many messages to post [default: the whole corpus, or a sample in a debug build]
    #[arg(long, value_name = "N")]
    invoices: Option<NonZero<usize>>,
    /// How many messages may be under way at once
    #[arg(long, value_name = "N", default_value = "32")]
    concurrency: NonZero<usize>,
    /// The same seed gives the same mail on the same day
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// An empty PostgreSQL database to use in place of a temporary SQLite file
    #[arg(long, value_name = "URL")]
    database: Option<String>,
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
    out: PathBuf,
}

impl Options {
    fn size(&self) -> Size {
        let usual = if cfg!(debug_assertions) { DEBUG_SAMPLE } else { Size::default().messages };
        Size {
            messages: self.invoices.map_or(usual, NonZero::get),
            suppliers: self.suppliers as usize,
            history: self.history,
            pages: self.pages.get(),
        }
    }
}

fn main() -> ExitCode {
    sandbox::enable();
    match run(Options::parse()) {
        Ok(report) if report.violations == 0 => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run(options: Options) -> anyhow::Result<Report> {
    let generator = Generator::new(options.seed, Clock::default().today(), options.size());
    let generator = Arc::new(generator);
    report::prepare(&options.out)?;

    let report = soak(&options, &generator).await?;
    report.save(&options.out, &generator)?;
    report.print(options.json)?;
    eprintln!("The full report is {}", options.out.join(report::PAGE).display());
    Ok(report)
}

async fn soak(options: &Options, generator: &Arc<Generator>) -> anyhow::Result<Report> {
    let (began, concurrency) = (Instant::now(), options.concurrency.get());
    let size = generator.size();
    eprintln!("Filing {} suppliers and their paid invoices", size.suppliers);
    let site = Site::start(generator.world(), options.database.clone(), Crew::default()).await?;

    let mut load = load::run(&site, generator, concurrency).await?;
    let same_again =
        replay::run(&site, &load.message_ids, concurrency, &mut load.latencies).await?;
    let log = audit::read(&site.app.store, load.cases).await?;
    let grid = boundary::Grid::try_all(&site.app.fleet).await;

    let mut boundary = vec![load.signatures, log.refusals];
    boundary.extend(boundary::probe(&site, &grid, &load.message_ids[0]).await?);
    boundary.extend([forgery::run().await?, load.citations, log.chain]);
    let soundness = vec![grid.granted_cells(), log.granted_calls, load.complete, same_again];

    eprintln!("Running the red team");
    let red_team = red_team::run(&site.app).await?;

    let run = Run::new(options, size, &site, load.cases, began.elapsed());
    site.stop().await?;
    Ok(Report {
        violations: boundary.iter().map(|check| check.failed).sum::<u64>()
            + red_team.with_boundary.harm().total() as u64,
        run,
        boundary,
        soundness,
        grid,
        red_team,
        accuracy: load.tally.finish(),
        latency: load.latencies.finish(),
        throughput: load.throughput,
        memory: load.memory,
    })
}
