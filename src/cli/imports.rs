//! `vendors` and `history`: the supplier file, and the invoices that are already paid.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use countersign_agents::{account::Account, supplier::Supplier};
use countersign_erp::{Export, Options};
use serde::Serialize;

use super::{
    Outcome, Setting,
    terminal::{inert, json_line},
};
use crate::{
    store::{
        Reader, Store, Writer,
        audit::{COMMAND_LINE, Event},
        records::Listing,
    },
    suppliers::{self, Change, ChangeState, ImportReport},
};

#[derive(clap::Subcommand)]
pub(super) enum Vendors {
    /// Import a supplier export (CSV or xlsx)
    ///
    /// An empty store takes the import as its verified baseline. After that, new accounts and
    /// contacts wait for a callback.
    Import {
        /// The export, and its bank details if the system puts those in a second file
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        flags: Flags,
    },
    /// List the suppliers and their verified accounts
    List {
        /// Print one supplier a line, as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Subcommand)]
pub(super) enum History {
    /// Import an export of paid invoices (CSV or xlsx)
    Import {
        file: PathBuf,
        #[command(flatten)]
        flags: Flags,
    },
}

#[derive(clap::Args)]
pub(super) struct Flags {
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Which header holds one of our columns, as in --map iban="Bank a/c"
    #[arg(long, value_name = "COLUMN=HEADER", value_parser = mapping)]
    map: Vec<(String, String)>,
    #[command(flatten)]
    formats: Formats,
}

#[derive(clap::Args)]
pub(super) struct Formats {
    /// How to read 01/02/2026, in an export where no other row settles it
    #[arg(long, value_name = "ORDER", value_parser = ["day-first", "month-first"])]
    dates: Option<String>,
    /// The decimal mark, in an export where no row settles it
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,
}

/// Records for a command that investigates.
#[derive(clap::Args)]
pub(super) struct Records {
    /// A supplier export to import first
    #[arg(long, value_name = "FILE")]
    vendors: Vec<PathBuf>,
    /// An export of paid invoices to import first
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    #[command(flatten)]
    formats: Formats,
}

pub(super) fn mapping(written: &str) -> Result<(String, String), &'static str> {
    let (column, header) = written.split_once('=').ok_or("write it as COLUMN=HEADER")?;
    Ok((column.to_owned(), header.to_owned()))
}

impl Formats {
    pub(super) fn options(&self, mapping: &[(String, String)]) -> Options {
        Options {
            mapping: mapping.to_vec(),
            day_first: self.dates.as_ref().map(|order| order == "day-first"),
            decimal_comma: self.decimal.as_ref().map(|mark| mark == "comma"),
        }
    }
}

impl Flags {
    async fn finish(&self, writer: Writer, summary: &str) -> Outcome {
        if !self.dry_run {
            writer.commit().await?;
        }
        let caveat = if self.dry_run { "\nThis was a dry run: nothing was changed." } else { "" };
        writeln!(io::stdout(), "{summary}{caveat}")?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Vendors {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let store = setting.store().await?;
        match self {
            Self::Import { files, flags } => {
                let mut writer = store.write().await?;
                let summary =
                    import_vendors(&mut writer, &files, &flags.formats.options(&flags.map)).await?;
                flags.finish(writer, &summary).await
            }
            Self::List { json } => list(&mut store.read().await?, json).await,
        }
    }
}

impl History {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let Self::Import { file, flags } = self;
        let mut writer = setting.store().await?.write().await?;
        let summary =
            import_history(&mut writer, &file, &flags.formats.options(&flags.map)).await?;
        flags.finish(writer, &summary).await
    }
}

impl Records {
    pub(super) async fn load_into(&self, store: &Store) -> anyhow::Result<()> {
        let (mut writer, options) = (store.write().await?, self.formats.options(&[]));
        if !self.vendors.is_empty() {
            import_vendors(&mut writer, &self.vendors, &options).await?;
        }
        if let Some(history) = &self.history {
            import_history(&mut writer, history, &options).await?;
        }
        Ok(writer.commit().await?)
    }
}

async fn import_vendors(
    writer: &mut Writer,
    paths: &[PathBuf],
    options: &Options,
) -> anyhow::Result<String> {
    let files = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    let export = countersign_erp::read_suppliers(&files, options)
        .with_context(|| cannot_import(&paths[0]))?;
    let read = describe_export(&export, "suppliers");
    let report = suppliers::import(writer, &export.records, COMMAND_LINE).await?;
    Ok(format!("{read}\n{}", describe_report(&report)))
}

async fn import_history(
    writer: &mut Writer,
    path: &Path,
    options: &Options,
) -> anyhow::Result<String> {
    let export = countersign_erp::read_history(&read(path)?, options)
        .with_context(|| cannot_import(path))?;
    let read = describe_export(&export, "paid invoices");
    let added = writer.add_paid(&export.records).await?;
    writer.audit(Event::new(
        COMMAND_LINE,
        "history.imported",
        "",
        serde_json::json!({ "added": added }),
    ));
    Ok(format!("{read}\n{added} added, {} known already.", export.records.len() as u64 - added))
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn cannot_import(path: &Path) -> String {
    format!("cannot import {}", path.display())
}

/// Warns of each damaged cell as well.
fn describe_export<T>(export: &Export<T>, what: &str) -> String {
    for problem in &export.problems {
        eprintln!("warning: {}", inert(&problem.to_string()));
    }
    format!("Read {} {what} ({} columns).", export.records.len(), export.system)
}

fn describe_report(report: &ImportReport) -> String {
    let ImportReport { baseline, added, unchanged, blocked, changes } = report;
    if *baseline {
        return "The store was empty, so this is the baseline: its accounts count as verified."
            .into();
    }
    let waiting = changes.len();
    let counts = format!(
        "{added} new, {unchanged} unchanged, {blocked} blocked, {waiting} waiting for verification."
    );
    let each_edit = changes.iter().flat_map(|change| {
        change.edits.iter().map(|edit| inert(&format!("  {}: {edit}", change.supplier_name)))
    });
    [counts].into_iter().chain(each_edit).collect::<Vec<_>>().join("\n")
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    supplier: &'a Supplier,
    pending_accounts: &'a [Account],
}

async fn list(reader: &mut Reader, json: bool) -> Outcome {
    const PAGE: i64 = 1000;
    let mut pending: BTreeMap<String, Vec<Account>> = BTreeMap::new();
    for state in ChangeState::OPEN {
        for change in reader.list::<Change>(Listing::in_state(state.name())).await? {
            pending
                .entry(change.supplier_id.clone())
                .or_default()
                .extend(change.new_accounts().cloned());
        }
    }
    let mut page = reader.suppliers("", None, PAGE).await?;
    while let Some(last) = page.last() {
        for supplier in &page {
            let pending_accounts = pending.get(&supplier.id).map_or(&[][..], Vec::as_slice);
            let listed = Listed { supplier, pending_accounts };
            if json { json_line(&listed)? } else { writeln!(io::stdout(), "{}", listed.row())? }
        }
        page = reader.suppliers("", Some(&last.id), PAGE).await?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Listed<'_> {
    fn row(&self) -> String {
        let verified = self.supplier.accounts.iter().map(Account::to_string);
        let pending =
            self.pending_accounts.iter().map(|account| format!("{account} (not verified)"));
        let accounts = verified.chain(pending).collect::<Vec<_>>().join(", ");
        inert(&format!("{:<12} {:<40} {accounts}", self.supplier.id, self.supplier.name))
    }
}
