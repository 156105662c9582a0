//! Today's records that bear on a bill: what has been paid under its number, what came before,
//! and what was ordered.

use countersign_agents::verdict;
use countersign_domain::{
    invoice::{Kind, PastInvoice},
    number::same_number,
    order::Order,
    signal::ledger::OVERTAKEN,
    supplier::Supplier,
    tools::records::{ReadHistory, ReadOrder},
};
use countersign_store::{Reader, Result, history::Horizon, records::Listing};

use super::{Casework, Decision, Hold, Mention, Reading, credited, withdrawals};
use crate::payables::{Allocation, Payable};

type Paid = (Payable, Allocation);

#[derive(Default)]
pub(crate) struct Records {
    /// Our payments to this supplier under this number, or of this very document.
    pub(super) paid_here: Vec<Paid>,
    /// The supplier or the number was corrected, and the bill is paid as it was first read.
    pub(super) is_paid_as_read: bool,
    /// The same bill, as the ERP's history has it paid.
    pub(super) paid_in_erp: Vec<PastInvoice>,
    /// Unpaid payables under this number that other cases state.
    pub(crate) rivals: Vec<Payable>,
    pub(crate) is_rival_signed: bool,
    pub(super) past: Vec<PastInvoice>,
    /// What other documents and the bank say against it, and the bills that it cancels, credits or
    /// may replace.
    pub(super) objections: Vec<Hold>,
    /// The orders with the number that it names and their other bills, if orders are loaded.
    pub(super) ordered: Option<(Vec<Order>, Vec<PastInvoice>)>,
    /// For a credit, all of the supplier's credits.
    pub(super) credits: Vec<Payable>,
}

impl Records {
    pub(super) async fn of_letter(
        reader: &mut Reader,
        letter: &Reading,
        supplier: &Supplier,
    ) -> Result<Self> {
        Ok(Self {
            objections: withdrawals::of_letter(reader, letter, supplier).await?,
            ..Self::default()
        })
    }

    pub(super) async fn of_credit(
        reader: &mut Reader,
        bill: &PastInvoice,
        supplier: &Supplier,
    ) -> Result<Self> {
        let Some(number) = &bill.number else { return Ok(Self::default()) };
        let mut taken = reader.imported_bills(supplier, number).await?;
        taken.retain(|it| {
            it.kind == Kind::CreditNote
                && !it.unpaid
                && it.number.iter().any(|it| same_number(it, number))
        });
        let credits = Payable::credits(reader, Some(&supplier.id)).await?;
        let credits = credits.into_iter().map(|(credit, _)| credit).collect();
        let objections = Vec::from_iter(credited::of_credit(reader, bill, supplier).await?);
        Ok(Self { paid_in_erp: taken, credits, objections, ..Self::default() })
    }

    pub(super) async fn of_debt(
        reader: &mut Reader,
        bill: &PastInvoice,
        supplier: &Supplier,
        reading: &Reading,
        casework: &Casework,
    ) -> Result<Self> {
        let mut records = Self::numbered(reader, bill, supplier, casework).await?;
        // Whoever paid a later bill did not see this one as it is now.
        let is_recast = casework.is_restated()
            || casework.was_reopened()
            || supplier.merged_at.is_some_and(|merged| reading.received_at <= merged);
        records.past = past(reader, bill, supplier, casework, is_recast).await?;
        records.objections = objections(reader, bill, supplier, reading).await?;
        records.objections.extend(withdrawals::of_invoice(reader, reading, supplier).await?);
        records.ordered = ordered(reader, bill, supplier, casework, is_recast).await?;

        let read = &reading.bill;
        let read_as = match &read.supplier_id {
            Some(id) if supplier.is_known_as(id) => Some(supplier.clone()),
            Some(id) => reader.supplier(id).await?,
            None => None,
        };
        let paid_twins = paid_twins(reader, reading, read_as.as_ref()).await?;
        if read_as.as_ref() == Some(supplier) && read.number == bill.number {
            let is_known = |twin: &Paid| records.paid_here.contains(twin);
            let more: Vec<_> = paid_twins.into_iter().filter(|twin| !is_known(twin)).collect();
            records.paid_here.extend(more);
        } else if let Some(theirs) = read_as {
            let read = PastInvoice { supplier_id: Some(theirs.id.clone()), ..read.clone() };
            let as_read = Self::numbered(reader, &read, &theirs, casework).await?;
            records.is_paid_as_read = as_read.is_paid() || !paid_twins.is_empty();
        }
        Ok(records)
    }

    async fn numbered(
        reader: &mut Reader,
        bill: &PastInvoice,
        supplier: &Supplier,
        casework: &Casework,
    ) -> Result<Self> {
        let mut records = Self::default();
        let Some(number) = &bill.number else { return Ok(records) };

        let numbered = Payable::numbered(reader, &supplier.id, number).await?;
        for payable in numbered.into_iter().filter(|it| it.debt.case_id != casework.case_id) {
            match payable.allocations(reader).await?.pop() {
                Some(allocation) => records.paid_here.push((payable, allocation)),
                None => records.rivals.push(payable),
            }
        }
        for rival in &records.rivals {
            let theirs: Option<Casework> = reader.get(&rival.debt.case_id).await?;
            records.is_rival_signed |= theirs.is_some_and(|it| it.is_being_signed());
        }
        let imported = as_theirs(reader.imported_bills(supplier, number).await?, supplier);
        let repeated = verdict::repeats(bill, &imported).into_iter();
        records.paid_in_erp = repeated.filter(|bill| !bill.unpaid).cloned().collect();
        Ok(records)
    }

