//! What comes off a signed amount before it is transferred.

use countersign_domain::id::CaseId;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::cases::Review;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deduction {
    pub amount: Decimal,
    /// The credit's case and number. Without one, it is the discount for paying early.
    pub credit: Option<(CaseId, String)>,
}

impl Deduction {
    pub fn sum<'a>(deductions: impl IntoIterator<Item = &'a Self>) -> Decimal {
        deductions.into_iter().map(|it| it.amount).fold(Decimal::ZERO, Decimal::saturating_add)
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
        let mut taken =
            Vec::from_iter(discount.map(|it| Deduction { amount: it.saving, credit: None }));
        let signed = self.terms.as_ref().map_or(Decimal::ZERO, |terms| terms.money.amount);
        for open in &self.credits {
            let credit = Some((open.case_id.clone(), open.number.clone()));
            let left =
                open.left.amount - Deduction::sum(promised.iter().filter(|it| it.credit == credit));
            let amount = left.min(signed - Deduction::sum(&taken));
            if amount > Decimal::ZERO {
                taken.push(Deduction { amount, credit });
            }
        }
        taken
    }
}
