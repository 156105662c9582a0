//! The report, as JSON, a table and a page.

mod page;
mod table;

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    num::NonZero,
    path::Path,
    time::Duration,
};

use anyhow::Context;
use countersign::red_team;
use countersign_corpus::{Generator, Size};
use countersign_store::{Engine, Store};
use jiff::civil::Date;
use serde::Serialize;

use crate::{
    accuracy::Accuracy, boundary::Grid, check::Check, faults::Fault, installation,
    latency::Latency, load::Throughput, memory::Memory, options::Options, simulation::Simulation,
};

pub(crate) const PAGE: &str = "report.html";
const JSON: &str = "report.json";
/// Holds the mail that got a wrong verdict.
const WRONG: &str = "wrong";

#[derive(Serialize)]
pub(crate) struct Report {
    /// The failures in `boundary` and `simulation`, and whatever harm the red team did with the
    /// boundary in place.
    pub(crate) violations: u64,
    pub(crate) run: Conditions,
    pub(crate) boundary: Vec<Check>,
    /// These show that the boundary does not hold merely because nothing works.
    pub(crate) soundness: Vec<Check>,
    pub(crate) simulation: Simulation,
    pub(crate) grid: Grid,
    pub(crate) red_team: red_team::Report,
    pub(crate) accuracy: Accuracy,
    pub(crate) latency: Vec<Latency>,
    pub(crate) throughput: Throughput,
    pub(crate) memory: Option<Memory>,
}

#[derive(Serialize)]
pub(crate) struct Conditions {
    date: Date,
    seed: u64,
    messages: usize,
    cases: usize,
    suppliers: usize,
    paid_invoices: usize,
    pages: usize,
    concurrency: usize,
    workers: usize,
    faults: BTreeMap<Fault, usize>,
    cores: usize,
    database: &'static str,
    seconds: f64,
    caveats: Vec<String>,
}

impl Conditions {
    pub(crate) fn new(
        options: &Options,
        size: Size,
        store: &Store,
        cases: usize,
        faults: BTreeMap<Fault, usize>,
        took: Duration,
    ) -> Self {
        let whole = Size::default().messages;
        let debug = "This is a debug build, so its timings say little: run with --release.";
        let sample = format!(
            "This is a sample of the {whole}-message corpus, with more than their share of the rare scenarios."
        );
        let struck: Vec<_> =
            faults.iter().map(|(fault, times)| format!("{} ({times})", fault.name())).collect();
        let struck = format!(
            "Faults: {}. A killed process's jobs wait for their leases, which slows the run.",
            struck.join(", ")
        );
        let caveats = [
            cfg!(debug_assertions).then(|| debug.to_owned()),
            (size.messages < whole).then_some(sample),
            (!faults.is_empty()).then_some(struck),
        ];
        Self {
            date: store.clock().today(),
            seed: options.seed,
            messages: size.messages,
            cases,
            suppliers: size.suppliers,
            paid_invoices: size.history.unwrap_or_default(),
            pages: size.pages,
            concurrency: options.concurrency.get(),
            workers: options.workers,
            faults,
            cores: std::thread::available_parallelism().map_or(1, NonZero::get),
            database: match store.engine() {
                Engine::Sqlite => "SQLite",
                Engine::Postgres => "PostgreSQL",
            },
            seconds: took.as_secs_f64(),
            caveats: caveats.into_iter().flatten().collect(),
        }
    }

    fn summary(&self) -> String {
        let Self {
            messages,
            cases,
            suppliers,
            paid_invoices,
            database,
            concurrency,
            cores,
            seed,
            seconds,
            ..
        } = self;
        let workers = match self.workers {
            0 => String::new(),
            1 => "1 worker, ".to_owned(),
            several => format!("{several} workers, "),
        };
        format!(
            "{messages} messages ({cases} cases) against {suppliers} suppliers and {paid_invoices} paid \
             invoices in {database}. Seed {seed}, {concurrency} at once, {workers}{cores} cores, {seconds:.0} s in all."
        )
    }
}

/// Fails before the run, and not after it, if the report could not be saved.
pub(crate) fn prepare(directory: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(directory)
        .with_context(|| format!("cannot write to {}", directory.display()))
}

impl Report {
    pub(crate) fn print(&self, json: bool) -> io::Result<()> {
        let mut out = io::stdout().lock();
        if json {
            writeln!(out, "{}", serde_json::to_string(self)?)
        } else {
            table::write(&mut out, self)
        }
    }

    pub(crate) fn save(&self, directory: &Path, generator: &Generator) -> anyhow::Result<()> {
        fs::write(directory.join(JSON), serde_json::to_vec_pretty(self)?)?;
        fs::write(directory.join(PAGE), page::render(self)?)?;
        self.save_mistakes(&directory.join(WRONG), generator)
    }

    /// With the records and settings, so that `countersign investigate` can be run on them.
    fn save_mistakes(&self, directory: &Path, generator: &Generator) -> anyhow::Result<()> {
        let mistakes: Vec<_> = self.accuracy.scenarios.iter().flat_map(|it| &it.examples).collect();
        if mistakes.is_empty() {
            return Ok(());
        }
        fs::create_dir_all(directory)?;
        for mistake in mistakes {
            fs::write(directory.join(&mistake.file), generator.sample(mistake.index).bytes)?;
        }
        installation::write_files(directory, &generator.world(), "")
    }
}
