//! What a row of an export asks to have verified, and what it no longer asks for.

use countersign_domain::{
    name::name_key,
    supplier::{Supplier, name_keys},
};
use countersign_store::audit::Event;
use serde_json::json;

use super::{Import, row::Row};
use crate::{
    refusal::Result,
    suppliers::{Change, ChangeState, Detail, Edit, account_was, caution::denial_of, same_phone},
};

impl Import<'_> {
    /// Returns whether the row asks for anything. What waits already is not asked for again.
    pub(super) async fn request(&mut self, row: &Row<'_>, on_file: &Supplier) -> Result<bool> {
        let wanted = self.wanted(row, on_file).await?;
        let mut edits = Edit::additions(on_file, &wanted);
        let is_blocked_by_another =
            on_file.blocked_by.is_some() || row.elsewhere.iter().any(|listed| listed.blocked);
        if self.imported.states_blocks
            && on_file.blocked
            && !row.now.blocked
            && !is_blocked_by_another
        {
            edits.push(Edit::Unblock);
        }
        let is_asking = !edits.is_empty();

        for mut change in Change::open(self.writer, Some(&on_file.id)).await? {
            if self.takes_back(row.now, &change) {
                let stamp = self.stamp("A later export no longer asks for it.");
                change.end(self.writer, ChangeState::Lapsed, stamp).await?;
                self.note(on_file, "The export no longer asks for a change, so that has lapsed.");
            } else if edits.extract_if(.., |edit| change.has(edit)).count() > 0 {
                self.report.changes.push(change);
            }
        }
        if !edits.is_empty() {
            edits.extend(replaced_by(&edits, row, on_file));
            let change = Change::request(on_file, edits, self.actor, self.writer.now());
            let mut change = Change { erp_id: Some(row.now.id.clone()), ..change };
            self.warn_of_an_edited_account(&mut change, on_file);
            self.report.changes.push(change.file(self.writer).await?);
        }
        Ok(is_asking)
    }

    /// An insider needs no mail: they edit the account in the ERP, and change it back once it is paid.
    fn warn_of_an_edited_account(&mut self, change: &mut Change, on_file: &Supplier) {
        let had_one = !on_file.accounts.is_empty() || !on_file.retired.is_empty();
        let accounts: Vec<_> = change.new_accounts().cloned().collect();
        if had_one && !accounts.is_empty() {
            let detail = json!({ "change": change.id, "name": on_file.name, "accounts": accounts });
            self.writer.audit(Event::new(
                self.actor,
                "account.changed_in_erp",
                &on_file.id,
                detail,
            ));
            change.cautions.push(
                "This account was entered in the ERP, and nobody had asked for it here. Find out who \
                 entered it, and let someone else make the call."
                    .into(),
            );
        }
    }

    /// The row, without what it has no say in.
    async fn wanted(&mut self, row: &Row<'_>, on_file: &Supplier) -> Result<Supplier> {
        let mut wanted = row.now.clone();
        for account in row.now.accounts.iter().filter(|account| !on_file.holds(account)) {
            let retirement = on_file.retirement_of(account).filter(|_| row.before.has(account));
            let retired = retirement.map(|stamp| account_was("retired", account, stamp));
            if let Some(why) = denial_of(self.writer, account).await?.or(retired) {
                wanted.accounts.retain(|other| other != account);
                self.note(on_file, &format!("{why} It is left out. Take it out of the ERP too."));
            }
        }
        if wanted.id != on_file.id && name_keys(on_file).contains(&name_key(&wanted.name)) {
            wanted.name.clone_from(&on_file.name);
        } else if !row.leads {
            wanted.other_names.push(std::mem::replace(&mut wanted.name, on_file.name.clone()));
        }
        if !row.leads {
            wanted.address.take_if(|_| on_file.address.is_some());
            wanted.country.take_if(|_| on_file.country.is_some());
            wanted.company_number.take_if(|_| on_file.company_number.is_some());
        }
        Ok(wanted)
    }

    /// Whether an earlier export asked for this change under the row's id, and the row says otherwise.
    fn takes_back(&self, row: &Supplier, change: &Change) -> bool {
        let was_called =
            |phone: &str| change.callbacks.iter().any(|call| same_phone(phone, &call.number));
        let is_gainsaid = |edit: &Edit| match edit {
            Edit::Unblock => row.blocked,
            Edit::Add(Detail::Account(account)) => {
                self.speaks_of_accounts(row) && !row.holds(account)
            }
            // The caller added these.
            Edit::Add(Detail::Holder { .. }) => false,
            Edit::Add(Detail::Phone(phone)) if was_called(phone) => false,
            Edit::Add(Detail::OtherName(name)) if *name == row.name => false,
            Edit::Add(detail) => {
                !detail.is_on(row)
                    && Detail::all_of(row).iter().any(|it| it.label() == detail.label())
            }
            Edit::Remove(_) | Edit::Merge(_) => false,
        };
        change.erp_id.as_ref() == Some(&row.id) && change.edits.iter().any(is_gainsaid)
    }
}

/// An export that lacks a column says nothing about it, so only a detail that is replaced is removed.
fn replaced_by(edits: &[Edit], row: &Row, on_file: &Supplier) -> Vec<Edit> {
    let mut contacts = Detail::all_of(on_file);
    contacts.retain(|old| row.leads && old.is_contact() && !old.is_on(row.now));
    let has_successor = |old: &Detail| {
        edits.iter().any(|edit| matches!(edit, Edit::Add(new) if new.label() == old.label()))
    };
    let accounts = row.dropped.iter().cloned().map(Detail::Account);
    accounts.chain(contacts).filter(has_successor).map(Edit::Remove).collect()
}
