//! Wires the parts together for a process that holds the key.

use std::sync::Arc;

use countersign_fleet::{Crew, Fleet};
use countersign_inboxes::Intake;
use countersign_ledger::{Ledger, Operator};
use countersign_store::{Location, Store};

use crate::{
    config::Config,
    investigator::{Filer, Investigator},
    parser::Parser,
};

/// Each part is handed the handles that it needs, and none is handed this.
pub struct App {
    pub config: Config,
    pub ledger: Ledger,
    pub store: Store,
    pub fleet: Arc<Fleet>,
    pub intake: Intake,
    pub investigator: Arc<Investigator>,
    pub(crate) parser: Arc<Parser>,
}

impl App {
    pub async fn start(
        config: Config,
        operator: &Operator,
        crew: Crew,
    ) -> anyhow::Result<Arc<Self>> {
        let ledger = operator.ledger().clone();
        let store = ledger.store().clone();
        let investigator = Investigator::start(&config, crew, Filer::admitting(&ledger)).await?;
        Ok(Arc::new(Self {
            intake: Intake::new(store.clone(), &config.inboxes, config.limits.clone())?,
            fleet: investigator.fleet.clone(),
            parser: investigator.parser.clone(),
            config,
            ledger,
            store,
            investigator,
        }))
    }
}

/// Makes the store and its key if they are new.
pub async fn open(config: &Config, location: &Location) -> anyhow::Result<Operator> {
    Operator::open(location, config.ledger_settings(), Arc::new(Parser::new(&config.ocr))).await
}

/// An empty store that is deleted when its last handle is dropped.
pub async fn throwaway(config: &Config) -> anyhow::Result<Operator> {
    Operator::throwaway(config.ledger_settings(), Arc::new(Parser::new(&config.ocr))).await
}
