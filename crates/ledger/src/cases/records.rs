//! Today's records that bear on a bill: what has been paid under its number, and what came before.

use countersign_agents::verdict;
use countersign_domain::{invoice::PastInvoice, supplier::Supplier, tools::records::ReadHistory};
use countersign_store::{
    Reader, Result,
    history::Horizon,
    records::{Attested, Listing},
};

use super::{Casework, Reading};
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
}

impl Records {
    pub(super) async fn of(
        reader: &mut Reader,
        bill: &PastInvoice,
        supplier: &Supplier,
        reading: &Reading,
        casework: &Casework,
    ) -> Result<Self> {
        let mut records = Self::numbered(reader, bill, supplier, casework).await?;
        records.past = past(reader, bill, supplier, casework).await?;

        let paid_twins = paid_twins(reader, reading).await?;
        let read = &reading.bill;
        if (&read.supplier_id, &read.number) == (&bill.supplier_id, &bill.number) {
            let is_known = |twin: &Paid| records.paid_here.contains(twin);
            let more: Vec<_> = paid_twins.into_iter().filter(|twin| !is_known(twin)).collect();
            records.paid_here.extend(more);
        } else if let Some(id) = &read.supplier_id
            && let Some(theirs) = reader.supplier(id).await?
        {
            let as_read = Self::numbered(reader, read, &theirs, casework).await?;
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

        for payable in Payable::numbered(reader, &supplier.id, number).await? {
            match payable.allocations(reader).await?.pop() {
                Some(allocation) => records.paid_here.push((payable, allocation)),
                None if payable.debt.case_id != casework.case_id => records.rivals.push(payable),
                None => {}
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
async fn paid_twins(reader: &mut Reader, reading: &Reading) -> Result<Vec<Paid>> {
    let mut paid = Vec::new();
    if reading.bill.number.is_some() {
        for twin in reader.list::<Reading>(Listing::about(&reading.subject())).await? {
            if twin.case_id != reading.case_id
                && let Some(payable) = Payable::stated_by(reader, &twin.case_id).await?
            {
                paid.extend(payable.allocations(reader).await?.pop().map(|it| (payable, it)));
            }
        }
    }
    Ok(paid)
}

/// The later of two cases is the copy, unless it was paid, and the earlier one has been corrected or
/// opened again: the later may have been paid in its place.
async fn past(
    reader: &mut Reader,
    bill: &PastInvoice,
    supplier: &Supplier,
    casework: &Casework,
) -> Result<Vec<PastInvoice>> {
    let question = ReadHistory {
        supplier_id: Some(supplier.id.clone()),
        supplier_name: Some(supplier.name.clone()),
        number: bill.number.clone(),
        total: bill.total,
        accounts: Vec::new(),
    };
    let arrival = reader.arrival_of(&casework.case_id).await?.unwrap_or(i64::MAX);
    let mut past = reader.history(&question, Horizon { arrival, paid_before: None }).await?;
    if casework.is_restated() || casework.was_reopened() {
        for later in reader.history(&question, Horizon::EVERYTHING).await? {
            if let Some(case_id) = later.case.as_ref().filter(|_| !past.contains(&later))
                && let Some(Casework { run_id: Some(_), .. }) = reader.get(case_id).await?
            {
                past.push(PastInvoice { case: None, ..later });
            }
        }
    }
    Ok(as_theirs(past, supplier))
}

/// A bill that was found by the supplier's name may carry another system's id.
fn as_theirs(bills: Vec<PastInvoice>, supplier: &Supplier) -> Vec<PastInvoice> {
    let theirs = |bill| PastInvoice { supplier_id: Some(supplier.id.clone()), ..bill };
    bills.into_iter().map(theirs).collect()
}
