//! `habits`: teaching each supplier's ways from a past mailbox.

use std::{io, io::Write, path::PathBuf, process::ExitCode};

use countersign_domain::id::SupplierId;
use countersign_inboxes::Limits;
use countersign_ledger::{Operator, PassedOver, PastMail};
use futures_util::{StreamExt, stream};

use super::{
    Outcome, Setting,
    archive::Archive,
    batch::{Age, Input, read_within},
    terminal,
};

const IN_FLIGHT: usize = 8;

#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  countersign habits learn paid-invoices.mbox")]
pub(super) enum Command {
    /// Learn how each supplier's invoices are made, from past mail that you vouch for
    ///
    /// Give it only mail whose invoices you know to have been genuine. No case is opened, and nothing
    /// becomes payable.
    #[command(after_help = "\
Examples:
  countersign habits learn --dry-run paid-invoices.mbox
  countersign habits learn mail/2025 mail/2026")]
    Learn {
        #[arg(required = true, value_name = "FOLDER|MBOX")]
        paths: Vec<PathBuf>,
        /// Say what would be learned, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Forget what past mail taught about one supplier
    #[command(after_help = "\
Example:
  countersign habits forget V1001")]
    Forget {
        /// The supplier's id, as `vendors list` prints it
        supplier: SupplierId,
    },
}

impl Command {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let operator = setting.existing_operator().await?;
        let summary = match self {
            Self::Learn { paths, dry_run } => {
                let past = read(&operator, &paths, &setting.config.limits).await?;
                let added = operator.attest(&past, dry_run).await?;
                let (known, suppliers) = (past.invoices() - added, past.suppliers().len());
                let caveat =
                    if dry_run { "\nThis was a dry run: nothing was changed." } else { "" };
                format!(
                    "Invoices to learn from: {added} new, {known} known already. Suppliers: {suppliers}.{caveat}"
                )
            }
            Self::Forget { supplier } => {
                let forgotten = operator.forget_past_mail(&supplier).await?;
                format!(
                    "Forgot {forgotten} past invoices. Those that people signed here still count."
                )
            }
        };
        writeln!(io::stdout(), "{summary}")?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Names each file that it passes over, unless that is only for having no invoice.
pub(super) async fn read(
    operator: &Operator,
    paths: &[PathBuf],
    limits: &Limits,
) -> anyhow::Result<PastMail> {
    let archive = Archive::gather(paths, limits)?;
    let (bar, now) =
        (terminal::progress_bar(archive.mails.len())?, operator.ledger().clock().now());
    let read_one = async |Input { name, path, age }: &Input| {
        let pass_over = |why: String| {
            bar.suspend(|| eprintln!("Passed over {}: {why}.", terminal::inert(name)));
        };
        let Ok(original) = read_within(path, limits).map_err(|why| pass_over(format!("{why:#}")))
        else {
            return anyhow::Ok(PastMail::default());
        };
        let sent = if let Age::SentAt(sent) = age { now.min(*sent) } else { now };
        let (past, passed_over) = operator.read_past_mail(original.into(), sent).await?;
        let worth_saying = passed_over.iter().filter(|why| **why != PassedOver::NoInvoice);
        worth_saying.for_each(|why| pass_over(why.to_string()));
        Ok(past)
    };
    let mut past = PastMail::default();
    let mut mails = stream::iter(&archive.mails).map(read_one).buffered(IN_FLIGHT);
    while let Some(mail) = mails.next().await {
        past.extend(mail?);
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(past)
}