    fn is_paid(&self) -> bool {
        !self.paid_here.is_empty() || !self.paid_in_erp.is_empty()
    }
}

/// The payments of cases whose originals read just as this one's does. They may have gone out under
/// a corrected number or supplier.
async fn paid_twins(
    reader: &mut Reader,
    reading: &Reading,
    read_as: Option<&Supplier>,
) -> Result<Vec<Paid>> {
    let mut paid = Vec::new();
    let ids = read_as.into_iter().flat_map(Supplier::ids).filter(|_| reading.bill.number.is_some());
    for likeness in Vec::from_iter(ids.map(|id| reading.likeness(Some(id)))) {
        let twins = Listing { except: Some(&reading.case_id), ..Listing::about(&likeness) };
        for twin in reader.list::<Reading>(twins).await? {
            if let Some(payable) = Payable::stated_by(reader, &twin.case_id).await? {
                paid.extend(payable.allocations(reader).await?.pop().map(|it| (payable, it)));
            }
        }
    }
    Ok(paid)
}

/// The later of two cases is the copy, unless it was paid, and the earlier one has been corrected,
/// opened again or merged in: the later may have been paid in its place.
async fn past(
    reader: &mut Reader,
    bill: &PastInvoice,
    supplier: &Supplier,
    casework: &Casework,
    is_recast: bool,
) -> Result<Vec<PastInvoice>> {
    let question = ReadHistory {
        supplier_id: Some(supplier.id.clone()),
        supplier_name: Some(supplier.name.clone()),
        number: bill.number.clone(),
        total: bill.total,
        ..ReadHistory::default()
    };
    let arrival = reader.arrival_of(&casework.case_id).await?.unwrap_or(i64::MAX);
    let horizon = Horizon { arrival, paid_before: None };
    let mut past = reader.history_of(Some(supplier), &question, horizon).await?;
    if is_recast {
        for later in reader.history_of(Some(supplier), &question, Horizon::EVERYTHING).await? {
            if let Some(case_id) = later.case.as_ref().filter(|_| !past.contains(&later))
                && let Some(Casework { run_id: Some(_), .. }) = reader.get(case_id).await?
            {
                past.push(PastInvoice { case: None, ..later });
            }
        }
    }
    Ok(past)
}

async fn objections(
    reader: &mut Reader,
    bill: &PastInvoice,
    supplier: &Supplier,
    reading: &Reading,
) -> Result<Vec<Hold>> {
    let mut objections = Vec::new();
    let Some(number) = &bill.number else { return Ok(objections) };
    let mentions = Mention::of(reader, supplier, number).await?;
    objections.extend(credited::objection(reader, &mentions).await?);
    for mention in mentions {
        if let Some(why) = mention.objection(reading)
            && mention.stands(reader).await?
        {
            objections.push(Hold::about(&OVERTAKEN, &why, mention.by));
        }
    }
    for named in &reading.names {
        for Payable { debt, .. } in Payable::numbered(reader, &supplier.id, named).await? {
            let theirs: Option<Reading> = reader.get(&debt.case_id).await?;
            let mut instalments = theirs.iter().flat_map(|it| &it.instalments);
            if debt.case_id != reading.case_id
                && instalments.any(|it| Some(it.amount) == reading.to_pay)
            {
                let why = format!(
                    "Invoice {named} has an instalment of this amount, which is paid from its own case."
                );
                objections.push(Hold::about(&OVERTAKEN, &why, Some(debt.case_id)));
            }
        }
    }
    Ok(objections)
}

/// Whether the advance that asked for this invoice's money is paid, or still to be.
pub(super) async fn is_covered(reader: &mut Reader, reading: &Reading) -> Result<bool> {
    let Some(advance) = &reading.advance else { return Ok(false) };
    let Some(case_id) = &advance.case else { return Ok(true) };
    let decision = Casework::decision_on(reader, case_id).await?;
    Ok(decision.is_none_or(|it| it == Decision::PaidOutside))
}

/// Earlier bills draw on the order unless they were turned down. A later one does if it was paid
/// while this one was corrected or shut, since its signer did not count this one as it is now.
async fn ordered(
    reader: &mut Reader,
    bill: &PastInvoice,
    supplier: &Supplier,
    casework: &Casework,
    is_recast: bool,
) -> Result<Option<(Vec<Order>, Vec<PastInvoice>)>> {
    let Some(number) = bill.order_number.clone() else { return Ok(None) };
    let question = ReadOrder { number, supplier_id: supplier.id.clone() };
    let Some((orders, bills)) = reader.ordered(&question, Horizon::EVERYTHING).await? else {
        return Ok(None);
    };
    let (mut billed, mut is_later) = (Vec::new(), false);
    for other in bills {
        let theirs: Option<Casework> = match &other.case {
            Some(case_id) => reader.get(case_id).await?,
            None => None,
        };
        is_later |= other.case.as_ref() == Some(&casework.case_id);
        let draws = if is_later {
            is_recast && theirs.is_some_and(|it| it.run_id.is_some())
        } else {
            theirs.and_then(|it| it.decision).is_none_or(|it| it.what == Decision::PaidOutside)
        };
        billed.extend(draws.then_some(other));
    }
    Ok(Some((orders, billed)))
}

/// A bill that was found by the supplier's name may carry another system's id.
fn as_theirs(bills: Vec<PastInvoice>, supplier: &Supplier) -> Vec<PastInvoice> {
    let theirs = |bill| PastInvoice { supplier_id: Some(supplier.id.clone()), ..bill };
    bills.into_iter().map(theirs).collect()
}
