//! The commands of whoever runs an installation.

mod doctor;
mod worker;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use super::{Outcome, Setting, signals::unless_stopped};
use crate::operations::{backup, init, init::Placed};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a commented configuration and the key, where there are none
    #[command(after_help = "\
Example:
  countersign init --data /var/lib/countersign")]
    Init,
    Doctor(doctor::Args),
    /// Investigate what `serve` has accepted, with no key and no payment credentials
    #[command(after_help = "\
Example:
  countersign worker --config /etc/countersign/worker.toml")]
    Worker,
    WorkerRole(worker::Role),
    /// Write a snapshot of the store, which may be in use, and its key
    #[command(after_help = "\
Example:
  countersign backup /srv/backups/2027-01-31")]
    Backup {
        /// A directory that does not exist yet
        #[arg(value_name = "DIR")]
        to: PathBuf,
    },
    /// Fill an empty store from a backup. It releases nothing until a person has reconciled it
    #[command(after_help = "\
Example:
  countersign restore /srv/backups/2027-01-31 --data /var/lib/countersign")]
    Restore {
        /// A directory that `backup` wrote
        #[arg(value_name = "DIR")]
        from: PathBuf,
    },
    /// Copy the SQLite store to the empty database that database.url names
    #[command(after_help = "\
Example:
  countersign copy-to-postgres --data /var/lib/countersign")]
    CopyToPostgres,
}

impl Command {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        match self {
            Self::Doctor(args) => return args.run(&setting).await,
            Self::Init => initialise(&setting)?,
            Self::Worker => worker::run(setting).await?,
            Self::WorkerRole(role) => role.run(&setting).await?,
            Self::Backup { to } => back_up(&setting, &to).await?,
            Self::Restore { from } => restore(&setting, &from).await?,
            Self::CopyToPostgres => copy_to_postgres(&setting).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn initialise(setting: &Setting) -> anyhow::Result<()> {
    let show = |placed| match placed {
        Placed::Written(path) => println!("Wrote {}", path.display()),
        Placed::Kept(path) => println!("Kept {}", path.display()),
    };
    show(init::configuration(&setting.location, setting.config_file.as_deref())?);
    show(init::key(&setting.location)?);
    println!("Next, edit the configuration. `countersign doctor` lists what is still missing.");
    Ok(())
}

async fn back_up(setting: &Setting, to: &Path) -> anyhow::Result<()> {
    let entries = unless_stopped(backup::back_up(&setting.location, to)).await?;
    println!("Wrote {}. Its audit log is intact: {entries} entries.", to.display());
    println!("It holds the key, so keep it as safe as the server.");
    Ok(())
}

async fn restore(setting: &Setting, from: &Path) -> anyhow::Result<()> {
    let entries = unless_stopped(backup::restore(&setting.config, from, &setting.location)).await?;
    println!("Restored. The audit log is intact: {entries} entries.");
    println!("Nothing can be released until an approver has reconciled the store with the bank.");
    Ok(())
}

async fn copy_to_postgres(setting: &Setting) -> anyhow::Result<()> {
    let (entries, retired) = backup::copy_to_postgres(&setting.location).await?;
    println!("Copied. The audit log is intact: {entries} entries.");
    println!("The SQLite file is out of use, and is now {}.", retired.display());
    Ok(())
}
