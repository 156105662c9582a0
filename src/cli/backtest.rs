//! `backtest`: what would have been flagged in a team's past mail. It works on a throwaway copy of
//! the records, so it changes nothing.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, ensure};
use countersign_agents::{signal::Level, supplier::Supplier};
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use serde::Serialize;

use super::{
    Outcome, Setting,
    imports::Records,
    investigate::{IN_FLIGHT, read_within},
    terminal::{self, inert},
};
use crate::{
    app::{App, Turn},
    config::{Config, Limits},
    dossier::Dossier,
    fleet::Crew,
    store::{
        Store,
        audit::COMMAND_LINE,
        messages::{Arrival, Channel},
    },
};

/// Run a folder or mbox of past mail, and report what would have been flagged and why
///
/// Suppliers and paid invoices come from --vendors and --history, or else from the store in --data,
/// which is not changed. Each mail is judged as of its own date.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  countersign backtest --vendors suppliers.csv --history paid.csv last-year.mbox"
)]
pub(super) struct Args {
    #[arg(required = true, value_name = "FOLDER|MBOX")]
    paths: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    records: Records,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let store = Store::throwaway().await?;
        self.records.load_into(&store).await?;
        if setting.data_named {
            copy_records(&setting.existing_store().await?, &store).await?;
        }
        // A draft left with the eSign service would be a change.
        let app =
            App::start(Config { esign: None, ..setting.config }, store, Crew::default()).await?;

        let mut archive =
            Archive { spool: tempfile::tempdir()?, mails: Vec::new(), limits: &app.config.limits };
        self.paths.iter().try_for_each(|path| archive.add(path))?;
        ensure!(!archive.mails.is_empty(), "there is no mail there");
        archive.mails.sort_by_key(|mail| mail.sent.unwrap_or(Timestamp::MAX));

        let bar = terminal::progress_bar(archive.mails.len())?;
        let mut report = Report::default();
        let mut results = stream::iter(archive.mails.iter().zip(Turn::in_order()))
            .map(|(mail, turn)| tokio::spawn(investigate(app.clone(), mail.clone(), turn)))
            .buffered(IN_FLIGHT)
            .zip(stream::iter(&archive.mails));
        while let Some((result, mail)) = results.next().await {
            report.add(&mail.name, result?);
            bar.inc(1);
        }
        bar.finish_and_clear();
        if self.json {
            terminal::json_line(&report)?
        } else {
            report.print()?
        }
        Ok(if report.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// A supplier file that was given on the command line stands in for the store's.
async fn copy_records(from: &Store, to: &Store) -> anyhow::Result<()> {
    let (mut reader, mut writer) = (from.read().await?, to.write().await?);
    if writer.suppliers("", None, 1).await?.is_empty() {
        let suppliers = reader.suppliers("", None, i64::MAX).await?.into_iter();
        writer
            .save_suppliers(&suppliers.map(|it| Supplier { version: 0, ..it }).collect::<Vec<_>>())
            .await?;
    }
    let mut page = reader.paid_history("").await?;
    while let Some((last, _)) = page.last().cloned() {
        writer.add_paid(&page.into_iter().map(|(_, invoice)| invoice).collect::<Vec<_>>()).await?;
        page = reader.paid_history(&last).await?;
    }
    Ok(writer.commit().await?)
}

#[derive(Clone)]
struct PastMail {
    name: String,
    path: PathBuf,
    sent: Option<Timestamp>,
}

/// The mail to run. An mbox is split into files first, so that it need not fit in memory.
struct Archive<'a> {
    spool: tempfile::TempDir,
    mails: Vec<PastMail>,
    limits: &'a Limits,
}

impl Archive<'_> {
    fn add(&mut self, path: &Path) -> anyhow::Result<()> {
        let is_hidden = |entry: &walkdir::DirEntry| {
            entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walkdir::WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|it| !is_hidden(it))
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                self.add_file(entry.path())
                    .with_context(|| format!("cannot read {}", entry.path().display()))?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut file = BufReader::new(File::open(path)?);
        if !file.fill_buf()?.starts_with(b"From ") {
            let sent = read_within(path, self.limits).ok().and_then(|mail| date_of(&mail));
            self.mails.push(PastMail {
                name: path.display().to_string(),
                path: path.to_owned(),
                sent,
            });
            return Ok(());
        }
        for (mail, number) in mail_parser::mailbox::mbox::MessageIterator::new(file).zip(1..) {
            let (mail, spooled) =
                (mail?.unwrap_contents(), self.spool.path().join(self.mails.len().to_string()));
            std::fs::write(&spooled, &mail)?;
            self.mails.push(PastMail {
                name: format!("{}#{number}", path.display()),
                path: spooled,
                sent: date_of(&mail),
            });
        }
        Ok(())
    }
}

