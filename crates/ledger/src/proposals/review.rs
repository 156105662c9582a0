//! A proposal as it stands now. Its card, its signature and its release all go by this one view.

use countersign_agents::proposals::{self as rules, Allowance, Grounds, Judgement, Other};
use countersign_domain::{
    digest::sha256,
    proposal::{Finding, Opinion, What},
    signal::advice::MODEL_CONCERN,
    supplier::Supplier,
    tools::model::Task,
    watch::Traces,
};
use countersign_policy::{Facts, Ruling};
use countersign_store::{Reader, clock::day_of, records::Listing};
use futures_util::future::BoxFuture;
use jiff::SignedDuration;
use rust_decimal::Decimal;
use serde_json::json;

use super::{Budget, Fate, Proposed, ProposedTerms, Status};
use crate::{
    cases::{
        Assessment, Check, Signature, check, day_total, require_all, require_signatures,
        rule_checks, signatures_needed, standing_answers,
    },
    ledger::Ledger,
    payments::PaymentState,
    policy::Policy,
    refusal::{Refusal, Result, require},
    suppliers::Change,
};

const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
/// An invoice that we sent before this is in PayPal's own list.
const SOON_LISTED: SignedDuration = SignedDuration::from_hours(24);

pub struct ProposalReview {
    pub proposed: Proposed,
    pub budget: Option<Budget>,
    /// What the records must bear out. No signer's reason makes up for one.
    pub conditions: Vec<Check>,
    pub findings: Vec<Finding>,
    pub assessment: Assessment,
    pub terms: ProposedTerms,
    pub ruling: Ruling,
    /// Those that are genuine, are over these terms, and are by people who may still sign.
    pub signatures: Vec<Signature<ProposedTerms>>,
    pub signatures_needed: usize,
    /// Another with the same subject, which PayPal may or may not have carried out.
    unknown_outcome: Option<String>,
}

impl Ledger {
    pub async fn review_proposal(&self, id: &str) -> Result<ProposalReview> {
        let mut reader = self.read().await?;
        let proposed = Proposed::numbered(&mut reader, id).await?;
        ProposalReview::of(&mut reader, self, proposed).await
    }
}

impl ProposalReview {
    pub fn of<'a>(
        reader: &'a mut Reader,
        ledger: &'a Ledger,
        proposed: Proposed,
    ) -> BoxFuture<'a, Result<Self>> {
        Box::pin(async move {
            let ask = &proposed.ask;
            let mut others = Proposed::about(reader, &ask.company, ask.subject()).await?;
            // What is decided is shown beside what had been proposed before it.
            others.retain(|it| it.id != proposed.id && (proposed.is_open() || it.at < proposed.at));
            let budget =
                proposed.budget(reader).await?.filter(|budget| budget.company == ask.company);
            let Judgement { conditions, mut findings, counterparty } =
                judge(reader, &proposed, &others, budget.as_ref()).await?;
            findings.extend(proposed.opinions.iter().find_map(concern));

            let is_released = proposed.released().is_some();
            let answers = standing_answers(reader, &proposed.answers, is_released).await?;
            let (assessment, policy) =
                (Assessment::of_findings(&findings, &answers), Policy::in_force(reader).await?);
            let mut terms = ProposedTerms {
                proposal_id: proposed.id.clone(),
                kind: ask.kind().name().into(),
                company: ask.company.clone(),
                money: ask.money.clone(),
                ask: sha256(json!(ask).to_string()),
                counterparty,
                policy_version: policy.version,
                assessment: assessment.digest(0),
            };
            let (mut ruling, mut signatures) = (Ruling::default(), Vec::new());
            if proposed.is_open() {
                let facts = facts(reader, &proposed, &others, budget.as_ref(), &assessment).await?;
                ruling = policy.compiled(ledger).rule_on(&facts);
                for signature in proposed.signatures.iter().filter(|it| it.terms == terms) {
                    if signature.stands(reader, ledger, &ruling).await? {
                        signatures.push(signature.clone());
                    }
                }
            } else if let Some(signed) = proposed.signatures.first().filter(|_| is_released) {
                (terms, signatures) = (signed.terms.clone(), proposed.signatures.clone());
            }
            let is_unknown = |it: &&Proposed| {
                it.released().is_some_and(|it| matches!(it.state, PaymentState::Sending { .. }))
            };
            Ok(Self {
                conditions: conditions.into_iter().map(|it| check(it.name, it.fault)).collect(),
                signatures_needed: signatures_needed(&assessment, &ruling, ledger),
                unknown_outcome: others.iter().find(is_unknown).map(Proposed::key),
                proposed,
                budget,
                findings,
                assessment,
                terms,
                ruling,
                signatures,
            })
        })
    }

    pub fn checks(&self) -> Vec<Check> {
        self.conditions.iter().cloned().chain(rule_checks(&self.ruling)).collect()
    }

    /// The terms if all that they lack is a signer's reasons, or else the first check that fails.
    pub fn signable_terms(&self) -> Result<&ProposedTerms> {
        require(
            self.proposed.is_open(),
            "This proposal is decided already. Reload the page to see how.",
        )?;
        require_all(&self.checks()).map(|()| &self.terms)
    }

    pub fn releasable_terms(&self) -> Result<&ProposedTerms> {
        let terms = self.signable_terms()?;
        require_signatures(self.signatures.len(), self.signatures_needed)?;
        require(
            self.assessment.open_holds().next().is_none(),
            "A warning has no answer. Sign it again.",
        )?;
        match &self.unknown_outcome {
            None => Ok(terms),
            Some(other) => Err(Refusal::Conflict(format!(
                "PayPal has not said what came of {other}, which is for the same payment or customer. Release this once it has."
            ))),
        }
    }

    pub fn status(&self) -> Status {
        match &self.proposed.fate {
            Fate::Refused { .. } => Status::Refused,
            Fate::Open if self.is_signed() => Status::Signed,
            Fate::Open => Status::Held,
            Fate::TurnedDown(_) => Status::Rejected,
            Fate::Expired => Status::Expired,
            Fate::Released(_) if self.proposed.has_failed() => Status::Failed,
            Fate::Released(_) => Status::Released,
        }
    }

    fn is_signed(&self) -> bool {
        self.signable_terms().is_ok()
            && self.signatures.len() >= self.signatures_needed
            && self.assessment.open_holds().next().is_none()
    }
}

