//! What comes off a signed amount before it is transferred.

use countersign_domain::{id::CaseId, invoice::Discount};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::cases::{Credit, Review, making_up};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deduction {
    pub amount: Decimal,
    /// The credit's case and number. Without one, it is the discount for paying early.
    pub credit: Option<(CaseId, String)>,
    /// The invoice has taken this credit off itself, so paying it uses the credit up.
    pub is_on_invoice: bool,
}

impl Deduction {
    /// What they take off the transfer.
    pub fn sum<'a>(deductions: impl IntoIterator<Item = &'a Self>) -> Decimal {
        let taken = deductions.into_iter().filter(|it| !it.is_on_invoice);
        taken.map(|it| it.amount).fold(Decimal::ZERO, Decimal::saturating_add)
    }

    /// As the remittance names it.
    pub fn words(&self) -> String {
        match &self.credit {
            Some((_, number)) => format!("less credit {number} {}", self.amount),
            None => format!("less discount {}", self.amount),
        }
    }
}

impl Review {
    /// The discount, if it is to be taken and still can be on `paid_on`, and then the oldest
    /// credits. `promised` is what earlier payments of a run that is only proposed would take.
    pub fn deductions(&self, paid_on: Option<Date>, promised: &[Deduction]) -> Vec<Deduction> {
        let discount = self.dues.discount.filter(|it| paid_on.is_some_and(|day| day <= it.until));
        let saving =
            |it: Discount| Deduction { amount: it.saving, credit: None, is_on_invoice: false };
        let mut taken = Vec::from_iter(discount.map(saving));

        let what_is_left = |open: &Credit| {
            let credit = Some((open.case_id.clone(), open.number.clone()));
            let gone = promised.iter().filter(|it| it.credit == credit).map(|it| it.amount);
            Deduction {
                amount: open.left.amount - gone.sum::<Decimal>(),
                credit,
                is_on_invoice: false,
            }
        };
        let mut credits: Vec<_> = self.credits.iter().map(what_is_left).collect();
        self.mark_those_on_the_invoice(&mut credits);
        let signed = self.terms.as_ref().map_or(Decimal::ZERO, |terms| terms.money.amount);
        for mut credit in credits {
            if !credit.is_on_invoice {
                credit.amount = credit.amount.min(signed - Deduction::sum(&taken));
            }
            taken.extend((credit.amount > Decimal::ZERO).then_some(credit));
        }
        taken
    }

    /// An invoice that asks for its total less exactly one credit, or less all of them, has applied it.
    fn mark_those_on_the_invoice(&self, credits: &mut [Deduction]) {
        let sums = self.reading.bill.total.zip(self.particulars.amount);
        let Some((total, asked)) = sums.filter(|_| self.dues.allocated.is_zero()) else { return };
        let amounts: Vec<_> = credits.iter().map(|credit| credit.amount).collect();
        credits[making_up(&amounts, total - asked)]
            .iter_mut()
            .for_each(|it| it.is_on_invoice = true);
    }
}
