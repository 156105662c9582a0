//! Taking in a refund, a purchase or an invoice from an outside agent, and showing it PayPal's records.

use countersign_agents::proposals::to_weigh;
use countersign_domain::{
    id::CompanyId,
    paypal::{Order, Payment, Record},
    proposal::{Ask, Citation, Opinion, What},
};
use countersign_rails::Failure;
use countersign_store::{audit::Event, records::Listing};
use serde_json::json;

use super::{Budget, Fate, ProposalReview, Proposals, Proposed};
use crate::{
    cases::require_all,
    ledger::Ledger,
    refusal::{Refusal, Result},
};

/// No team works through more, so an agent that has run wild is stopped here.
const MOST_WAITING: i64 = 200;

/// A proposal with PayPal's record beside it, which is not on file yet.
pub struct Draft(ProposalReview);

impl Draft {
    /// What a model is to weigh, if it is unclear and would reach a person.
    pub fn to_weigh(&self) -> Option<Vec<Citation>> {
        let ProposalReview { proposed, conditions, findings, .. } = &self.0;
        let is_new = proposed.is_open() && proposed.opinions.is_empty();
        to_weigh(&proposed.ask, findings).filter(|_| is_new && require_all(conditions).is_ok())
    }
}

impl Proposals {
    pub async fn draft(&self, by: &str, ask: Ask) -> Result<Draft> {
        let (ledger, mut id) = (&self.0, Proposed::id_of(by, &ask));
        let mut earlier: Option<Proposed> = ledger.read().await?.get(&id).await?;
        // One that PayPal did not carry out can be proposed anew, and needs a key of its own.
        while earlier.as_ref().is_some_and(Proposed::has_failed) {
            id = Proposed::id_of(&id, &ask);
            earlier = ledger.read().await?.get(&id).await?;
        }
        let proposed = match earlier.filter(|it| !matches!(it.fate, Fate::Refused { .. })) {
            Some(earlier) => earlier,
            None => {
                let (record, fate) = match ledger.ask_paypal(&ask).await {
                    Ok(record) => (record, Fate::Open),
                    Err(Refusal::Conflict(why)) => (Record::default(), Fate::Refused { why }),
                    Err(other) => return Err(other),
                };
                let (by, now) = (by.to_owned(), ledger.clock().now());
                let (opinions, answers, signatures) = Default::default();
                Proposed {
                    id,
                    by,
                    at: now,
                    ask,
                    record,
                    read_at: now,
                    opinions,
                    answers,
                    signatures,
                    fate,
                }
            }
        };
        ProposalReview::of(&mut ledger.read().await?, ledger, proposed).await.map(Draft)
    }

    /// It is refused unless the records bear it out. A repeat gets the first one, as it stands now.
    pub async fn file(
        &self,
        Draft(draft): Draft,
        opinions: Vec<Opinion>,
    ) -> Result<ProposalReview> {
        let (ledger, mut writer) = (&self.0, self.0.write().await?);
        let earlier: Option<Proposed> = writer.get(&draft.proposed.id).await?;
        if let Some(earlier) = earlier.filter(|it| !matches!(it.fate, Fate::Refused { .. })) {
            return ProposalReview::of(&mut writer, ledger, earlier).await;
        }
        let beyond = Listing {
            offset: MOST_WAITING - 1,
            limit: Some(1),
            ..Listing::in_state(Proposed::OPEN)
        };
        if !writer.list::<Proposed>(beyond).await?.is_empty() {
            return Err(Refusal::Busy(format!(
                "{MOST_WAITING} proposals wait for a person already"
            )));
        }
        // Under the lock, since another proposal may have come while PayPal was asked.
        let proposed = Proposed { at: writer.now(), opinions, ..draft.proposed };
        let mut review = ProposalReview::of(&mut writer, ledger, proposed).await?;
        if let Err(unmet) = require_all(&review.conditions)
            && review.proposed.is_open()
        {
            review.proposed.fate = Fate::Refused { why: unmet.to_string() };
        }
        let Proposed { id, by, ask, fate, .. } = &review.proposed;
        let refusal = if let Fate::Refused { why } = fate { Some(why) } else { None };
        let detail =
            json!({ "kind": ask.kind().name(), "money": ask.money.to_string(), "reason": refusal });
        writer.audit(Event::new(by, "proposal.made", id, detail));
        writer.put(&review.proposed).await?;
        writer.commit().await.map(|()| review)
    }

    pub async fn review(&self, id: &str) -> Result<ProposalReview> {
        self.0.review_proposal(id).await
    }

    /// Those that a purchase can be proposed from.
    pub async fn budgets(&self) -> Result<Vec<Budget>> {
        let mut budgets = Budget::unfinished(&mut self.0.read().await?).await?;
        budgets.retain(|budget| budget.obstacle(self.0.clock().now()).is_none());
        Ok(budgets)
    }

    pub async fn order(&self, company: &CompanyId, id: &str) -> Result<Order> {
        let order = self.0.settings.rails_of(company).paypal()?.order(id).await;
        order.map_err(unanswered)?.ok_or(Refusal::NotFound("order at PayPal"))
    }

    pub async fn capture(&self, company: &CompanyId, id: &str) -> Result<Payment> {
        let capture = self.0.settings.rails_of(company).paypal()?.capture(id).await;
        capture.map_err(unanswered)?.ok_or(Refusal::NotFound("capture at PayPal"))
    }
}

impl Ledger {
    pub(crate) async fn ask_paypal(&self, ask: &Ask) -> Result<Record> {
        let (paypal, mut record) =
            (self.settings.rails_of(&ask.company).paypal()?, Record::default());
        match &ask.what {
            What::Refund(refund) => {
                record.payment = paypal.capture(&refund.capture_id).await.map_err(unanswered)?;
                if let Some(id) = &refund.other_capture_id {
                    record.other_payment = paypal.capture(id).await.map_err(unanswered)?;
                }
            }
            What::Purchase(purchase) => {
                let budget: Option<Budget> = self.read().await?.get(&purchase.budget_id).await?;
                if let Some(id) = budget.as_ref().and_then(Budget::hold_id) {
                    record.payment = paypal.hold(id).await.map_err(unanswered)?;
                }
            }
            What::Invoice(invoice) => {
                record.invoices = paypal.invoices(&invoice.recipient).await.map_err(unanswered)?;
            }
        }
        Ok(record)
    }
}

/// For a call that only asks, or that can be repeated.
pub(crate) fn unanswered(failure: Failure) -> Refusal {
    Refusal::Busy(failure.before_any_effect().to_string())
}
