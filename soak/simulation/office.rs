//! The product on a throwaway store, with everyone logged in.

use std::sync::Arc;

use anyhow::Result;
use countersign::{
    app,
    config::Config,
    investigator::{Filer, Investigator, Slot},
};
use countersign_domain::supplier::Supplier;
use countersign_ledger::{
    Human, Ledger, Operator,
    human::Credentials,
    people::{Reset, Role},
    refusal,
    suppliers::Imported,
};
use countersign_store::{
    audit::COMMAND_LINE,
    messages::{Arrival, Channel},
    records::{Attested, Listing},
};
use jiff::civil::Date;
use tokio::sync::OnceCell;

use super::{
    company::{PEOPLE, Person, Rank, VENDORS, Vendor, configuration},
    crew::Orders,
    post::Letter,
};

const PASSWORD: &str = "correct horse battery";

pub(super) struct Office {
    pub(super) operator: Operator,
    /// In the order of [`PEOPLE`]. Someone who is disabled keeps their handle, and goes on trying.
    pub(super) people: Vec<Human>,
    pub(super) orders: Orders,
    /// The date of every invoice.
    pub(super) first_day: Date,
    server: Arc<Investigator>,
    worker: Arc<Investigator>,
}

impl Office {
    pub(super) async fn open() -> Result<Self> {
        let config = Config::parse(&configuration())?;
        let (operator, orders) = (app::throwaway(&config).await?, Orders::default());
        let ledger = operator.ledger();
        let keyless = Filer::unadmitted(&ledger.store().clone().without_notary());
        let mut office = Self {
            server: Investigator::start(&config, orders.crew(), Filer::admitting(ledger)).await?,
            worker: Investigator::start(&config, orders.crew(), keyless).await?,
            first_day: ledger.clock().today(),
            people: Vec::new(),
            operator,
            orders,
        };
        let baseline: Vec<_> = VENDORS.iter().map(|vendor| record(vendor, None)).collect();
        office.operator.import_suppliers(&Imported::of(&baseline)).await?;
        for (person, (name, rank)) in PEOPLE.into_iter().enumerate() {
            let role = match rank {
                Rank::Viewer => Role::Viewer,
                Rank::Reviewer => Role::Reviewer,
                Rank::Approver => Role::Approver,
                Rank::Administrator => Role::Administrator,
            };
            office.operator.create_user(name, role, PASSWORD).await?;
            office.people.push(office.log_in(person).await?);
        }
        Ok(office)
    }

    pub(super) fn ledger(&self) -> &Ledger {
        self.operator.ledger()
    }

    pub(super) async fn log_in(&self, person: Person) -> Result<Human> {
        let (name, password) = (PEOPLE[person].0.into(), PASSWORD.into());
        let credentials = Credentials { name, password, code: String::new() };
        let secret = self.ledger().log_in(&credentials).await?;
        Ok(Human::from_session(self.ledger(), &secret).await?)
    }

    /// Gives the ids of the letter's cases.
    pub(super) async fn receive(&self, letter: &Letter, by_worker: bool) -> Result<Vec<String>> {
        let now = self.ledger().clock().now();
        let arrival = Arrival::new(letter.mail(self.first_day), Channel::Command, now);
        let investigator = if by_worker { &self.worker } else { &self.server };
        let dossiers = investigator.investigate_now(arrival, COMMAND_LINE, Slot::default()).await?;
        Ok(dossiers.iter().map(|dossier| dossier.id.to_string()).collect())
    }

    /// Newest first.
    pub(super) async fn list<T: Attested>(&self, listing: Listing<'_>) -> Result<Vec<T>> {
        Ok(self.ledger().read().await?.list(listing).await?)
    }
}

/// Hashed once for all walks, since a hash costs as much as several steps.
pub(super) async fn password_reset() -> refusal::Result<Reset> {
    static RESET: OnceCell<Reset> = OnceCell::const_new();
    RESET.get_or_try_init(|| Reset::to(PASSWORD)).await.cloned()
}

/// The supplier as the ERP exports it, perhaps with one more account.
pub(super) fn record(vendor: &Vendor, further_account: Option<&str>) -> Supplier {
    let accounts = [vendor.accounts[0]].into_iter().chain(further_account);
    Supplier {
        id: vendor.id.into(),
        name: vendor.name.into(),
        country: Some("NL".into()),
        domains: vec![vendor.domain.into()],
        emails: vec![format!("accounts@{}", vendor.domain)],
        phones: vec![vendor.phone.into()],
        accounts: accounts.flat_map(str::parse).collect(),
        ..Supplier::default()
    }
}
