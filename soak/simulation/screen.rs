//! What the product shows people, turned into the walk's plain data.

use anyhow::Result;
use countersign_domain::signal::Level;
use countersign_ledger::{
    cases::{self, Correctable, Standing, Step},
    requests::{Motion, Request},
    suppliers::{Change, ChangeState},
};
use countersign_store::records::Listing;

use super::{
    act::{Act, Asks, Card, Field, Hold, Needs, Page, Return, Wish},
    company::{Bill, TWINS},
    office::Office,
    oracle::Case,
};

impl Office {
    /// A form names either the terms or the whole page, and the product takes both.
    pub(super) async fn page(&self, case: &Case, names_terms: bool) -> Result<Page> {
        let review = self.ledger().review(&case.id.as_str().into()).await?;
        let terms = review.terms.as_ref();
        Ok(Page {
            case: case.id.clone(),
            round: case.round,
            terms_digest: terms.map(|it| it.digest()).unwrap_or_default(),
            digest: terms.filter(|_| names_terms).map_or_else(|| review.state(), |it| it.digest()),
            terms: terms.map(|terms| Bill {
                payee: terms.payee.clone(),
                number: terms.invoice_number.clone(),
                amount: terms.money.amount.to_string(),
                currency: terms.money.currency.to_string(),
                account: terms.account.to_string(),
            }),
            policy: terms.map_or(0, |terms| terms.policy_version),
            is_high: review.assessment.level == Level::High,
            holds: review.assessment.holds.iter().map(hold).collect(),
            asks: match review.step() {
                Step::CallBack => Asks::CallBack,
                Step::ChangeRejected | Step::ChooseAccount => Asks::Account,
                Step::Held => Asks::Answers,
                Step::Sign => Asks::Signature,
                Step::Release => Asks::Release,
                Step::Decided => Asks::Reopening,
                _ => Asks::Patience,
            },
        })
    }

    pub(super) async fn cards(&self, state: ChangeState) -> Result<Vec<Card>> {
        let changes: Vec<Change> = self.list(Listing::in_state(state.name())).await?;
        let card = |change: &Change| {
            Some(Card {
                id: change.id.to_string(),
                digest: change.digest(),
                payee: change.supplier_name.clone(),
                wish: match change.merger() {
                    Some(_) => Wish::Merge,
                    None => Wish::Account(change.new_accounts().next()?.to_string()),
                },
            })
        };
        Ok(changes.iter().filter_map(card).collect())
    }

    /// Whether the list of suppliers has ceased to show the second of the twins.
    pub(super) async fn shows_a_merge(&self) -> Result<bool> {
        Ok(!self.ledger().read().await?.supplier_ids().await?.contains(TWINS[1].id))
    }

    /// Each request that waits for a second person, as the act that seconds it. Newest first.
    pub(super) async fn requests(&self) -> Result<Vec<Act>> {
        let requests: Vec<Request> = self.list(Listing::default()).await?;
        let second = |Request { id: request, motion, .. }| match motion {
            Motion::ReturnPayment { case_id, run_id, .. } => {
                let of = Return { run: run_id.to_string(), case: case_id.to_string() };
                Some(Act::SecondReturn { request, of })
            }
            Motion::SwitchOnPolicy { .. } => Some(Act::SecondPolicy { request }),
            _ => None,
        };
        Ok(requests.into_iter().filter_map(second).collect())
    }
}

fn hold(hold: &cases::Hold) -> Hold {
    let needs = match hold.standing {
        Standing::NeedsReason => Needs::Reason,
        Standing::NeedsException => Needs::Exception,
        Standing::NeedsValue { field: Correctable::Amount } => Needs::Value(Field::Amount),
        Standing::NeedsValue { field: Correctable::InvoiceNumber } => Needs::Value(Field::Number),
        Standing::Settled { .. } => Needs::NoAnswer,
        _ => Needs::Other,
    };
    Hold { id: hold.id.clone(), signal: hold.signal.clone(), needs }
}