fn date_of(mail: &[u8]) -> Option<Timestamp> {
    let headers = mail_parser::MessageParser::default().parse_headers(mail)?;
    Timestamp::from_second(headers.date()?.to_timestamp()).ok()
}

async fn investigate(
    app: Arc<App>,
    mail: PastMail,
    mut turn: Turn,
) -> anyhow::Result<Vec<Dossier>> {
    match read_within(&mail.path, &app.config.limits) {
        Ok(original) => {
            let now = app.store.clock().now();
            let arrival = Arrival::new(
                original,
                Channel::Command,
                mail.sent.map_or(now, |sent| sent.min(now)),
            );
            Ok(app.investigate_now(arrival, COMMAND_LINE, turn.backdated()).await?)
        }
        Err(error) => {
            turn.wait().await;
            Err(error)
        }
    }
}

#[derive(Default, Serialize)]
struct Report {
    messages: usize,
    cases: usize,
    levels: BTreeMap<Level, usize>,
    /// How many cases each signal helped to flag.
    signals: BTreeMap<String, usize>,
    flagged: Vec<Flagged>,
    errors: Vec<String>,
}

#[derive(Serialize)]
struct Flagged {
    input: String,
    level: Level,
    supplier: Option<String>,
    reason: String,
    signals: Vec<String>,
}

impl Report {
    fn add(&mut self, input: &str, result: anyhow::Result<Vec<Dossier>>) {
        self.messages += 1;
        let dossiers = result.map_err(|error| self.errors.push(format!("{input}: {error:#}")));
        for dossier in dossiers.unwrap_or_default() {
            self.cases += 1;
            *self.levels.entry(dossier.level).or_default() += 1;
            if dossier.level > Level::Clear {
                let signals: Vec<_> =
                    dossier.raising_signals().into_iter().map(str::to_owned).collect();
                signals
                    .iter()
                    .for_each(|signal| *self.signals.entry(signal.clone()).or_default() += 1);
                let (supplier, reason) =
                    (dossier.supplier_name().map(str::to_owned), dossier.reason.clone());
                self.flagged.push(Flagged {
                    input: input.to_owned(),
                    level: dossier.level,
                    supplier,
                    reason,
                    signals,
                });
            }
        }
    }

    fn print(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        for Flagged { input, level, reason, .. } in &self.flagged {
            writeln!(
                out,
                "{} {}\n       {}",
                terminal::badge(*level),
                inert(input),
                inert(reason)
            )?;
        }
        self.errors.iter().for_each(|error| eprintln!("error: {}", inert(error)));
        writeln!(out, "\n{} messages held {} cases.", self.messages, self.cases)?;
        for (level, count) in &self.levels {
            let share = 100.0 * *count as f64 / self.cases as f64;
            writeln!(out, "  {} {count:>7}  {share:5.1}%", terminal::badge(*level))?;
        }
        if !self.signals.is_empty() {
            writeln!(out, "\nFlagged for:")?;
        }
        self.signals
            .iter()
            .try_for_each(|(signal, count)| writeln!(out, "  {signal:<30} {count:>7}"))
    }
}
