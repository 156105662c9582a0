//! An invoice and its credit note stand or fall together. With only one of them, the supplier is paid
//! too much or too little.

use countersign_domain::{
    invoice::{Kind, PastInvoice},
    signal::ledger::{CREDIT_FOR_UNPAID_BILL, OVERTAKEN},
    supplier::Supplier,
};
use countersign_store::{Reader, Result};

use super::{Casework, Decision, Hold, Mention, Says};
use crate::payables::Payable;

/// Holds a credit note whose invoice is not going to be paid.
pub(super) async fn of_credit(
    reader: &mut Reader,
    credit: &PastInvoice,
    supplier: &Supplier,
) -> Result<Option<Hold>> {
    let Some(number) = credit.refers_to.as_ref().filter(|_| credit.kind == Kind::CreditNote) else {
        return Ok(None);
    };
    let payables = Payable::numbered(reader, &supplier.id, number).await?;
    for payable in &payables {
        if !payable.allocations(reader).await?.is_empty() {
            return Ok(None);
        }
    }
    let booked = reader.imported_bills(supplier, number).await?;
    if booked.iter().any(|it| it.kind == Kind::Invoice && !it.unpaid) {
        return Ok(None);
    }
    let hold = |fate, case| {
        let text = format!("This credits invoice {number}, which we never paid and which {fate}.");
        Some(Hold::about(&CREDIT_FOR_UNPAID_BILL, &text, case))
    };
    let stated = payables.first().map(|it| it.debt.case_id.clone());
    if stated.is_none() {
        for case_id in reader.cases_numbered(&supplier.id, number).await? {
            if Casework::decision_on(reader, &case_id)
                .await?
                .is_some_and(|it| it != Decision::PaidOutside)
            {
                return Ok(hold("was closed or rejected", Some(case_id)));
            }
        }
    }
    let is_cancelled = Mention::takes_back(reader, supplier, number).await?;
    Ok(hold("the supplier has cancelled or replaced", stated).filter(|_| is_cancelled))
}

/// Objects to an invoice whose every credit note was closed. One that was rejected counts for nothing.
pub(super) async fn objection(reader: &mut Reader, mentions: &[Mention]) -> Result<Option<Hold>> {
    let mut closed = None;
    for credit in mentions.iter().filter(|it| it.says == Says::Credited).flat_map(|it| &it.by) {
        match Casework::decision_on(reader, credit).await? {
            None => return Ok(None),
            Some(Decision::NothingToPay) => closed = Some(credit.clone()),
            Some(_) => {}
        }
    }
    let why = "The supplier has credited this invoice, and that credit note was closed, so it will not come off the payment.";
    Ok(closed.map(|credit| Hold::about(&OVERTAKEN, why, Some(credit))))
}
