//! `demo`: the whole product on a throwaway store, with an invented company and its inbox.

use std::process::ExitCode;

use countersign_domain::case::Company;
use countersign_fleet::Crew;
use countersign_ledger::{
    People, Rails,
    people::{Role, generate_password},
};
use countersign_rails::{Pain001, Version};
use countersign_store::{
    audit::COMMAND_LINE,
    clock::Clock,
    messages::{Arrival, Channel},
};

use super::{Outcome, Setting, serve::Listen, signals::stop_signal, terminal};
use crate::{
    app,
    app::App,
    config::{CompanyTable, Config},
    investigator::Slot,
    server, world,
};

const LOGINS: [(&str, Role); 3] =
    [("admin", Role::Administrator), ("approver", Role::Approver), ("reviewer", Role::Reviewer)];

/// Investigate a dozen sample invoices, and serve the console. Nothing is kept or sent anywhere
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  countersign demo
  countersign demo --listen 127.0.0.1:9000")]
pub(super) struct Args {
    #[command(flatten)]
    listen: Listen,
}

impl Args {
    pub(super) async fn run(self, setting: Setting) -> Outcome {
        let (listener, stop) = (self.listen.bind().await?, stop_signal()?);
        let (company, inbox) = countersign_corpus::demo(Clock::default().today());
        let capabilities = setting.config.capabilities;
        let config = ready_to_pay(Config { capabilities, ..world::config(&company) });
        let operator = app::throwaway(&config).await?;
        world::load_records(&operator, &company).await?;
        let app = App::start(config, &operator, Crew::default()).await?;

        for sample in inbox {
            let arrival = Arrival::new(sample.bytes, Channel::Command, app.store.clock().now());
            let dossiers = app.investigator.investigate_now(arrival, COMMAND_LINE, Slot::default());
            for dossier in dossiers.await? {
                eprintln!(
                    "{} {}",
                    terminal::badge(dossier.level),
                    dossier.supplier_name().unwrap_or(&sample.name)
                );
            }
        }
        let password = generate_password();
        for (name, role) in LOGINS {
            operator.create_user(name, role, &password).await?;
        }
        println!(
            "\nURL:      http://{}\nLogin:    admin\nPassword: {password}",
            listener.local_addr()?
        );
        println!(
            "\nWhere it takes a second person, log in as approver or reviewer with the same password."
        );
        server::serve(app, listener, stop).await?;
        Ok(ExitCode::SUCCESS)
    }
}

/// So that a visitor can go from the inbox to a payment file in one sitting.
fn ready_to_pay(mut config: Config) -> Config {
    config.people = People { require_totp: false, cooling_off_hours: 0, ..People::default() };
    for Company { id, names, accounts, .. } in config.organisation.group() {
        let pain001 = names.first().zip(accounts.first()).map(|(name, account)| Pain001 {
            name: name.clone(),
            account: account.clone(),
            bic: None,
            country: None,
            address: None,
            version: Version::default(),
            banks: Default::default(),
        });
        let payments = Rails { pain001, ..Rails::default() };
        if id.is_main() {
            config.payments = payments;
        } else {
            config.companies.push(CompanyTable { id, payments, ..CompanyTable::default() });
        }
    }
    config
}
