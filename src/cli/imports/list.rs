//! `vendors list`: each supplier, with its verified accounts and those that wait.

use std::{collections::BTreeMap, io, io::Write, process::ExitCode};

use countersign_domain::{account::Account, id::SupplierId, supplier::Supplier};
use countersign_ledger::suppliers::Change;
use countersign_store::Reader;
use serde::Serialize;

use crate::cli::{
    Outcome,
    terminal::{inert, json_line},
};

const PAGE: i64 = 1000;

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    supplier: &'a Supplier,
    pending_accounts: &'a [Account],
}

pub(super) async fn suppliers(reader: &mut Reader, json: bool) -> Outcome {
    let mut pending: BTreeMap<SupplierId, Vec<Account>> = BTreeMap::new();
    for change in Change::open(reader, None).await? {
        pending
            .entry(change.supplier_id.clone())
            .or_default()
            .extend(change.new_accounts().cloned());
    }
    let mut page = reader.suppliers("", None, PAGE).await?;
    while let Some(last) = page.last() {
        for supplier in &page {
            let pending_accounts = pending.get(&supplier.id).map_or(&[][..], Vec::as_slice);
            let listed = Listed { supplier, pending_accounts };
            if json { json_line(&listed)? } else { writeln!(io::stdout(), "{}", listed.row())? }
        }
        page = reader.suppliers("", Some(&last.id), PAGE).await?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Listed<'_> {
    fn row(&self) -> String {
        let verified = self.supplier.accounts.iter().map(Account::to_string);
        let pending =
            self.pending_accounts.iter().map(|account| format!("{account} (not verified)"));
        let accounts = verified.chain(pending).collect::<Vec<_>>().join(", ");
        inert(&format!("{:<12} {:<40} {accounts}", self.supplier.id, self.supplier.name))
    }
}
