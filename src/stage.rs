//! Sets a store up as one of the corpus's invented companies, for the demo, the red team and tests.

use countersign_corpus::World;
use countersign_erp::Options;

use crate::{
    config::{Config, Mail},
    store::{Store, audit::COMMAND_LINE, messages::Channel},
    suppliers,
};

pub fn config(world: &World) -> Config {
    let mail = Mail {
        trusted_authserv: world.trusted_authserv.clone(),
        behind_gateway: vec![Channel::Api],
    };
    Config { organisation: world.organisation.clone(), mail, ..Config::default() }
}

pub async fn load_records(store: &Store, world: &World) -> anyhow::Result<()> {
    let options = Options::default();
    let vendors = countersign_erp::read_suppliers(&[world.vendors_csv.as_bytes()], &options)?;
    let history = countersign_erp::read_history(world.history_csv.as_bytes(), &options)?;
    let mut writer = store.write().await?;
    suppliers::import(&mut writer, &vendors.records, COMMAND_LINE).await?;
    writer.add_paid(&history.records).await?;
    Ok(writer.commit().await?)
}
