//! `token`: the API tokens.

use std::process::ExitCode;

use jiff::SignedDuration;

use super::{Outcome, Setting, terminal::json_line};
use crate::{
    store::records::Listing,
    tokens::{ApiToken, Scope},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a new token. It cannot be shown again
    Create {
        name: String,
        #[arg(long, required = true, num_args = 1.., value_delimiter = ',')]
        scope: Vec<Scope>,
        /// Let it expire after this many days
        #[arg(long, value_name = "DAYS")]
        expires_in: Option<u16>,
    },
    /// Print each token's name, scopes and expiry, as JSON Lines
    List,
    /// Revoke every token of this name
    Revoke { name: String },
}

impl Command {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let store = setting.store().await?;
        match self {
            Self::Create { name, scope, expires_in } => {
                let lifetime =
                    expires_in.map(|days| SignedDuration::from_hours(i64::from(days) * 24));
                println!("{}", ApiToken::create(&store, &name, &scope, lifetime).await?);
            }
            Self::List => {
                for ApiToken { name, scopes, expires_at, .. } in
                    store.read().await?.list(Listing::default()).await?
                {
                    json_line(
                        &serde_json::json!({ "name": name, "scopes": scopes, "expires_at": expires_at }),
                    )?;
                }
            }
            Self::Revoke { name } => {
                anyhow::ensure!(
                    ApiToken::revoke(&store, &name).await? > 0,
                    "no token is named {name}"
                );
                println!("Revoked {name}.");
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
