//! What a case makes payable: the debt or the credit that it states, and the line that scripts see.

use countersign_domain::{
    case::Organisation,
    dossier::{Dossier, Evidence},
    id::RunId,
    money::Money,
    owing::Owing,
    record::Record,
    signal::{Level, payable::ORDER_MATCHED, verdict::DUPLICATE_INVOICE},
};
use countersign_store::cases::PayableLine;
use rust_decimal::Decimal;

use super::{Casework, Decision, Dues, Particulars, Reading, Review};
use crate::payables::{Debt, Payable};

impl Review {
    /// The whole of it, whatever has been paid.
    pub(crate) fn debt(&self) -> Option<Debt> {
        let Particulars { amount, currency, invoice_number, .. } = &self.particulars;
        let amount =
            amount.map(|amount| if self.dues.is_credit() { amount.abs() } else { amount })?;
        Some(Debt {
            case_id: self.case_id().clone(),
            supplier_id: self.supplier.as_ref()?.id.clone(),
            number: invoice_number.clone()?,
            money: Money::payable(amount, currency.as_ref()?.parse().ok()?).ok()?,
        })
    }

    /// The payable as this case has it, under the id of the one that it has `stated` so far.
    pub(crate) fn as_payable(&self, stated: Option<&Payable>) -> Option<Payable> {
        let due_date = self.dues.due.map(|due| due.date);
        let new = Payable::of(self.debt()?, self.reading.received_at, due_date);
        Some(Payable {
            id: stated.map_or(&new.id, |stated| &stated.id).clone(),
            company: self.dues.company.clone()?,
            is_credit: self.dues.is_credit(),
            ..new
        })
    }

    /// The payable that this case should state.
    pub(crate) fn payable_to_state(&self) -> Option<Payable> {
        let stated = self.stated.as_ref();
        if self.casework.run_id.is_some() || !self.dues.allocated.is_zero() {
            return stated.cloned();
        }
        let stands = match self.dues.owing {
            Some(Owing::Owed) => self.is_credible() && self.is_another_debt(),
            Some(Owing::Credit) => self.credit_obstacle().is_none(),
            _ => false,
        };
        self.as_payable(stated).filter(|_| stands && self.casework.decision.is_none())
    }

    /// Anyone can send mail, so it takes the supplier's own address, or a file that our people
    /// handed in.
    pub(crate) fn is_from_the_supplier(&self) -> bool {
        self.reading.is_bare_file || self.sender_is_known()
    }

    fn is_credible(&self) -> bool {
        let assessment = &self.assessment;
        !self.casework.signatures.is_empty()
            || self.is_from_the_supplier()
                && assessment.level < Level::High
                && !assessment.doubts_a_value()
    }

    /// A copy that is signed takes the debt over from one that is not, since it may be for more.
    fn is_another_debt(&self) -> bool {
        let is_foremost = self.records.rivals.is_empty()
            || self.casework.is_being_signed() && !self.records.is_rival_signed;
        self.assessment.has_exception() || is_foremost && !self.assessment.is_paid_already()
    }

    /// Whether another case states this debt and is signed for it.
    pub fn is_copy_of_a_signed_case(&self) -> bool {
        self.records.is_rival_signed && self.stated.is_none()
    }

    /// Whether this run pays the debt, from this case or another.
    pub(crate) fn is_paid_by(&self, run_id: &RunId) -> bool {
        let of_others = self.records.paid_here.iter().flat_map(|(_, paid)| &paid.run_id);
        of_others.chain(&self.casework.run_id).any(|it| it == run_id)
    }

    /// A rejected case makes nothing payable.
    pub fn payable_line(&self) -> Option<PayableLine> {
        let decision = self.casework.decision.as_ref().map(|decision| decision.what);
        let is_settled = self.casework.run_id.is_some()
            || decision.is_some()
            || self.assessment.is_paid_already()
            || self.dues.is_credit() && self.dues.open == Some(Decimal::ZERO);
        let state = self.dues.owing.filter(|_| !decision.is_some_and(Decision::is_rejection))?;
        let state = if is_settled { Owing::Settled } else { state };
        let order_matched = self.assessment.matched_order.is_some();
        Some(line(state, &self.dues, &self.reading, &self.particulars, order_matched))
    }
}

/// What a dossier makes payable by the agents' word alone, where there is no ledger to ask.
pub fn payable_as_reported(dossier: &Dossier, organisation: &Organisation) -> Option<PayableLine> {
    let reading = Reading::as_reported(dossier);
    let particulars = Particulars::of(&reading, dossier, &Casework::default());
    let supplier = dossier.evidence.values().find_map(|evidence| match evidence {
        Evidence::Record(Record::Supplier { supplier }) => {
            dossier.supplier.as_ref().filter(|it| it.id == supplier.id).map(|_| &**supplier)
        }
        _ => None,
    });
    let dues = Dues::of(&reading, &particulars, supplier, organisation, Decimal::ZERO);
    let order_matched = dossier.claims.iter().any(|claim| claim.signal == ORDER_MATCHED.name);
    let repeated = dossier.bill_cited_by(&DUPLICATE_INVOICE).filter(|_| dues.is_owed());
    let is_paid = repeated.is_some_and(|bill| bill.case.is_none() && !bill.unpaid);
    let state = if is_paid { Owing::Settled } else { dues.owing? };
    Some(line(state, &dues, &reading, &particulars, order_matched))
}

fn line(
    state: Owing,
    dues: &Dues,
    reading: &Reading,
    particulars: &Particulars,
    order_matched: bool,
) -> PayableLine {
    PayableLine {
        state,
        amount: match state {
            Owing::Settled => Some(Decimal::ZERO),
            // Some print "nothing to pay", and mean that they will take the total.
            Owing::Collected => dues.open.filter(|open| !open.is_zero()).or(reading.bill.total),
            Owing::Owed | Owing::Credit => dues.open,
        },
        currency: particulars.currency.clone(),
        due_date: dues.due.map(|due| due.date),
        company: dues.company.clone(),
        order_matched,
    }
}
