//! `retention`: legal holds, and what is due to be removed.

use std::process::ExitCode;

use anyhow::ensure;
use countersign_ledger::retention::{Expired, LegalHold};
use countersign_store::records::Listing;

use super::{Outcome, Setting, terminal::json_line};

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  countersign retention run --dry-run
  countersign retention hold tax-audit")]
pub(super) enum Command {
    /// Remove what is past its period now, and print each case's id. `serve` does this daily
    #[command(after_help = "\
Example:
  countersign retention run --dry-run")]
    Run {
        /// Only print them
        #[arg(long)]
        dry_run: bool,
    },
    /// Keep one case, one supplier's cases, or else everything, whatever its age
    #[command(after_help = "\
Examples:
  countersign retention hold tax-audit
  countersign retention hold brindle-dispute --supplier V1007")]
    Hold {
        /// What to call the hold
        name: String,
        /// The id in the address of the case's page
        #[arg(long, value_name = "ID", conflicts_with = "supplier")]
        case: Option<String>,
        /// The supplier's id
        #[arg(long, value_name = "ID")]
        supplier: Option<String>,
    },
    /// Print the legal holds, as JSON Lines
    #[command(after_help = "\
Example:
  countersign retention holds")]
    Holds,
    /// End a legal hold
    #[command(after_help = "\
Example:
  countersign retention lift tax-audit")]
    Lift {
        /// As `retention holds` shows it
        name: String,
    },
}

impl Command {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let operator = setting.existing_operator().await?;
        let ledger = operator.ledger();
        match self {
            Self::Run { dry_run } => {
                ensure!(
                    ledger.settings().retention.is_some(),
                    "everything is kept, since retention.years is not set"
                );
                let Expired { cases, proposals } = ledger.remove_expired(dry_run).await?;
                cases.iter().for_each(|id| println!("{id}"));
                let holds = ledger.read().await?.list::<LegalHold>(Listing::default()).await?.len();
                let done = if dry_run { "Would remove" } else { "Removed" };
                eprintln!(
                    "{done} the evidence of {} case(s), and {} proposal(s). Legal holds in force: {holds}.",
                    cases.len(),
                    proposals.len()
                );
            }
            Self::Hold { name, case, supplier } => {
                operator.place_hold(&name, case.map(Into::into), supplier.map(Into::into)).await?;
                println!("The hold is placed.");
            }
            Self::Holds => {
                let holds: Vec<LegalHold> = ledger.read().await?.list(Listing::default()).await?;
                holds.iter().try_for_each(json_line)?;
            }
            Self::Lift { name } => {
                operator.lift_hold(&name).await?;
                println!("The hold is lifted.");
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
