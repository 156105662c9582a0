//! `vendors`, `history` and `orders`: the records that come from the ERP.

mod audit;
mod list;
mod report;

use std::{fs, io, io::Write, path::PathBuf, process::ExitCode};

use anyhow::Context;
use countersign_domain::id::CompanyId;
use countersign_erp::{Extract, ExtractKind, Options};
use countersign_inboxes::Limits;
use countersign_ledger::{Operator, erp::Taken};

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
    Audit(audit::Args),
}

#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  countersign history import paid.csv")]
pub(super) enum History {
    /// Import an export of paid and unpaid invoices (CSV or xlsx)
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

#[derive(Default, clap::Args)]
pub(super) struct Formats {
    /// How to read 01/02/2026, in an export where no other row settles it
    #[arg(long, value_name = "ORDER", value_parser = ["day-first", "month-first"])]
    dates: Option<String>,
    /// The decimal mark, in an export where no row settles it
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,
}

/// Records for a command that investigates.
#[derive(Default, clap::Args)]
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
    async fn import(&self, kind: ExtractKind, paths: &[PathBuf], setting: &Setting) -> Outcome {
        let operator = if self.dry_run {
            setting.operator_or_empty().await
        } else {
            setting.operator().await
        }?;
        operator.ledger().settings().company(&self.company)?;
        let extract = read(kind, paths, self.formats.options(&self.map))?;
        let taken = operator.import(&extract, &self.company, self.dry_run).await?;
        writeln!(io::stdout(), "{}", report::describe(&extract, &taken))?;
        warn_of(&taken);
        if self.dry_run {
            writeln!(io::stdout(), "This was a dry run: nothing was changed.")?;
        } else if matches!(taken, Taken::Suppliers(report) if report.baseline) {
            writeln!(io::stdout(), "\nAn audit of the baseline")?;
            audit::print(&Audit::of(operator.ledger(), &setting.config.lookups).await?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Vendors {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        match self {
            Self::Import { files, flags } => {
                flags.import(ExtractKind::Suppliers, &files, &setting).await
            }
            Self::Audit(args) => args.run(setting).await,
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
        flags.import(ExtractKind::Bills, &[file], &setting).await
    }
}

impl Orders {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let Self::Import { file, flags } = self;
        flags.import(ExtractKind::Orders, &[file], &setting).await
    }
}

impl Records {
    pub(super) fn are_given(&self) -> bool {
        let Self { vendors, history, orders, habits, formats: _ } = self;
        vendors.iter().chain(history).chain(orders).chain(habits).next().is_some()
    }

    /// Reads every export before it imports any, so that a faulty one changes nothing.
    pub(super) async fn load_into(
        &self,
        operator: &Operator,
        limits: &Limits,
    ) -> anyhow::Result<()> {
        let paths = [&self.vendors[..], self.history.as_slice(), self.orders.as_slice()];
        let given = ExtractKind::ALL.into_iter().zip(paths).filter(|(_, paths)| !paths.is_empty());
        let extracts = given.map(|(kind, paths)| read(kind, paths, self.formats.options(&[])));
        for extract in extracts.collect::<anyhow::Result<Vec<_>>>()? {
            warn_of(&operator.import(&extract, &CompanyId::main(), false).await?);
        }
        if !self.habits.is_empty() {
            operator.attest(&habits::read(operator, &self.habits, limits).await?, false).await?;
        }
        Ok(())
    }
}

fn warn_of(taken: &Taken) {
    if let Taken::Rows { caution: Some(caution), .. } = taken {
        eprintln!("warning: {}", inert(caution));
    }
}

fn read(kind: ExtractKind, paths: &[PathBuf], mut options: Options) -> anyhow::Result<Extract> {
    let bytes_of =
        |path: &PathBuf| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let files = paths.iter().map(bytes_of).collect::<Result<Vec<_>, _>>()?;
    options.file_names = paths.iter().map(|path| path.display().to_string()).collect();
    let extract = kind.read(&Vec::from_iter(files.iter().map(Vec::as_slice)), &options);
    let extract =
        extract.with_context(|| format!("cannot import {}", options.file_names.join(" with ")))?;
    for problem in extract.problems() {
        eprintln!("warning: {}", inert(&problem.to_string()));
    }
    Ok(extract)
}
