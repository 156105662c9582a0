//! Removing old originals and evidence, and the legal holds that keep them. What was paid, to whom
//! and on whose word stays in the ledger and the log.

use countersign_domain::id::{CaseId, MessageId, SupplierId};
use countersign_store::{
    Reader,
    audit::{COMMAND_LINE, Event, SYSTEM},
    cases::Stage,
    clock::{day_of, start_of},
    records::{Attested, Listing},
};
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    cases::{Reading, Review},
    ledger::{Ledger, Writer},
    operator::Operator,
    payables::Payable,
    payments::Freeze,
    proposals::Proposed,
    refusal::{Refusal, Result, is_one_case_alone, require, stated},
    settings::Retention,
};

/// With neither a case nor a supplier, it keeps everything.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LegalHold {
    pub name: String,
    pub case: Option<CaseId>,
    pub supplier: Option<SupplierId>,
    pub at: Timestamp,
}

impl Attested for LegalHold {
    const KIND: &'static str = "legal_hold";

    fn id(&self) -> String {
        self.name.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}

impl LegalHold {
    fn keeps(&self, review: &Review) -> bool {
        let is_theirs = |id: &SupplierId| {
            review.supplier.iter().any(|it| it.is_known_as(id))
                || review.reading.bill.supplier_id.as_ref() == Some(id)
        };
        self.case.iter().all(|id| id == review.case_id()) && self.supplier.iter().all(is_theirs)
    }
}

impl Operator {
    pub async fn place_hold(
        &self,
        name: &str,
        case: Option<CaseId>,
        supplier: Option<SupplierId>,
    ) -> Result<()> {
        let mut writer = self.ledger().write().await?;
        if let Some(id) = &case {
            Reading::with_dossier(&mut writer, id).await?;
        }
        if let Some(id) = &supplier {
            writer.supplier(id).await?.ok_or(Refusal::NotFound("supplier"))?;
        }
        let hold =
            LegalHold { name: stated(name, "the hold a name")?, case, supplier, at: writer.now() };
        require(writer.add(&hold).await?, "A hold of that name exists. Choose another name.")?;
        writer.audit(Event::new(COMMAND_LINE, "legal_hold.placed", &hold.name, json!(hold)));
        writer.commit().await
    }

    pub async fn lift_hold(&self, name: &str) -> Result<()> {
        let mut writer = self.ledger().write().await?;
        writer.remove::<LegalHold>(name).await?.then_some(()).ok_or(Refusal::NotFound("hold"))?;
        writer.audit(Event::new(COMMAND_LINE, "legal_hold.lifted", name, json!({})));
        writer.commit().await
    }
}

/// What is past its period.
#[derive(Debug, Default)]
pub struct Expired {
    pub cases: Vec<CaseId>,
    pub proposals: Vec<String>,
}

impl Ledger {
    /// With `dry_run` they are only named.
    pub async fn remove_expired(&self, dry_run: bool) -> Result<Expired> {
        let mut expired = Expired::default();
        let Some(Retention { years }) = self.settings.retention else { return Ok(expired) };
        let before =
            start_of(self.clock().today().first_of_year().saturating_sub(i64::from(years).years()));
        let messages = self.read().await?.messages_kept_from_before(before).await?;
        for message_id in messages {
            let mut writer = self.begin_removal().await?;
            let reviews = expired_cases(&mut writer, &message_id, before).await?;
            expired.cases.extend(reviews.iter().map(|review| review.case_id().clone()));
            if !dry_run && !reviews.is_empty() {
                remove(&mut writer, &message_id, reviews).await?;
                writer.commit().await?;
            }
        }
        let old = Listing { before: Some(before), ..Listing::default() };
        let proposals: Vec<Proposed> = self.read().await?.list(old).await?;
        for Proposed { id, .. } in proposals {
            let mut writer = self.begin_removal().await?;
            if has_expired(&mut writer, &id, before).await? {
                if !dry_run {
                    writer.remove::<Proposed>(&id).await?;
                    writer.audit(Event::new(SYSTEM, "proposal.removed", &id, json!({})));
                    writer.commit().await?;
                }
                expired.proposals.push(id);
            }
        }
        Ok(expired)
    }

    /// A transaction for each removal, so that people's acts do not wait for a whole year's mail.
    async fn begin_removal(&self) -> Result<Writer> {
        let mut writer = self.write().await?;
        let why = "This store was restored, and may have forgotten a legal hold. Nothing is removed until its freeze is lifted.";
        require(!Freeze::is_on(&mut writer).await?, why)?;
        Ok(writer)
    }
}

async fn has_expired(reader: &mut Reader, proposal_id: &str, before: Timestamp) -> Result<bool> {
    let is_old = |it: &Proposed| it.finished_at().is_some_and(|at| at < before);
    let Some(proposed) = reader.get(proposal_id).await?.filter(is_old) else { return Ok(false) };
    let supplier = match proposed.budget(reader).await? {
        Some(budget) => reader.supplier(&budget.supplier_id).await?,
        None => None,
    };
    let is_theirs = |id: &SupplierId| supplier.iter().any(|it| it.is_known_as(id));
    let holds = reader.list::<LegalHold>(Listing::default()).await?;
    Ok(!holds.iter().any(|hold| hold.case.is_none() && hold.supplier.iter().all(is_theirs)))
}

/// All of the message's cases, or none, since they share one original.
async fn expired_cases(
    writer: &mut Writer,
    message_id: &MessageId,
    before: Timestamp,
) -> Result<Vec<Review>> {
    let (holds, mut expired) = (writer.list::<LegalHold>(Listing::default()).await?, Vec::new());
    for case_id in writer.case_ids_of(message_id).await? {
        let review = match writer.review(&case_id).await {
            // One that was tampered with is evidence of that.
            Err(refusal) if is_one_case_alone(&refusal) => return Ok(Vec::new()),
            review => review?,
        };
        let is_old = review.reading.received_at.max(review.casework.updated_at) < before;
        if !is_old
            || holds.iter().any(|hold| hold.keeps(&review))
            || is_in_use(writer, &review, before).await?
        {
            return Ok(Vec::new());
        }
        expired.push(review);
    }
    Ok(expired)
}

async fn is_in_use(reader: &mut Reader, review: &Review, before: Timestamp) -> Result<bool> {
    let mut is_used = matches!(review.stage(), Stage::Open | Stage::Signed)
        || review.changes.iter().any(|it| it.is_open());
    if let Some(payable) = Payable::stated_by(reader, review.case_id()).await? {
        is_used |= payable.is_credit
            && review.casework.decision.is_none()
            && !payable.open(reader).await?.is_zero();
        is_used |= payable.allocations(reader).await?.iter().any(|it| it.at >= before);
    }
    Ok(is_used)
}

async fn remove(writer: &mut Writer, message_id: &MessageId, reviews: Vec<Review>) -> Result<()> {
    writer.remove_evidence(message_id).await?;
    for Review { reading, .. } in reviews {
        writer.audit(Event::new(SYSTEM, "case.removed", &reading.case_id, json!({})));
        let bare = reading.bare(day_of(writer.now()));
        writer.put(&bare).await?;
    }
    Ok(())
}
