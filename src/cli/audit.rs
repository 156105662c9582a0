//! `audit`: verifying and exporting the log.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context;
use countersign_store::{Store, notary::Keyring};

use super::{Outcome, Setting, terminal::json_line};
use crate::config::read_text;

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  countersign audit verify
  countersign audit export > log.jsonl")]
pub(super) enum Command {
    /// Check the log's chain and signatures, and exit 0 only if it is intact
    #[command(after_help = "\
Examples:
  countersign audit verify
  countersign audit verify --checkpoint last-month.json")]
    Verify {
        /// An earlier `audit checkpoint`, which the log must still reach
        #[arg(long, value_name = "FILE")]
        checkpoint: Option<PathBuf>,
    },
    /// Write the log as JSON Lines
    #[command(after_help = "\
Example:
  countersign audit export > log.jsonl")]
    Export,
    /// Print the signed end of the log, to keep somewhere else
    #[command(after_help = "\
Example:
  countersign audit checkpoint > this-month.json")]
    Checkpoint,
    /// Print the public key that the log and the approvals are signed under
    #[command(after_help = "\
Example:
  countersign audit key > public.key")]
    Key {
        /// Print the retired keys before it, each with the last entry that it signed
        #[arg(long)]
        all: bool,
    },
    /// Replace the key, and print the new public one. Stop every `serve` first
    #[command(after_help = "\
Example:
  countersign audit rotate-key > public.key")]
    RotateKey,
}

impl Command {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let location = &setting.location;
        if matches!(self, Self::RotateKey) && location.postgres.is_none() && location.exists() {
            location.ensure_sqlite_unused().await?;
        }
        let store = setting.existing_store().await?;
        match self {
            Self::Verify { checkpoint } => verify(&store, checkpoint).await?,
            Self::Export => export(&store).await?,
            Self::Checkpoint => json_line(&store.read().await?.checkpoint().await?)?,
            Self::Key { all } => {
                let Keyring { current, retired } = store.keyring()?;
                retired
                    .iter()
                    .filter(|_| all)
                    .for_each(|(last, key)| println!("{key} until entry {last}"));
                println!("{current}");
            }
            Self::RotateKey => {
                println!(
                    "{}",
                    setting.existing_operator().await?.rotate_key(&setting.location).await?
                );
                eprintln!(
                    "Copy console.key to each machine that runs serve, and make a new backup."
                );
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

async fn verify(store: &Store, checkpoint: Option<PathBuf>) -> anyhow::Result<()> {
    let kept = checkpoint.map(|path| read_text(&path)).transpose()?;
    let kept = kept
        .map(|json| serde_json::from_str(&json))
        .transpose()
        .context("--checkpoint takes a file that `audit checkpoint` wrote")?;
    let entries = store.verify_log(kept).await?.context("the audit log is broken")?;
    println!("The audit log is intact: {entries} entries.");
    Ok(())
}

async fn export(store: &Store) -> anyhow::Result<()> {
    let mut reader = store.read().await?;
    let mut page = reader.entries_after(i64::MIN).await?;
    while let Some(last) = page.last() {
        page.iter().try_for_each(json_line)?;
        page = reader.entries_after(last.seq).await?;
    }
    Ok(())
}
