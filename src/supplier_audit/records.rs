//! What the records show by themselves.

use std::collections::BTreeMap;

use countersign_domain::{
    account::{Account, Scheme},
    id::SupplierId,
    name::name_key,
    supplier::Supplier,
};
use countersign_ledger::suppliers::namesakes;
use countersign_store::{Reader, Result};

use super::{Audit, Concern};

impl Audit {
    /// Returns each pair once, the lower id first.
    pub(super) async fn find_namesakes(
        &mut self,
        reader: &mut Reader,
        suppliers: &[Supplier],
    ) -> Result<Vec<[SupplierId; 2]>> {
        let mut pairs = BTreeMap::new();
        for supplier in suppliers {
            for other in namesakes(reader, supplier).await? {
                let mut pair = [supplier.clone(), other];
                pair.sort_by(|one, other| one.id.cmp(&other.id));
                pairs.insert(pair.each_ref().map(|it| it.id.clone()), pair);
            }
        }
        for [one, other] in pairs.values() {
            let text = format!(
                "{} ({}) and {} ({}) may be one company.",
                one.name, one.id, other.name, other.id
            );
            self.report(Concern::Duplicate, &[one, other], text);
        }
        Ok(pairs.into_keys().collect())
    }

    /// A factor's account, which each record has under the factor's name, is no finding.
    pub(super) fn find_shared_accounts(&mut self, suppliers: &[Supplier]) {
        let mut by_account: BTreeMap<String, (&Account, Vec<&Supplier>)> = BTreeMap::new();
        for supplier in suppliers {
            for account in &supplier.accounts {
                by_account.entry(account.key()).or_insert((account, Vec::new())).1.push(supplier);
            }
        }
        for (account, holders) in by_account.into_values() {
            let mut payees: Vec<_> =
                holders.iter().map(|it| name_key(it.payee_of(account))).collect();
            payees.dedup();
            if payees.len() > 1 {
                let names: Vec<_> = holders.iter().map(|it| it.name.as_str()).collect();
                let text = format!("Account {account} is on file for {}.", names.join(" and "));
                self.report(Concern::SharedAccount, &holders, text);
            }
        }
    }

    pub(super) fn look_over(&mut self, supplier: &Supplier) {
        let name = &supplier.name;
        for account in &supplier.accounts {
            if !account.checks_out() {
                self.report(
                    Concern::CheckDigits,
                    &[supplier],
                    format!("{name} has account {account}."),
                );
            }
            if let Some((home, bank)) = supplier.country.as_deref().zip(country_of(account))
                && home != bank
            {
                let text = format!("{name} is in {home}, and its account {account} is in {bank}.");
                self.report(Concern::BankAbroad, &[supplier], text);
            }
        }
        if supplier.phones.is_empty() && !supplier.accounts.is_empty() {
            self.report(
                Concern::NoPhone,
                &[supplier],
                format!("{name} has an account and no number."),
            );
        }
    }
}

fn country_of(account: &Account) -> Option<&str> {
    match account {
        Account::Iban(iban) => iban.get(..2),
        Account::Numbered { scheme, bank, .. } => match scheme {
            Scheme::Aba => Some("US"),
            Scheme::SortCode => Some("GB"),
            Scheme::Bsb => Some("AU"),
            Scheme::Ifsc => Some("IN"),
            Scheme::Blz => Some("DE"),
            Scheme::Swift => bank.get(4..6),
        },
        Account::PayPal(_) => None,
    }
}
