//! A company's baseline, taken on the word of two people. It stands in for the callbacks of the
//! suppliers that an export brings to a file which is no longer empty. It never changes a bank.

use std::collections::BTreeMap;

use countersign_domain::{
    digest::sha256,
    id::{ChangeId, CompanyId},
};
use countersign_store::{Reader, audit::Event};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Change, ChangeState, Edit, Seconding, namesakes};
use crate::{ledger::Writer, refusal::Result, settings::Settings};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    pub company: CompanyId,
    /// Each with its digest, as the first person saw it.
    changes: BTreeMap<ChangeId, String>,
}

impl Baseline {
    /// What this company's exports ask for, and a baseline could verify.
    pub async fn possible(
        reader: &mut Reader,
        settings: &Settings,
        company: &CompanyId,
    ) -> Result<Self> {
        let (group, mut changes) = (settings.company_ids(), BTreeMap::new());
        for change in Change::open(reader, None).await? {
            let is_theirs = change.erp_id.iter().any(|id| id.place_among(&group).0 == *company);
            if is_theirs && change.is_a_first_entry(reader).await? {
                changes.insert(change.id.clone(), change.digest());
            }
        }
        Ok(Self { company: company.clone(), changes })
    }

    pub fn count(&self) -> usize {
        self.changes.len()
    }

    pub fn digest(&self) -> String {
        sha256(json!(self).to_string())
    }

    /// Those that nothing has happened to since, in order of their suppliers' names.
    pub async fn standing(&self, reader: &mut Reader) -> Result<Vec<Change>> {
        let mut standing = Vec::new();
        for (id, digest) in &self.changes {
            if let Some(change) = reader.get::<Change>(id).await?
                && change.digest() == *digest
                && change.is_a_first_entry(reader).await?
            {
                standing.push(change);
            }
        }
        standing.sort_by(|a, b| a.supplier_name.cmp(&b.supplier_name));
        Ok(standing)
    }

    pub(crate) async fn take(&self, writer: &mut Writer, second_person: &str) -> Result<()> {
        let changes = self.standing(writer).await?;
        let detail = json!({ "company": self.company, "changes": changes.len() });
        writer.audit(Event::new(format!("user:{second_person}"), "baseline.taken", "", detail));
        let (at, single_approver) = (writer.now(), writer.ledger.settings.people.single_approver);
        for mut change in changes {
            let by = second_person.to_owned();
            change.seconding =
                Some(Seconding { by, at, effective_at: at, single_approver, passkey: None });
            let record = Vec::from_iter(change.apply(writer).await?);
            writer.save_suppliers(&record).await?;
        }
        Ok(())
    }
}

impl Change {
    /// Whether it only fills in a supplier that has never had an account, with nothing against it.
    async fn is_a_first_entry(&self, reader: &mut Reader) -> Result<bool> {
        let is_plain = self.state == ChangeState::AwaitingCallback
            && self.cautions.is_empty()
            && self.edits.iter().all(|edit| matches!(edit, Edit::Add(_)));
        let supplier = if is_plain { reader.supplier(&self.supplier_id).await? } else { None };
        match supplier.filter(|it| it.accounts.is_empty() && it.retired.is_empty()) {
            // An account for a supplier's double is a bank change by another way.
            Some(newcomer) => Ok(namesakes(reader, &newcomer).await?.is_empty()),
            None => Ok(false),
        }
    }
}
