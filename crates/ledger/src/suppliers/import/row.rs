//! One row of an export: whose record it is, and what it does to that record at once.

use countersign_domain::{
    account::Account,
    supplier::{Stamp, Supplier},
};
use countersign_store::audit::Event;
use serde_json::json;

use super::Import;
use crate::{
    refusal::{Refusal, Result},
    suppliers::{
        Restriction,
        listed::Listed,
        namesakes::{are_one_company, namesakes},
        unverified_record,
    },
};

/// A row, set against its record and against what the ERPs said before.
pub(super) struct Row<'a> {
    pub(super) now: &'a Supplier,
    pub(super) before: Listed,
    /// What was said under the record's other ids.
    pub(super) elsewhere: Vec<Listed>,
    /// Of a record's several ids, only one may change what it has just one of, such as its name.
    pub(super) leads: bool,
    /// The verified accounts that it has listed, and that no ERP lists now.
    pub(super) dropped: Vec<Account>,
}

impl Import<'_> {
    pub(super) async fn take(&mut self, now: &Supplier) -> Result<()> {
        let known = self.writer.supplier(&now.id).await?;
        let is_known = known.is_some();
        let on_file = match known {
            Some(on_file) => on_file,
            None => self.file_under_a_new_id(now).await?,
        };
        let row = self.set_against(now, &on_file).await?;
        let updated = self.update(&row, &on_file).await?;
        let is_asking = self.request(&row, &updated).await?;
        if is_known && !is_asking && updated == on_file {
            self.report.unchanged += 1;
        }
        self.remember(&row, &updated).await
    }

    /// As a further id of the record that it is, or else as a record with nothing verified.
    async fn file_under_a_new_id(&mut self, row: &Supplier) -> Result<Supplier> {
        let alike = namesakes(self.writer, row).await?;
        // An ERP that lists both takes them for two.
        let is_it = |other: &&Supplier| {
            are_one_company(row, other) && other.ids().all(|id| !self.row_ids.contains(id))
        };
        let (same, Supplier { name, id, .. }) = (Vec::from_iter(alike.iter().filter(is_it)), row);
        let record = if let [same] = same[..] {
            let note = format!("{name} ({id}) is on file as {} ({}).", same.name, same.id);
            self.report.notes.push(format!("{note} That record now has both ids."));
            let detail = json!({ "id": id });
            self.writer.audit(Event::new(self.actor, "supplier.id_added", &same.id, detail));
            let other_ids = same.other_ids.iter().chain([id]).cloned().collect();
            Supplier { other_ids, ..same.clone() }
        } else {
            self.report.notes.extend(alike.iter().map(|other| {
                let note = format!("{name} ({id}) is new, and like {} ({}).", other.name, other.id);
                format!("{note} If they are one company, merge them.")
            }));
            self.report.added += 1;
            unverified_record(row)
        };
        self.writer.save_suppliers(&[record]).await?;
        self.writer.supplier(id).await?.ok_or(Refusal::NotFound("supplier"))
    }

    async fn set_against<'a>(&mut self, now: &'a Supplier, on_file: &Supplier) -> Result<Row<'a>> {
        let (before, mut elsewhere) = (Listed::under(self.writer, &now.id).await?, Vec::new());
        for id in on_file.ids().filter(|id| **id != now.id) {
            elsewhere.push(Listed::under(self.writer, id).await?);
        }
        let is_first = self.met.insert(on_file.id.clone());
        let stands_in =
            is_first && self.imported.company.is_main() && !self.row_ids.contains(&on_file.id);
        let mut dropped = on_file.accounts.clone();
        dropped.retain(|account| {
            self.speaks_of_accounts(now)
                && before.has(account)
                && !now.holds(account)
                && elsewhere.iter().all(|listed| !listed.has(account))
        });
        Ok(Row { now, before, elsewhere, leads: now.id == on_file.id || stands_in, dropped })
    }

    pub(super) fn speaks_of_accounts(&self, row: &Supplier) -> bool {
        !row.accounts.is_empty() || self.states_accounts && !self.imported.is_damaged
    }

    /// None of this can send money anywhere new.
    async fn update(&mut self, row: &Row<'_>, on_file: &Supplier) -> Result<Supplier> {
        let (now, mut updated) = (row.now, on_file.clone());
        if row.leads {
            updated.payment_method = now.payment_method.or(on_file.payment_method);
            updated.terms_days = now.terms_days.or(on_file.terms_days);
        }
        self.report.new_terms += usize::from(updated != *on_file);
        if on_file.postal.is_none() && on_file.address == now.address {
            updated.postal.clone_from(&now.postal);
        }
        // An ERP keeps its duplicate blocked for good, which must not undo each lifting here.
        if now.blocked && !on_file.blocked && (row.leads || !row.before.blocked) {
            let stamp = self.stamp("The export shows it as blocked.");
            Restriction::Block.impose(self.writer, &mut updated, &stamp).await?;
            self.report.blocked += 1;
        }
        // Beside a new account it may be a fraud's doing, which the callback will tell.
        if now.accounts.iter().all(|account| on_file.holds(account)) {
            for account in &row.dropped {
                let stamp = self.stamp("It has left the export.");
                Restriction::Retire(account.clone())
                    .impose(self.writer, &mut updated, &stamp)
                    .await?;
                let note = format!("Account {account} has left the export, and is retired.");
                self.note(on_file, &note);
            }
        }
        if updated != *on_file {
            self.writer.save_suppliers(std::slice::from_ref(&updated)).await?;
        }
        Ok(updated)
    }

    async fn remember(&mut self, row: &Row<'_>, on_file: &Supplier) -> Result<()> {
        let mut listed = row.before.clone();
        if self.speaks_of_accounts(row.now) {
            let still_verified = row.dropped.iter().filter(|account| on_file.holds(account));
            listed.accounts = row.now.accounts.iter().chain(still_verified).cloned().collect();
        }
        if self.imported.states_blocks {
            listed.blocked = row.now.blocked;
        }
        if listed != row.before {
            self.writer.put(&listed).await?;
        }
        Ok(())
    }

    pub(super) fn stamp(&self, reason: &str) -> Stamp {
        Stamp { by: self.actor.to_owned(), at: self.writer.now(), reason: reason.to_owned() }
    }

    pub(super) fn note(&mut self, supplier: &Supplier, sentence: &str) {
        self.report.notes.push(format!("{}: {sentence}", supplier.name));
    }
}
