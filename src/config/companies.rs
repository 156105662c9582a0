//! The `[[companies]]` tables: the group's companies besides the one called `main`.

use anyhow::ensure;
use countersign_domain::{
    account::Account,
    case::{Company, Organisation},
    id::CompanyId,
};
use countersign_ledger::Rails;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CompanyTable {
    pub id: CompanyId,
    pub name: String,
    #[serde(default)]
    pub other_names: Vec<String>,
    pub tax_id: Option<String>,
    #[serde(default)]
    pub accounts: Vec<Account>,
    #[serde(default)]
    pub mailboxes: Vec<String>,
    #[serde(default)]
    pub payments: Rails,
}

pub(super) fn join(organisation: &mut Organisation, tables: &[CompanyTable]) -> anyhow::Result<()> {
    ensure!(
        organisation.companies.is_empty(),
        "write each further company as [[companies]], and not under [organisation]"
    );
    for table in tables {
        let CompanyTable { id, name, other_names, tax_id, accounts, mailboxes, .. } = table.clone();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        ensure!(
            !id.is_empty() && id.chars().all(is_plain),
            "in [[companies]]: write the id `{id}` with letters, digits, - and _ alone"
        );
        ensure!(
            organisation.company(&id).is_none(),
            "in [[companies]]: the id `{id}` is taken; [organisation] is the company called main"
        );
        let names = [vec![name], other_names].concat();
        organisation.companies.push(Company { id, names, tax_id, accounts, mailboxes });
    }
    Ok(())
}
