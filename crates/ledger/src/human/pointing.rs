//! Correcting a value by pointing at it on the page, which also teaches where it stands.

use std::sync::Arc;

use countersign_agents::extractor::{Choice, Value, choices, layout_to_teach};
use countersign_domain::{
    digest::sha256,
    dossier::Evidence,
    habits::{Landmarks, Lesson, Teachable},
    id::{CaseId, SupplierId},
};
use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::Correction,
    ledger::Ledger,
    people::Role,
    refusal::{Refusal, Result},
};

/// A value on a page of the case, as the ledger itself read it.
pub struct Offer {
    /// What a form sends back to choose it.
    pub key: String,
    pub choice: Choice,
    pub evidence: Evidence,
    layout: Arc<Landmarks>,
}

impl Ledger {
    pub async fn offers(&self, case_id: &CaseId, field: Teachable) -> Result<Vec<Offer>> {
        let dossier = self.review(case_id).await?.dossier;
        let arrival = self.read().await?.arrival(&dossier.message_id).await?;
        let original = arrival.ok_or(Refusal::NotFound("message"))?.original;
        let message = self.originals.read(&original).await.only(&dossier.portions());
        let found = tokio::task::spawn_blocking(move || {
            let mut offers = Vec::new();
            for document in &message.documents {
                let layout = Arc::new(layout_to_teach(document));
                offers.extend(choices(document, field).into_iter().filter_map(|choice| {
                    let evidence = Evidence::of_excerpt(&message, &choice.source)?;
                    let key = sha256(json!([evidence, choice.value.to_string()]).to_string());
                    let is_on_a_page = matches!(evidence, Evidence::Page { .. });
                    is_on_a_page.then(|| Offer { key, choice, evidence, layout: layout.clone() })
                }));
            }
            offers
        });
        Ok(found.await.unwrap_or_default())
    }
}

impl Human {
    /// Returns whether the supplier's next invoices will be read that way.
    pub async fn point_at(&self, seen: &Seen, field: Teachable, key: &str) -> Result<bool> {
        self.require(Role::Reviewer)?;
        let offer =
            self.ledger.offers(&seen.case_id, field).await?.into_iter().find(|it| it.key == key);
        let Offer { choice, evidence, layout, .. } = offer.ok_or(Refusal::Changed("page"))?;
        let correction = match (field, choice.value) {
            (Teachable::InvoiceNumber, Value::Text(number)) => Correction::InvoiceNumber(number),
            (_, Value::Text(reference)) => Correction::PaymentReference(reference),
            (Teachable::IssueDate, Value::Date(date)) => Correction::IssueDate(date),
            (_, Value::Date(date)) => Correction::DueDate(date),
            (_, Value::Amount(amount)) => Correction::Amount(amount.abs()),
        };
        let (mut writer, review) = self.begin_as_seen(seen, Role::Reviewer).await?;
        let correction = self.vetted(&mut writer, &review, correction).await?;
        // A forger's page would teach only how to read the forger's next one.
        let learner =
            review.supplier.clone().filter(|_| layout.are_telling() && !review.is_diverted());
        let (quote, place) = (evidence.quote().unwrap_or_default(), choice.spot.place());
        let reason = format!("Pointed at “{quote}” on {}, {place}.", evidence.place());
        self.amend(&mut writer, review, correction, &reason).await?;

        let (case, by) = (seen.case_id.clone(), self.user.name.clone());
        let lesson = Lesson { field, layout: (*layout).clone(), spot: choice.spot, case, by };
        let detail = json!({ "field": field, "evidence": evidence, "learned": learner.is_some() });
        writer.audit(self.event("case.pointed_at", &seen.case_id, detail));
        if let Some(supplier) = &learner {
            writer.teach(&supplier.id, lesson).await?;
        }
        writer.commit().await.map(|()| learner.is_some())
    }

    /// Later invoices are read by the rules again. Those that were read this way stay as they are.
    pub async fn forget_lesson(
        &self,
        supplier_id: &SupplierId,
        case_id: &CaseId,
        field: Teachable,
    ) -> Result<()> {
        let mut writer = self.begin(Role::Reviewer).await?;
        if !writer
            .forget_lessons(supplier_id, |it| it.case == *case_id && it.field == field)
            .await?
        {
            return Err(Refusal::Changed("supplier"));
        }
        let detail = json!({ "field": field, "taught_on": case_id });
        writer.audit(self.event("lesson.forgotten", supplier_id, detail));
        writer.commit().await
    }
}
