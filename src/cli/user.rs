//! `user`: logins for the console. Whoever has the server's shell has its key, so these need no
//! second person.

use std::{io, process::ExitCode};

use countersign_ledger::people::{Amendment, Reset, Role, User, generate_password};
use countersign_store::records::Listing;

use super::{Outcome, Setting, terminal::inert};

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  countersign user create controller --role approver
  countersign user list")]
pub(super) enum Command {
    /// Create a login, and print its password
    #[command(after_help = "\
Examples:
  countersign user create controller --role approver
  countersign user create clerk --password-stdin < password.txt")]
    Create {
        /// What the person logs in with
        name: String,
        /// What they may do. Each role includes those before it
        #[arg(long, default_value = "reviewer")]
        role: Role,
        #[command(flatten)]
        password: Password,
    },
    /// List the logins
    #[command(after_help = "\
Example:
  countersign user list")]
    List,
    /// Give a login another role
    #[command(after_help = "\
Example:
  countersign user role clerk approver")]
    Role {
        /// The login
        name: String,
        /// Its new role
        role: Role,
    },
    /// Limit a login to the cases and runs of some of our companies
    #[command(after_help = "\
Examples:
  countersign user limit clerk main de
  countersign user limit clerk --all")]
    Limit {
        /// The login
        name: String,
        /// The ids of its companies. [organisation] is main
        #[arg(value_name = "COMPANY", required_unless_present = "all")]
        companies: Vec<String>,
        /// Lift the limit
        #[arg(long, conflicts_with = "companies")]
        all: bool,
    },
    /// Give a login a new password, remove its authenticator and passkeys, and enable it
    #[command(after_help = "\
Example:
  countersign user reset clerk")]
    Reset {
        /// The login
        name: String,
        #[command(flatten)]
        password: Password,
    },
    /// Approve what waits about a login, such as its first passkey, if nobody in the console can
    #[command(after_help = "\
Example:
  countersign user confirm controller")]
    Confirm {
        /// The login. Ask its owner first whether they did it themselves
        name: String,
    },
    /// Stop a login from being used. Its signatures on unreleased cases no longer count
    #[command(after_help = "\
Example:
  countersign user disable clerk")]
    Disable {
        /// The login
        name: String,
    },
}

#[derive(clap::Args)]
pub(super) struct Password {
    /// Read the password from standard input, in place of making one up
    #[arg(long)]
    password_stdin: bool,
}

impl Password {
    fn choose(&self) -> io::Result<String> {
        if self.password_stdin {
            io::stdin().lines().next().unwrap_or(Ok(String::new()))
        } else {
            Ok(generate_password())
        }
    }

    fn show(&self, password: &str) {
        if !self.password_stdin {
            println!("Password: {password}");
        }
    }
}

impl Command {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let operator = match self {
            Self::Create { .. } => setting.operator().await?,
            Self::List => setting.operator_or_empty().await?,
            _ => setting.existing_operator().await?,
        };
        match self {
            Self::Create { name, role, password } => {
                let chosen = password.choose()?;
                let user = operator.create_user(&name, role, &chosen).await?;
                println!("Login: {} ({role})", user.name);
                password.show(&chosen);
            }
            Self::List => {
                for user in operator.ledger().read().await?.list::<User>(Listing::default()).await?
                {
                    let factor =
                        if user.can_prove_itself() { "second factor" } else { "password only" };
                    let standing = if user.disabled { "disabled" } else { factor };
                    let limit: String =
                        user.companies.iter().map(|id| format!(" [{id}]")).collect();
                    println!("{:<24} {:<14} {standing}{limit}", user.name, user.role);
                }
            }
            Self::Role { name, role } => {
                operator.amend_user(&name, Amendment::SetRole(role)).await?;
                println!("Login: {name} ({role})");
            }
            Self::Limit { name, companies, all } => {
                let ids = companies.iter().map(|id| id.as_str().into()).collect();
                operator.amend_user(&name, Amendment::LimitTo(ids)).await?;
                println!(
                    "{name} works for {}.",
                    if all { "every company".into() } else { companies.join(", ") }
                );
            }
            Self::Reset { name, password } => {
                let chosen = password.choose()?;
                let reset = Amendment::Reset(Reset::to(&chosen).await?);
                operator.amend_user(&name, reset).await?;
                password.show(&chosen);
            }
            Self::Confirm { name } => {
                let done = operator.confirm_user(&name).await?;
                anyhow::ensure!(!done.is_empty(), "nothing about {name} waits for a second person");
                done.iter().for_each(|motion| println!("Done: {}", inert(motion)));
            }
            Self::Disable { name } => {
                operator.amend_user(&name, Amendment::Disable).await?;
                println!("Disabled {name}. `countersign user reset` enables it again.");
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
