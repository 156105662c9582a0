//! `verify`: checking a downloaded case file, offline.

use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::Context;
use countersign_ledger::{case_file, case_file::Verified};
use countersign_store::notary::PublicKey;

use super::{Outcome, Setting, terminal::inert};
use crate::config::read_text;

/// Check a case file from the console with the public key
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign verify case.json --key \"$(cat public.key)\"
  countersign verify case.json --original invoice.eml")]
pub(super) struct Args {
    /// What "Case file" on a case's page downloads
    file: PathBuf,
    /// The key that `audit key` prints. Without it, the key is that of the store in --data
    #[arg(long, value_name = "HEX")]
    key: Option<PublicKey>,
    /// Write the original message to this file
    #[arg(long, value_name = "FILE")]
    original: Option<PathBuf>,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        // The file names a key too, but a forger's file would name the forger's.
        let key = match self.key {
            Some(key) => key,
            None => setting
                .existing_store()
                .await
                .context("give the public key with --key")?
                .public_key()?,
        };
        let Verified { file, dossier, original } =
            case_file::verify(&read_text(&self.file)?, &key)?;
        if let Some(path) = &self.original {
            fs::write(path, original)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        println!("Case {} is intact, as exported at {}.", inert(&file.case_id), file.exported_at);
        println!("{}: {}", dossier.level, inert(&dossier.reason));
        for entry in &file.audit {
            println!(
                "  {:>7} {:.0} {}",
                entry.seq,
                entry.at,
                inert(&format!("{:<24} {}", entry.actor, entry.action))
            );
        }
        Ok(ExitCode::SUCCESS)
    }
}
