//! A transfer as the bank sees it, and how far the bank says that it has got.

use countersign_domain::{account::Account, id::RunId, money::Money};
use countersign_store::{
    Reader, Result,
    records::{Attested, Listing},
};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::{Payment, PaymentLine};
use crate::ledger::Writer;

/// One line of a run's file, with the payments that it carries.
#[derive(Clone, Debug)]
pub struct Outgoing {
    /// The end-to-end id.
    pub id: String,
    pub run_id: RunId,
    pub payee: String,
    pub account: Account,
    pub money: Money,
    pub released_at: Timestamp,
    pub(crate) payments: Vec<Payment>,
}

/// In order: a later file never takes a transfer back to an earlier state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Accepted,
    Refused,
    Booked { on: Option<Date> },
    Returned,
}

#[derive(Serialize, Deserialize)]
struct Reached {
    transfer: String,
    progress: Progress,
    at: Timestamp,
}

impl Outgoing {
    /// In the order in which they were released.
    pub async fn of_run(reader: &mut Reader, run_id: &RunId) -> Result<Vec<Self>> {
        Ok(Self::carrying(reader.list(Listing::about(run_id)).await?))
    }

    pub(crate) async fn since(reader: &mut Reader, time: Timestamp) -> Result<Vec<Self>> {
        Ok(Self::carrying(reader.list(Listing { since: Some(time), ..Listing::default() }).await?))
    }

    fn carrying(mut payments: Vec<Payment>) -> Vec<Self> {
        // An id ends in its place in the run, with no zeros before it.
        payments.sort_by_cached_key(|it| {
            (it.run_id.clone(), it.end_to_end_id.len(), it.end_to_end_id.clone())
        });
        let mut transfers: Vec<Self> = Vec::new();
        for payment in payments {
            let mut of_run =
                transfers.iter_mut().rev().take_while(|it| it.run_id == payment.run_id);
            if let Some(shared) = of_run.find(|it| it.id == payment.transfer_id()) {
                shared.money.amount = shared.money.amount.saturating_add(payment.transferred());
                shared.payments.push(payment);
                continue;
            }
            transfers.push(Self {
                id: payment.end_to_end_id.clone(),
                run_id: payment.run_id.clone(),
                payee: payment.terms.payee.clone(),
                account: payment.terms.account.clone(),
                money: Money { amount: payment.transferred(), ..payment.terms.money.clone() },
                released_at: payment.released_at,
                payments: vec![payment],
            });
        }
        transfers
    }

    /// Credits can cover the whole of it, and the bank then never hears of it.
    pub fn is_sent(&self) -> bool {
        !self.money.amount.is_zero()
    }

    pub fn lines(&self) -> Vec<PaymentLine> {
        self.payments.iter().cloned().map(Into::into).collect()
    }

    pub fn invoice_numbers(&self) -> Vec<&str> {
        self.payments.iter().map(|payment| payment.terms.invoice_number.as_str()).collect()
    }

    /// Whether its failure is on record, which has opened its cases again.
    pub fn has_failed(&self) -> bool {
        self.payments.iter().all(Payment::has_failed)
    }

    pub async fn progress(&self, reader: &mut Reader) -> Result<Option<Progress>> {
        Ok(reader.get::<Reached>(&self.id).await?.map(|reached| reached.progress))
    }

    pub(crate) async fn was_booked_since(
        &self,
        reader: &mut Reader,
        time: Timestamp,
    ) -> Result<bool> {
        let reached: Option<Reached> = reader.get(&self.id).await?;
        Ok(reached
            .is_some_and(|it| matches!(it.progress, Progress::Booked { .. }) && it.at >= time))
    }

    /// Returns false if it had got that far already.
    pub(crate) async fn reach(&self, writer: &mut Writer, progress: Progress) -> Result<bool> {
        let is_news = match (self.progress(writer).await?, progress) {
            (Some(Progress::Booked { on: Some(_) }), Progress::Booked { .. }) => false,
            (before, _) => before < Some(progress),
        };
        if is_news {
            writer.put(&Reached { transfer: self.id.clone(), progress, at: writer.now() }).await?;
        }
        Ok(is_news)
    }
}

impl Attested for Reached {
    const KIND: &'static str = "transfer_progress";

    fn id(&self) -> String {
        self.transfer.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}
