//! Sets a store up as one of the corpus's invented companies, for the demo, the red team and tests.

use countersign_corpus::World;
use countersign_erp::Options;
use countersign_ledger::{Operator, suppliers::Imported};
use countersign_store::messages::Channel;

use crate::config::{Config, Mail};

pub fn config(world: &World) -> Config {
    let mail = Mail {
        trusted_authserv: world.trusted_authserv.clone(),
        behind_gateway: vec![Channel::Api],
    };
    Config { organisation: world.organisation.clone(), mail, ..Config::default() }
}

pub async fn load_records(operator: &Operator, world: &World) -> anyhow::Result<()> {
    let options = Options::default();
    let vendors = countersign_erp::read_suppliers(&[world.vendors_csv.as_bytes()], &options)?;
    let history = countersign_erp::read_history(world.history_csv.as_bytes(), &options)?;
    operator.import_suppliers(&Imported::read(&vendors), false).await?;
    operator.import_history(&history.records, false).await?;
    if let Some(orders) = &world.orders_csv {
        let orders = countersign_erp::read_orders(orders.as_bytes(), &options)?;
        operator.import_orders(&orders.records, false).await?;
    }
    Ok(())
}
