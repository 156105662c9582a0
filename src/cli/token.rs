//! `token`: the API tokens.

use std::process::ExitCode;

use countersign_store::{
    records::Listing,
    tokens::{ApiToken, Scope},
};
use jiff::SignedDuration;
use serde_json::json;

use super::{Outcome, Setting, terminal::json_line};

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  countersign token create mailroom --scope inbox
  countersign token revoke mailroom")]
pub(super) enum Command {
    /// Print a new token. It cannot be shown again
    // The usual order would make the name one more scope.
    #[command(override_usage = "countersign token create <NAME> --scope <SCOPE>... [OPTIONS]")]
    #[command(after_help = "\
Examples:
  countersign token create mailroom --scope inbox
  countersign token create reports --scope read --expires-in 90")]
    Create {
        /// What the audit log calls whoever uses it
        name: String,
        /// What it may do
        #[arg(long, required = true, num_args = 1.., value_delimiter = ',')]
        scope: Vec<Scope>,
        /// Let it expire after this many days
        #[arg(long, value_name = "DAYS")]
        expires_in: Option<u16>,
    },
    /// Print each token's name, scopes and expiry, as JSON Lines
    #[command(after_help = "\
Example:
  countersign token list")]
    List,
    /// Revoke every token of this name
    #[command(after_help = "\
Example:
  countersign token revoke mailroom")]
    Revoke {
        /// As `token list` shows it
        name: String,
    },
}

impl Command {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let operator = match self {
            Self::Create { .. } => setting.operator().await?,
            Self::List => setting.operator_or_empty().await?,
            Self::Revoke { .. } => setting.existing_operator().await?,
        };
        match self {
            Self::Create { name, scope, expires_in } => {
                let lifetime =
                    expires_in.map(|days| SignedDuration::from_hours(i64::from(days) * 24));
                println!("{}", operator.create_token(&name, &scope, lifetime).await?);
            }
            Self::List => {
                let tokens = operator.ledger().read().await?.list(Listing::default()).await?;
                for ApiToken { name, scopes, expires_at, .. } in tokens {
                    json_line(
                        &json!({ "name": name, "scopes": scopes, "expires_at": expires_at }),
                    )?;
                }
            }
            Self::Revoke { name } => {
                anyhow::ensure!(
                    operator.revoke_token(&name).await? > 0,
                    "no token is named {name}"
                );
                println!("Revoked {name}.");
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
