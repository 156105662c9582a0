//! Making one record of two that are the same company.

use countersign_domain::{
    id::SupplierId,
    name::name_key,
    supplier::{Retired, Supplier},
};
use countersign_store::Reader;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Detail;
use crate::{policy::Policy, refusal::Result};

/// The record that is to be merged into the change's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Merger {
    pub id: SupplierId,
    pub name: String,
    /// Of the record that stays, and of this one. People vouch for these two and no later ones.
    pub versions: (u32, u32),
    /// What the record that stays will gain.
    pub brings: Vec<Detail>,
}

impl Merger {
    pub(crate) fn of(kept: &Supplier, other: &Supplier) -> Self {
        // The bank knows an account by the name that it was verified under.
        let holders = other.accounts.iter().filter_map(|account| {
            let name = other.payee_of(account).to_owned();
            (name_key(&name) != name_key(&kept.name))
                .then(|| Detail::Holder { account: account.clone(), name })
        });
        let mut brings = Detail::all_of(other);
        brings.retain(|detail| !matches!(detail, Detail::Name(_) | Detail::Holder { .. }));
        brings.extend(holders.chain([Detail::OtherName(other.name.clone())]));
        brings.retain(|detail| match detail {
            Detail::Account(account) | Detail::Holder { account, .. } => {
                !kept.holds(account) && kept.retirement_of(account).is_none()
            }
            Detail::OtherName(name) if *name == kept.name => false,
            Detail::Address(_) | Detail::Postal { .. } => kept.address.is_none(),
            Detail::Country(_) => kept.country.is_none(),
            Detail::CompanyNumber(_) => kept.company_number.is_none(),
            _ => !detail.is_on(kept),
        });
        let versions = (kept.version, other.version);
        Self { id: other.id.clone(), name: other.name.clone(), versions, brings }
    }

    /// The numbers of the record that has been on file longer. Whoever got a second record onto the
    /// file must not be the one to say that it is the same company, whichever record is to stay.
    pub(crate) async fn phones_to_call(
        reader: &mut Reader,
        kept: &Supplier,
        other: &Supplier,
    ) -> Result<Vec<String>> {
        let is_older = seniority(reader, other).await? < seniority(reader, kept).await?;
        Ok(if is_older { other } else { kept }.phones.clone())
    }

    /// Why it cannot go ahead, in whole sentences.
    pub(crate) async fn obstacle(
        &self,
        reader: &mut Reader,
        kept_id: &SupplierId,
    ) -> Result<Option<String>> {
        if self.other(reader, kept_id).await?.is_none() {
            return Ok(Some(
                "One of the two records has changed since. Ask for the merge again.".into(),
            ));
        }
        // Such a rule would silently stop applying to their invoices.
        let (id, policy) = (&self.id, Policy::in_force(reader).await?);
        let quoted = [format!("'{id}'"), format!("\"{id}\"")];
        let rule = policy.rules.iter().find(|rule| quoted.iter().any(|id| rule.when.contains(id)));
        Ok(rule.map(|rule| {
            let name = &rule.name;
            format!("The policy’s rule “{name}” names {id}. Change the rule first, or keep that record instead.")
        }))
    }

    /// The other record, if both are still as they were.
    pub(super) async fn other(
        &self,
        reader: &mut Reader,
        kept_id: &SupplierId,
    ) -> Result<Option<Supplier>> {
        let (kept, other) = (reader.supplier(kept_id).await?, reader.supplier(&self.id).await?);
        let is_kept_as_it_was =
            kept.is_some_and(|it| it.id == *kept_id && it.version == self.versions.0);
        Ok(other
            .filter(|it| is_kept_as_it_was && it.id == self.id && it.version == self.versions.1))
    }

    /// A block or a retirement on either record holds for both.
    pub(super) fn absorb(&self, kept: &mut Supplier, other: &Supplier, now: Timestamp) {
        self.brings.iter().for_each(|detail| detail.clone().add_to(kept));
        for Retired { account, stamp } in &other.retired {
            Detail::Account(account.clone()).take_from(kept, stamp);
            if kept.retirement_of(account).is_none() {
                kept.retired.push(Retired { account: account.clone(), stamp: stamp.clone() });
            }
        }
        kept.other_ids.extend(other.ids().cloned());
        kept.distinct_from.extend(other.distinct_from.iter().cloned());
        kept.distinct_from.retain(|id| *id != kept.id && !kept.other_ids.contains(id));
        kept.confirmed_senders.extend(other.confirmed_senders.iter().cloned());
        kept.confirmed_senders.sort();
        kept.confirmed_senders.dedup();
        kept.blocked |= other.blocked;
        kept.blocked_by = kept.blocked_by.take().or(other.blocked_by.clone());
        kept.payment_method = kept.payment_method.or(other.payment_method);
        kept.terms_days = kept.terms_days.or(other.terms_days);
        kept.merged_at = Some(now);
    }
}

/// Lower for the older record. Of one day's, the baseline's is older: only it began with a number.
async fn seniority(reader: &mut Reader, supplier: &Supplier) -> Result<impl Ord + use<>> {
    let first = reader.supplier_versions(&supplier.id).await?.into_iter().next();
    Ok(first.map(|first| (first.effective_from, first.phones.is_empty())))
}
