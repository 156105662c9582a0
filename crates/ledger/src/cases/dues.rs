//! Whether a bill is owed, by which of our companies, and when.

use countersign_domain::{
    case::Organisation,
    id::CompanyId,
    invoice::{Discount, Instalment, Kind},
    owing::Owing,
    supplier::Supplier,
};
use jiff::{ToSpan, civil::Date};
use rust_decimal::Decimal;

use super::{Particulars, Reading};

#[derive(Clone, Debug)]
pub struct Dues {
    /// `None` for what is no bill.
    pub owing: Option<Owing>,
    /// `None` until a person says which it is, in a group of several.
    pub company: Option<CompanyId>,
    /// Of the next payment.
    pub due: Option<Due>,
    pub discount: Option<Discount>,
    pub instalments: Vec<Instalment>,
    /// How much of the debt is paid, or of the credit is taken.
    pub allocated: Decimal,
    /// What is left of the debt or the credit.
    pub open: Option<Decimal>,
    /// What a person chose to pay next, in place of an instalment or the whole.
    pub chosen_part: Option<Decimal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Due {
    pub date: Date,
    pub source: DueSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DueSource {
    Invoice,
    SuppliersTerms { days: u16 },
    Person,
}

impl Dues {
    pub(super) fn of(
        reading: &Reading,
        particulars: &Particulars,
        supplier: Option<&Supplier>,
        organisation: &Organisation,
        allocated: Decimal,
    ) -> Self {
        let (amount, owing) = (particulars.amount, owing(reading, particulars, supplier));
        // The invoice's terms are for the invoice's amount.
        let as_read =
            amount.filter(|_| !particulars.is_amount_entered && owing == Some(Owing::Owed));
        let parts = reading.instalments.iter().map(|instalment| instalment.amount);
        let is_in_parts = parts.clone().all(|part| part > Decimal::ZERO)
            && Some(parts.fold(Decimal::ZERO, Decimal::saturating_add)) == as_read;
        let instalments = if is_in_parts { reading.instalments.clone() } else { Vec::new() };
        let is_part_of_it = |it: &Discount| it.saving > Decimal::ZERO && Some(it.saving) < as_read;
        let company = particulars.company.clone().filter(|id| organisation.company(id).is_some());
        let open = amount.map(|amount| amount.abs().saturating_sub(allocated));
        let part = particulars
            .part_payment
            .filter(|(part, after)| *after == allocated && Some(*part) <= open);
        let is_whole = instalments.is_empty() && part.is_none() && allocated.is_zero();
        let mut dues = Self {
            owing,
            company: company.or(organisation.only_company()),
            due: None,
            discount: reading.discount.filter(|it| is_part_of_it(it) && is_whole),
            instalments,
            allocated,
            open,
            chosen_part: part.map(|(part, _)| part),
        };
        dues.due = dues.next_due(reading, particulars, supplier);
        dues
    }

    pub fn is_owed(&self) -> bool {
        self.owing == Some(Owing::Owed)
    }

    pub fn is_credit(&self) -> bool {
        self.owing == Some(Owing::Credit)
    }

    /// What the next payment is for: a part, an instalment, or all that is open.
    pub fn next_amount(&self) -> Option<Decimal> {
        self.chosen_part.or(self.next_instalment().map(|(_, left)| left.amount)).or(self.open)
    }

    /// The first that is not paid in full, counted from 1, with what is left of it.
    pub fn next_instalment(&self) -> Option<(usize, Instalment)> {
        let mut left = -self.allocated;
        (1..).zip(&self.instalments).find_map(|(place, instalment)| {
            left += instalment.amount;
            (left > Decimal::ZERO).then_some((place, Instalment { amount: left, ..*instalment }))
        })
    }

    fn next_due(
        &self,
        reading: &Reading,
        particulars: &Particulars,
        supplier: Option<&Supplier>,
    ) -> Option<Due> {
        let from = |source| move |date| Due { date, source };
        let stated = self.next_instalment().map(|(_, it)| it.due_date).or(reading.due_date);
        let by_terms = || {
            let days = supplier.filter(|_| self.is_owed())?.terms_days?;
            let date = particulars.issue_date?.checked_add(i32::from(days).days()).ok()?;
            Some(Due { date, source: DueSource::SuppliersTerms { days } })
        };
        let entered = particulars.entered_due_date.map(from(DueSource::Person));
        entered.or(stated.map(from(DueSource::Invoice))).or_else(by_terms)
    }
}

fn owing(
    reading: &Reading,
    particulars: &Particulars,
    supplier: Option<&Supplier>,
) -> Option<Owing> {
    let kind = if particulars.is_invoice { Kind::Invoice } else { reading.bill.kind };
    let method = supplier.and_then(|supplier| supplier.payment_method);
    Some(match Owing::of(kind, particulars.amount, particulars.settlement, method)? {
        // To choose an account to pay is to say that it is transferred.
        Owing::Collected if particulars.chosen_account.is_some() => {
            particulars.entered_state.unwrap_or(Owing::Owed)
        }
        read => particulars.entered_state.unwrap_or(read),
    })
}