async fn judge(
    reader: &mut Reader,
    proposed: &Proposed,
    others: &[Proposed],
    budget: Option<&Budget>,
) -> Result<Judgement> {
    let Proposed { ask, record, .. } = proposed;
    let supplier = match budget {
        Some(budget) => reader.supplier(&budget.supplier_id).await?,
        None => None,
    };
    let allowance = match budget.zip(supplier.as_ref()) {
        Some((budget, supplier)) => Some(allowance(reader, budget, supplier).await?),
        None => None,
    };
    let in_order = record.payment.iter().flat_map(|it| &it.order).flat_map(|order| &order.captures);
    let charges =
        Vec::from_iter(in_order.chain(record.other_payment.iter().map(|it| &it.movement)));
    let mut is_other_charge_claimed = false;
    for charge in charges.into_iter().filter(|it| it.id != ask.subject()) {
        let refunds = Proposed::about(reader, &ask.company, &charge.id).await?;
        is_other_charge_claimed |= refunds.iter().any(is_live);
    }
    let others = Vec::from_iter(others.iter().filter_map(|other| as_other(other, proposed)));
    let day = day_of(proposed.at);
    Ok(rules::judge(&Grounds {
        ask,
        day,
        record,
        others: &others,
        is_other_charge_claimed,
        allowance,
    }))
}

async fn allowance<'a>(
    reader: &mut Reader,
    budget: &Budget,
    supplier: &'a Supplier,
) -> Result<Allowance<'a>> {
    let changes: Vec<Change> = reader.list(Listing::about(&supplier.id)).await?;
    let is_being_retired = changes.iter().any(|change| change.would_retire(&budget.account));
    let retiring =
        "A change that would retire the supplier’s PayPal address waits under Callbacks.";
    let watches = reader.watches_sharing(&Traces::of(Some(supplier), &[], &[])).await?;
    Ok(Allowance {
        supplier,
        obstacle: budget.obstacle(reader.now()).or(is_being_retired.then(|| retiring.into())),
        is_supplier_watched: watches.iter().any(|watch| watch.ending.is_none()),
    })
}

/// Whether it has been carried out, or may yet be.
fn is_live(proposed: &Proposed) -> bool {
    proposed.is_open() || proposed.released().is_some() && !proposed.has_failed()
}

fn as_other(other: &Proposed, this: &Proposed) -> Option<Other> {
    let fate = match &other.fate {
        Fate::TurnedDown(no) => rules::Fate::TurnedDown { reason: no.reason.clone() },
        Fate::Open => {
            rules::Fate::Waiting { is_earlier: (other.at, &other.id) < (this.at, &this.id) }
        }
        Fate::Released(released) if is_live(other) => {
            let is_listed = matches!(this.ask.what, What::Invoice(_))
                && released.at + SOON_LISTED < this.read_at;
            (!is_listed).then_some(rules::Fate::Released)?
        }
        _ => return None,
    };
    Some(Other { ask: other.ask.clone(), key: other.key(), fate })
}

/// Only the judge's word counts, and it can only add a hold.
fn concern(opinion: &Opinion) -> Option<Finding> {
    let (text, sources) =
        opinion.points.first().filter(|_| opinion.task == Task::Judge && opinion.concern)?;
    let (first, rest) = sources.split_first()?;
    Some(
        Finding::new(&MODEL_CONCERN, format!("A model says: {text}"), first.clone())
            .citing(rest.to_vec()),
    )
}

async fn facts(
    reader: &mut Reader,
    proposed: &Proposed,
    others: &[Proposed],
    budget: Option<&Budget>,
    assessment: &Assessment,
) -> Result<Facts> {
    let (ask, money) = (&proposed.ask, &proposed.ask.money);
    let is_recent =
        |it: &&Proposed| is_live(it) && it.at.duration_since(proposed.at).abs() <= RECENT;
    let recent =
        [proposed].into_iter().chain(others.iter().filter(is_recent)).map(|it| &it.ask.money);
    let recent_amounts =
        recent.filter(|it| it.currency == money.currency).map(|it| it.amount).collect();
    Ok(Facts {
        kind: ask.kind(),
        amount: money.amount,
        currency: money.currency.to_string(),
        level: assessment.level,
        supplier: budget.map(|budget| budget.supplier_id.to_string()).unwrap_or_default(),
        company: ask.company.to_string(),
        signals: assessment.signals.clone(),
        order_matched: false,
        usual_amount: Decimal::ZERO,
        day_total: day_total(reader, money).await?,
        recent_amounts,
    })
}
