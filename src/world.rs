//! Sets a store up as one of the corpus's invented companies, for the demo, the red team and tests.

use countersign_corpus::World;
use countersign_domain::id::CompanyId;
use countersign_erp::{ExtractKind, Options};
use countersign_ledger::Operator;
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
    let files = [Some(&world.vendors_csv), Some(&world.history_csv), world.orders_csv.as_ref()];
    for (kind, file) in ExtractKind::ALL.into_iter().zip(files) {
        if let Some(file) = file {
            let extract = kind.read(&[file.as_bytes()], &Options::default())?;
            operator.import(&extract, &CompanyId::main(), false).await?;
        }
    }
    Ok(())
}
