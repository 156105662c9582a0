//! `vendors`, `history` and `orders`: the records that come from the ERP.

mod audit;
mod list;

use std::{
    fs, io,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use countersign_domain::{
    id::{CompanyId, SupplierId},
    supplier::Supplier,
};
use countersign_erp::{Export, Options, Unreadable};
use countersign_inboxes::Limits;
use countersign_ledger::{
    Operator,
    suppliers::{ImportReport, Imported},
};

use super::{Outcome, Setting, habits, terminal::inert};
use crate::supplier_audit::Audit;

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  countersign vendors import suppliers.xlsx
  countersign vendors list")]
pub(super) enum Vendors {
    /// Import a supplier export (CSV or xlsx)
    ///
    /// An empty store takes the import as its verified baseline. After that, new accounts and
    /// contacts wait for a callback.
    #[command(after_help = "\
Examples:
  countersign vendors import --dry-run suppliers.xlsx bank-details.csv
  countersign vendors import suppliers.csv --map name=Leverancier --map iban=Rekening")]
    Import {
        /// The export, and its bank details if the system puts those in a second file
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        flags: Flags,
    },
    /// List the suppliers and their verified accounts
    #[command(after_help = "\
Examples:
  countersign vendors list
  countersign vendors list --json")]
    List {
        /// Print one supplier a line, as JSON
        #[arg(long)]
        json: bool,
    },
    /// Look for duplicates, doubtful accounts, sanctions and what was paid twice
    #[command(after_help = "\
Examples:
  countersign vendors audit
  countersign vendors audit --json")]
    Audit {
        /// Print the report as one JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  countersign history import paid.csv")]
pub(super) enum History {
    /// Import an export of paid invoices (CSV or xlsx)
    #[command(after_help = "\
Examples:
  countersign history import paid.xlsx
  countersign history import paid.csv --dates day-first --decimal comma")]
    Import {
        /// The export. Invoices that are known already are passed over
        file: PathBuf,
        #[command(flatten)]
        flags: Flags,
    },
}

#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  countersign orders import open-orders.csv")]
pub(super) enum Orders {
    /// Import an export of purchase orders (CSV or xlsx)
    ///
    /// From then on, an invoice is held if it names an order that is unknown or another
    /// supplier's, or takes an order past its total.
    #[command(after_help = "\
Examples:
  countersign orders import open-orders.xlsx
  countersign orders import orders.csv --map order_number=Beleg --map net=Wert")]
    Import {
        /// The export. An order that is known already takes its new total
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
    /// Which of our companies' ERP it is from. Each has its own ids for its suppliers
    #[arg(long, value_name = "ID", default_value = "main")]
    company: CompanyId,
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
    /// An export of purchase orders to import first
    #[arg(long, value_name = "FILE")]
    orders: Option<PathBuf>,
    /// Past mail that you vouch for, to learn each supplier's habits from first
    #[arg(long, value_name = "FOLDER|MBOX")]
    habits: Vec<PathBuf>,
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
            ..Options::default()
        }
    }
}

impl Flags {
    fn options(&self) -> Options {
        self.formats.options(&self.map)
    }

    async fn operator(&self, setting: &Setting) -> anyhow::Result<Operator> {
        let operator = if self.dry_run {
            setting.operator_or_empty().await
        } else {
            setting.operator().await
        }?;
        operator.ledger().settings().company(&self.company)?;
        Ok(operator)
    }

    fn as_on_file(&self, erp_id: &mut Option<SupplierId>) {
        *erp_id = erp_id.as_ref().map(|id| id.in_erp_of(&self.company));
    }

    fn finish(&self, summary: &str) -> Outcome {
        let caveat = if self.dry_run { "\nThis was a dry run: nothing was changed." } else { "" };
        writeln!(io::stdout(), "{summary}{caveat}")?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Vendors {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        match self {
            Self::Import { files, flags } => {
                let operator = flags.operator(&setting).await?;
                let export = read_vendors(&files, flags.options())?;
                let read = describe_export(&export, "suppliers");
                let imported = Imported::read(&export).in_erp_of(flags.company.clone());
                let report = operator.import_suppliers(&imported, flags.dry_run).await?;
                let (suppliers, report) =
                    (describe_suppliers(&export.records), describe_report(&report));
                flags.finish(&format!("{read}\n{suppliers}\n{report}"))
            }
            Self::Audit { json } => {
                let operator = setting.operator_or_empty().await?;
                audit::print(&Audit::of(operator.ledger(), &setting.config.lookups).await?, json)
            }
            Self::List { json } => {
                let operator = setting.operator_or_empty().await?;
                list::suppliers(&mut operator.ledger().read().await?, json).await
            }
        }
    }
}

impl History {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let Self::Import { file, flags } = self;
        let operator = flags.operator(&setting).await?;
        let mut export = read_export(&file, flags.options(), countersign_erp::read_history)?;
        export.records.iter_mut().for_each(|bill| flags.as_on_file(&mut bill.supplier_id));
        let all_paid = export.records.iter().all(|bill| !bill.unpaid);
        let read = describe_export(
            &export,
            if all_paid { "paid invoices" } else { "paid and unpaid invoices" },
        );
        let added = operator.import_history(&export.records, flags.dry_run).await?;
        let known = export.records.len() as u64 - added;
        flags.finish(&format!("{read}\n{added} added, {known} known already."))
    }
}

impl Orders {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let Self::Import { file, flags } = self;
        let operator = flags.operator(&setting).await?;
        let mut export = read_export(&file, flags.options(), countersign_erp::read_orders)?;
        export.records.iter_mut().for_each(|order| flags.as_on_file(&mut order.supplier_id));
        let read = describe_export(&export, "orders");
        let changed = operator.import_orders(&export.records, flags.dry_run).await?;
        let known = export.records.len() as u64 - changed;
        flags.finish(&format!("{read}\n{changed} new or changed, {known} known already."))
    }
}

impl Records {
    /// Reads every export before it imports any, so that a faulty one changes nothing.
    pub(super) async fn load_into(
        &self,
        operator: &Operator,
        limits: &Limits,
    ) -> anyhow::Result<()> {
        let options = || self.formats.options(&[]);
        let vendors = (!self.vendors.is_empty())
            .then(|| read_vendors(&self.vendors, options()))
            .transpose()?;
        let history = (self.history.as_ref())
            .map(|path| read_export(path, options(), countersign_erp::read_history))
            .transpose()?;
        let orders = (self.orders.as_ref())
            .map(|path| read_export(path, options(), countersign_erp::read_orders))
            .transpose()?;
        if let Some(vendors) = vendors {
            operator.import_suppliers(&Imported::read(&vendors), false).await?;
        }
        if let Some(history) = history {
            operator.import_history(&history.records, false).await?;
        }
        if let Some(orders) = orders {
            operator.import_orders(&orders.records, false).await?;
        }
        if !self.habits.is_empty() {
            operator.attest(&habits::read(operator, &self.habits, limits).await?, false).await?;
        }
        Ok(())
    }
}

fn read_vendors(paths: &[PathBuf], mut options: Options) -> anyhow::Result<Export<Supplier>> {
    let files = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    options.file_names = paths.iter().map(|path| path.display().to_string()).collect();
    let export = countersign_erp::read_suppliers(&files, &options);
    export.inspect(warn_of_damaged_cells).with_context(|| cannot_import(&options))
}

fn read_export<T>(
    path: &Path,
    mut options: Options,
    parse: fn(&[u8], &Options) -> Result<Export<T>, Unreadable>,
) -> anyhow::Result<Export<T>> {
    options.file_names = vec![path.display().to_string()];
    let export = parse(&read(path)?, &options);
    export.inspect(warn_of_damaged_cells).with_context(|| cannot_import(&options))
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn cannot_import(options: &Options) -> String {
    format!("cannot import {}", options.file_names.join(" with "))
}

fn warn_of_damaged_cells<T>(export: &Export<T>) {
    for problem in &export.problems {
        eprintln!("warning: {}", inert(&problem.to_string()));
    }
}

fn describe_export<T>(export: &Export<T>, what: &str) -> String {
    let read = format!("Read {} {what} ({} columns).", export.records.len(), export.system);
    match inert(&export.unknown_columns.join(", ")).as_str() {
        "" => read,
        unknown => format!("{read}\nNot read: {unknown}. If one matters, name it with --map."),
    }
}

/// An account that the baseline lacks costs a callback later, and a callback needs a number.
fn describe_suppliers(suppliers: &[Supplier]) -> String {
    let with_account = suppliers.iter().filter(|it| !it.accounts.is_empty()).count();
    let with_phone = suppliers.iter().filter(|it| !it.phones.is_empty()).count();
    format!("With an account: {with_account}. With a phone number for callbacks: {with_phone}.")
}

fn describe_report(report: &ImportReport) -> String {
    let ImportReport { baseline, added, unchanged, blocked, new_terms, changes, notes, absent } =
        report;
    if *baseline {
        return "The store was empty, so this is the baseline: its accounts count as verified.\n\
                Import your paid history, and then have both checked with `vendors audit`."
            .into();
    }
    let waiting = changes.len();
    let counts = format!(
        "{added} new, {unchanged} unchanged, {blocked} blocked, {waiting} waiting for verification."
    );
    let each_edit = changes.iter().flat_map(|change| {
        change.edits.iter().map(|edit| inert(&format!("  {}: {edit}", change.supplier_name)))
    });
    let terms = (*new_terms > 0).then(|| format!("New payment terms: {new_terms}."));
    let notes = notes.iter().map(|note| inert(note)).chain(describe_absent(absent));
    [counts].into_iter().chain(terms).chain(each_edit).chain(notes).collect::<Vec<_>>().join("\n")
}

fn describe_absent(absent: &[Supplier]) -> Option<String> {
    const MOST_NAMED: usize = 10;
    let names: Vec<_> = absent.iter().take(MOST_NAMED).map(|it| it.name.as_str()).collect();
    let (count, names) = (absent.len(), inert(&names.join(", ")));
    let more = if count > MOST_NAMED { " and more" } else { "" };
    (count > 0).then(|| {
        format!("On file and not in this export: {count} ({names}{more}). Block any that have left, in the console.")
    })
}
