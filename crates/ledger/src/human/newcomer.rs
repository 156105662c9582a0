//! Adding a supplier, from a case or by hand. It is filed with nothing verified.

use countersign_domain::{
    id::{CompanyId, SupplierId},
    signal::Level,
    supplier::{Supplier, identifies},
};
use countersign_store::random;
use serde::Deserialize;
use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::{Correction, Review},
    ledger::Writer,
    people::Role,
    refusal::{Refusal, Result, require, stated, stated_if_any},
    suppliers::{Change, Detail, Edit, namesakes, unverified_record},
};

/// A supplier that is not on file yet, as a person typed it. Only the name is needed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Newcomer {
    pub name: String,
    /// The ERP's id for it. Without one, it gets a random one.
    pub id: String,
    /// Whose ERP that is, if not the main company's.
    pub company: Option<CompanyId>,
    /// The address that its invoices come from.
    pub email: String,
    pub account: String,
    /// The name on that account, if it is not the supplier's own.
    pub holder: String,
    pub tax_id: String,
    pub street: String,
    pub postcode: String,
    pub town: String,
    pub country: String,
    /// The records like it that the person has seen, and says are other companies.
    pub distinct_from: Vec<SupplierId>,
}

impl Newcomer {
    /// The record that it would have, once all of it is verified.
    pub fn record(&self) -> Result<Supplier> {
        let given = |text: &str, what| {
            stated_if_any(text, what).map(|text| Some(text).filter(|text| !text.is_empty()))
        };
        let id = match given(&self.id, "the id")? {
            Some(id) => SupplierId::from(id)
                .in_erp_of(&self.company.clone().unwrap_or_else(CompanyId::main)),
            None => format!("S-{}", random::hex::<4>()).into(),
        };
        let name = stated(&self.name, "the supplier's name")?;
        let mut record = Supplier { id, name, ..Supplier::default() };

        let mut details =
            Vec::from_iter(given(&self.email.to_lowercase(), "the address")?.map(Detail::Email));
        if let Some(account) = given(&self.account, "the account")? {
            let account = account.parse().map_err(|why| Refusal::Invalid(format!("{why}")))?;
            details.extend(Detail::account(account, &self.holder)?);
        }
        let tax_id = self.tax_id.split_whitespace().collect::<String>().to_uppercase();
        details.extend(given(&tax_id, "the tax number")?.map(Detail::TaxId));
        details.extend(given(&self.country.to_uppercase(), "the country")?.map(Detail::Country));
        if [&self.street, &self.postcode, &self.town].iter().any(|part| !part.trim().is_empty()) {
            details.push(Detail::address(&self.street, &self.postcode, &self.town)?);
        }
        for detail in details {
            detail.vet()?;
            detail.add_to(&mut record);
        }
        Ok(record)
    }
}

impl Review {
    /// The record of a supplier that this case would bring.
    pub fn as_newcomer(&self, mut typed: Supplier) -> Supplier {
        let fields = &self.dossier.fields;
        let tax_id = fields.tax_id.iter().filter(|it| identifies(&it.value));
        let read = (tax_id.map(|it| Detail::TaxId(it.value.clone())))
            .chain(self.particulars.shown_accounts.iter().cloned().map(Detail::Account));
        read.for_each(|detail| detail.add_to(&mut typed));
        let address = fields.supplier_address.as_ref().map(|address| address.value.clone());
        Supplier { address: typed.address.clone().or(address), ..typed }
    }
}

impl Human {
    pub async fn add_supplier(&self, newcomer: &Newcomer) -> Result<Change> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let change = self.file_newcomer(&mut writer, newcomer, newcomer.record()?, None).await?;
        writer.commit().await.map(|()| change)
    }

    /// Also for a case that was matched to a supplier on file, and is from another company.
    pub async fn onboard(&self, seen: &Seen, newcomer: &Newcomer) -> Result<Change> {
        let (mut writer, review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        if let Some(matched) = &review.supplier {
            let is_disowned = newcomer.distinct_from.contains(&matched.id);
            require(is_disowned, "This case has a supplier on file already.")?;
            for mut change in Change::open(&mut writer, Some(&matched.id)).await? {
                if change.case_id.as_ref() == Some(&seen.case_id) {
                    change.lapse(&mut writer, "Its case is from another company.").await?;
                }
            }
        }
        let record = review.as_newcomer(newcomer.record()?);
        let change = self.file_newcomer(&mut writer, newcomer, record, Some(&review)).await?;
        let correction = Correction::Supplier(change.supplier_id.clone());
        self.amend(&mut writer, review, correction, "A new supplier.").await?;
        writer.commit().await.map(|()| change)
    }

    async fn file_newcomer(
        &self,
        writer: &mut Writer,
        newcomer: &Newcomer,
        mut record: Supplier,
        case: Option<&Review>,
    ) -> Result<Change> {
        newcomer.company.iter().try_for_each(|id| self.ledger.settings.company(id).map(drop))?;
        if let Some(Supplier { name, .. }) = writer.supplier(&record.id).await? {
            return Err(Refusal::Conflict(format!("{name} has the id {} already.", record.id)));
        }
        // A form that is sent twice meets the record that it made, which nobody has disowned.
        for Supplier { id, name, .. } in namesakes(writer, &record).await? {
            let why = format!(
                "{name} ({id}) is on file already. Use that record, or say that this is another company."
            );
            require(newcomer.distinct_from.contains(&id), why)?;
        }
        let high = case.map(|review| &review.assessment).filter(|it| it.level == Level::High);
        let mut cautions =
            Vec::from_iter(high.map(|it| format!("Its case is rated high: {}", it.reason)));
        for id in &newcomer.distinct_from {
            let Supplier { id, name, .. } =
                writer.supplier(id).await?.ok_or(Refusal::NotFound("supplier"))?;
            cautions.push(format!(
                "{} said that this is another company than {name} ({id}). Make sure that it is not posing as them.",
                self.user.name
            ));
            record.distinct_from.push(id);
        }

        let (filed, case_id) = (unverified_record(&record), case.map(Review::case_id));
        writer.save_suppliers(std::slice::from_ref(&filed)).await?;
        let detail = json!({ "case": case_id, "distinct_from": filed.distinct_from });
        writer.audit(self.event("supplier.added", &filed.id, detail));
        let edits = Edit::additions(&filed, &record);
        let change = Change::request(&filed, edits, &self.user.actor(), writer.now());
        Ok(Change { case_id: case_id.cloned(), cautions, ..change }.file(writer).await?)
    }
}
