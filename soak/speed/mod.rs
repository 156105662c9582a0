//! `soak speed`: the benchmark. Most figures are ratios of two things timed turn about, so that
//! they say more of Countersign than of the machine.

mod batch;
mod figure;
mod fleet;
mod inbox;
mod processor;
mod webhook;
mod years;

use std::{io, num::NonZero, path::PathBuf};

use clap::ValueEnum;

use self::figure::Figure;
use crate::program;

/// Measure speed and memory against the marks that Countersign aims for
///
/// Look-ups are mocked, and OCR is off but for the scans. It needs Linux, poppler, tesseract, `taskset`, a release build,
/// and about fifteen quiet minutes.
#[derive(clap::Args)]
pub(crate) struct Benchmark {
    /// What to measure [default: everything]
    #[arg(value_name = "MEASURE")]
    measures: Vec<Measure>,
    /// The invoices to time against pdftotext [default: generated ones]
    #[arg(long, value_name = "DIR")]
    pdfs: Option<PathBuf>,
    /// The `countersign` to time, of this version [default: this file, which is larger and starts later]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// An empty PostgreSQL database, for the fleet
    #[arg(long, value_name = "URL")]
    database: Option<String>,
    /// How often to time each side. The median counts
    #[arg(long, value_name = "N", default_value = "5")]
    rounds: NonZero<usize>,
    /// Print the figures as one JSON array, in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measure {
    /// Processor time against `pdftotext -bbox`
    Processor,
    /// The same on invoices of three to ten pages, full of tables
    Dense,
    /// A scanned page against `tesseract` alone
    Scan,
    /// A supplier with 50,000 paid invoices against one with 50
    History,
    /// The bytes that are stored for a case
    Stored,
    /// The webhook and the durable store against `investigate`
    Webhook,
    /// `investigate` on two cores against one
    Cores,
    /// 100,000 suppliers and 1,000,000 paid invoices against a tenth of each
    Records,
    /// 200 pages against 20
    Pages,
    /// Memory over 50,000 messages
    Memory,
    /// PostgreSQL with one worker and with two, and what would limit more
    Fleet,
}

impl Benchmark {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        if cfg!(debug_assertions) {
            eprintln!("This is a debug build, so its timings say little: run with --release.");
        }
        self.program.as_deref().map(program::name).transpose()?;
        let mut measures = self.measures.clone();
        if measures.is_empty() {
            let possible = |it: &&Measure| **it != Measure::Fleet || self.database.is_some();
            measures.extend(Measure::value_variants().iter().filter(possible));
        }
        let mut figures = Vec::new();
        for measure in measures {
            figures.extend(self.take(measure).await?);
        }
        Ok(figure::write(&mut io::stdout().lock(), &figures, self.json)?)
    }

    async fn take(&self, measure: Measure) -> anyhow::Result<Vec<Figure>> {
        if let Some(help) = measure.to_possible_value().as_ref().and_then(|it| it.get_help()) {
            eprintln!("{help}");
        }
        let rounds = self.rounds.get();
        match measure {
            Measure::Processor => processor::against_pdftotext(self.pdfs.as_deref(), rounds).await,
            Measure::Dense => processor::on_dense_documents(rounds).await,
            Measure::Scan => processor::against_tesseract(rounds).await,
            Measure::History => years::long_history_against_short(rounds).await,
            Measure::Stored => years::bytes_for_a_case().await,
            Measure::Webhook => webhook::against_batch(rounds).await,
            Measure::Cores => batch::two_cores_against_one(rounds).await,
            Measure::Records => webhook::many_records_against_few(rounds).await,
            Measure::Pages => webhook::long_invoices_against_short(rounds).await,
            Measure::Memory => webhook::memory_over_a_long_run().await,
            Measure::Fleet => fleet::stage_by_stage(self.database.as_deref(), rounds).await,
        }
    }
}

/// Runs each side once a round, and returns the median of each.
async fn turn_about<const SIDES: usize>(
    rounds: usize,
    mut measure: impl AsyncFnMut(usize) -> anyhow::Result<[f64; SIDES]>,
) -> anyhow::Result<[f64; SIDES]> {
    let mut readings = Vec::new();
    for round in 0..rounds {
        readings.push(measure(round).await?);
    }
    Ok(std::array::from_fn(|side| {
        readings.sort_by(|a, b| a[side].total_cmp(&b[side]));
        readings[rounds / 2][side]
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn each_side_has_its_own_median() {
        let readings = [[1.0, 60.0], [9.0, 50.0], [2.0, 10.0]];
        assert_eq!(turn_about(3, async |round| Ok(readings[round])).await.unwrap(), [2.0, 50.0]);
    }
}
