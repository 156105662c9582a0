//! Credit notes and credit balances: when one may be taken off a payment, and what is left of it.

use std::ops::Range;

use countersign_domain::{
    id::{CaseId, CompanyId, SupplierId},
    invoice::Kind,
    money::Money,
    number::same_number,
    owing::Owing,
    signal::{Level, ledger::CREDIT_FOR_UNPAID_BILL},
};
use countersign_store::Reader;
use jiff::SignedDuration;
use rust_decimal::Decimal;
use serde::Serialize;

use super::{Reading, Review};
use crate::{
    ledger::Ledger,
    payables::Payable,
    refusal::{Result, is_one_case_alone},
};

/// For this long, a supplier's balance may still include a credit that we have taken.
const CARRIED_FORWARD: SignedDuration = SignedDuration::from_hours(90 * 24);

/// A credit that the next payment to its supplier takes.
#[derive(Clone, Debug, Serialize)]
pub struct Credit {
    pub case_id: CaseId,
    pub supplier_name: String,
    pub company: CompanyId,
    pub number: String,
    pub left: Money,
}

/// Why a credit is not taken off any payment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Incomplete,
    Copy,
    TakenInErp,
    /// It may have been accepted before its invoice was turned down.
    ForUnpaidBill,
    /// A person can accept it. This says why one must.
    Unconfirmed(String),
}

impl Credit {
    /// Those of one supplier or of all, oldest first. Each is assessed again, since no chore looks
    /// at a closed case.
    pub async fn open(
        reader: &mut Reader,
        ledger: &Ledger,
        of: Option<&SupplierId>,
    ) -> Result<Vec<Self>> {
        let mut open = Vec::new();
        let credits = Payable::credits(reader, of).await?;
        for (Payable { debt, company, .. }, amount) in
            credits.into_iter().filter(|it| !it.1.is_zero())
        {
            let assessed = async {
                let admitted = Reading::with_dossier(reader, &debt.case_id).await?;
                Review::assessed(reader, ledger, admitted).await
            };
            let review = match assessed.await {
                Err(refusal) if is_one_case_alone(&refusal) => continue,
                review => review?,
            };
            if review.casework.decision.is_none() && review.credit_obstacle().is_none() {
                open.push(Self {
                    supplier_name: review.supplier_name().unwrap_or_default().to_owned(),
                    case_id: debt.case_id,
                    company,
                    number: debt.number,
                    left: Money { amount, ..debt.money },
                });
            }
        }
        Ok(open)
    }
}

impl Review {
    pub fn credit_obstacle(&self) -> Option<Obstacle> {
        let Some(credit) = self.as_payable(None) else { return Some(Obstacle::Incomplete) };
        let others = || self.records.credits.iter().filter(|it| it.debt.case_id != *self.case_id());
        let is_accepted = self.particulars.entered_state == Some(Owing::Credit);
        let is_recent = |it: &&Payable| {
            (credit.received_at - CARRIED_FORWARD..=credit.received_at).contains(&it.received_at)
        };
        let unconfirmed = |why: String| (!is_accepted).then_some(Obstacle::Unconfirmed(why));
        if others().any(|other| same_number(&other.debt.number, &credit.debt.number)) {
            Some(Obstacle::Copy)
        } else if !self.records.paid_in_erp.is_empty() {
            Some(Obstacle::TakenInErp)
        } else if self.assessment.open_holds().any(|it| it.signal == CREDIT_FOR_UNPAID_BILL.name) {
            Some(Obstacle::ForUnpaidBill)
        } else if self.assessment.level > Level::Clear {
            unconfirmed("It was held.".into())
        } else if self.reading.settlement.is_some() {
            unconfirmed("The supplier may refund it, or have done so.".into())
        } else if !self.is_from_the_supplier() {
            unconfirmed("It came from an address that we do not know for this supplier.".into())
        } else {
            let other =
                others().find(is_recent).filter(|_| self.reading.bill.kind == Kind::Invoice)?;
            unconfirmed(format!("This balance may include the credit {}.", other.debt.number))
        }
    }
}

impl Obstacle {
    pub fn advice(&self) -> String {
        match self {
            Self::Incomplete => "Its supplier, company, number, amount and currency must all be known. Enter what is missing.".into(),
            Self::Copy => "We have a credit with this number already. Close this copy.".into(),
            Self::TakenInErp => "The ERP’s history shows this credit as taken. Close the case.".into(),
            Self::ForUnpaidBill => "It comes off no payment. To take it all the same, answer the hold first.".into(),
            Self::Unconfirmed(why) => format!("{why} Accept it if it is to come off our next payment, or else close the case."),
        }
    }
}

/// Which of these credits make up a sum: all of them, one, or none.
pub(crate) fn making_up(credits: &[Decimal], sum: Decimal) -> Range<usize> {
    match credits.iter().position(|credit| *credit == sum) {
        _ if credits.iter().sum::<Decimal>() == sum => 0..credits.len(),
        Some(at) => at..at + 1,
        None => 0..0,
    }
}
