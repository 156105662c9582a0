//! `verify`: checking a downloaded case file, offline.

use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::{Context, ensure};
use countersign_ledger::{
    case_file,
    case_file::{PasskeyAct, Verified},
    people::Act,
};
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
    /// Insist that this person acted with this passkey, whose fingerprint you have from them
    #[arg(long, value_name = "LOGIN=FINGERPRINT", value_parser = pinned)]
    passkey: Vec<(String, String)>,
    /// Write the original message to this file
    #[arg(long, value_name = "FILE")]
    original: Option<PathBuf>,
}

fn pinned(written: &str) -> Result<(String, String), &'static str> {
    let (login, fingerprint) = written.split_once('=').ok_or("write it as LOGIN=FINGERPRINT")?;
    Ok((login.to_lowercase(), fingerprint.replace([' ', '-'], "").to_lowercase()))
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
        let acts = file.acts();
        for (login, _) in &self.passkey {
            ensure!(
                acts.iter().any(|act| act.by == *login),
                "nothing in this file was signed, approved or released by {login}"
            );
        }
        for PasskeyAct { by, passkey, .. } in &acts {
            let mut theirs = self.passkey.iter().filter(|(login, _)| login == by).peekable();
            let used = passkey.as_ref().map(|used| &used.fingerprint);
            let fits =
                theirs.peek().is_none() || theirs.any(|(_, fingerprint)| Some(fingerprint) == used);
            ensure!(fits, "something in the name of {by} was not done with that passkey");
        }
        if let Some(path) = &self.original {
            fs::write(path, original)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        println!("Case {} is intact, as exported at {}.", inert(&file.case_id), file.exported_at);
        println!("{}: {}", dossier.level, inert(&dossier.reason));
        for PasskeyAct { by, act, passkey, .. } in &acts {
            let did = match act {
                Act::Sign => "signed",
                Act::Release => "released",
                _ => "approved a change",
            };
            let how = passkey.as_ref().map_or("without a passkey".into(), |used| {
                format!("with the passkey {}", used.fingerprint)
            });
            println!("{} {did} {how}.", inert(by));
        }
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
