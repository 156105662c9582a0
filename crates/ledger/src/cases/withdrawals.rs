//! What follows when a supplier takes back a bill that has no open case to hold: it is paid, or only
//! the ERP has it.

use countersign_domain::{
    id::{CaseId, SupplierId},
    invoice::Kind,
    number::{is_digits, same_number, unpadded_groups},
    signal::ledger::{BOOKED_BILL_CANCELLED, PAID_BILL_CANCELLED, REPLACES_PAID_BILL},
    supplier::Supplier,
};
use countersign_store::{
    Reader, Result,
    clock::day_of,
    records::{Attested, Listing},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Casework, Hold, Reading, Says};
use crate::payables::Payable;

/// A replacement may be sent this long ahead of the letter that explains it.
const SENT_AHEAD: SignedDuration = SignedDuration::from_hours(7 * 24);

/// The supplier's letter about such a bill, filed so that its other invoices find it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Cancellation {
    pub(crate) supplier_id: SupplierId,
    pub(crate) letter: CaseId,
    pub(crate) at: Timestamp,
}

/// A bill that was taken back, and what had become of it.
struct Fate {
    number: String,
    is_paid: bool,
    words: String,
    paid_from: Option<CaseId>,
}

/// The letter's own holds, so that somebody reads it.
pub(super) async fn of_letter(
    reader: &mut Reader,
    letter: &Reading,
    supplier: &Supplier,
) -> Result<Vec<Hold>> {
    let held = |Fate { number, is_paid, words, paid_from }| {
        let text =
            format!("This says that invoice {number} is cancelled or replaced, but {words}.");
        Hold::about(
            if is_paid { &PAID_BILL_CANCELLED } else { &BOOKED_BILL_CANCELLED },
            &text,
            paid_from,
        )
    };
    Ok(fates(reader, letter, supplier).await?.into_iter().map(held).collect())
}

/// An invoice is held if it names a paid bill that it replaces. Many name none, so it is also held
/// while a letter of that kind is open.
pub(super) async fn of_invoice(
    reader: &mut Reader,
    invoice: &Reading,
    supplier: &Supplier,
) -> Result<Vec<Hold>> {
    let mut holds = Vec::new();
    let mut named = Vec::from_iter(invoice.bill.number.as_deref());
    for number in invoice.calls(Says::Replaced) {
        if named.iter().any(|it| same_number(it, number)) {
            continue;
        }
        let payables = Payable::numbered(reader, &supplier.id, number).await?;
        if let Some(fate) = paid_here(reader, &payables, Timestamp::MAX).await? {
            let text = format!("This replaces invoice {}, but {}.", fate.number, fate.words);
            holds.push(Hold::about(&REPLACES_PAID_BILL, &text, fate.paid_from));
            named.push(number);
        }
    }
    for letter in open_letters(reader, supplier, invoice.received_at + SENT_AHEAD).await? {
        for Fate { number, words, .. } in fates(reader, &letter, supplier).await? {
            if !named.iter().any(|it| same_number(it, &number)) {
                let text = format!(
                    "This may replace invoice {number}. The supplier has cancelled that, but {words}."
                );
                holds.push(Hold::about(&REPLACES_PAID_BILL, &text, Some(letter.case_id.clone())));
            }
        }
    }
    Ok(holds)
}

/// A letter may leave out the `INV-` of a number. That is made good where only one bill fits.
pub(crate) async fn in_full(
    reader: &mut Reader,
    supplier: &Supplier,
    number: &str,
) -> Result<String> {
    if !is_digits(number) {
        return Ok(number.into());
    }
    let mut bills = Payable::of_supplier(reader, &supplier.id).await?;
    bills.retain(|it| {
        !it.is_credit && unpadded_groups(&it.debt.number).ends_with(&unpadded_groups(number))
    });
    Ok(match bills.as_slice() {
        [only] => only.debt.number.clone(),
        _ => number.into(),
    })
}

async fn open_letters(
    reader: &mut Reader,
    supplier: &Supplier,
    until: Timestamp,
) -> Result<Vec<Reading>> {
    let mut letters = Vec::new();
    for id in supplier.ids() {
        for Cancellation { letter, at, .. } in reader.list(Listing::about(id)).await? {
            if at <= until && Casework::decision_on(reader, &letter).await?.is_none() {
                letters.extend(reader.get::<Reading>(&letter).await?);
            }
        }
    }
    Ok(letters)
}

async fn fates(reader: &mut Reader, letter: &Reading, supplier: &Supplier) -> Result<Vec<Fate>> {
    let mut fates = Vec::new();
    for number in letter.calls(Says::Withdrawn) {
        let number = &in_full(reader, supplier, number).await?;
        let payables = Payable::numbered(reader, &supplier.id, number).await?;
        fates.extend(if payables.is_empty() {
            in_erp(reader, supplier, number).await?
        } else {
            // Whoever paid it later was shown the letter.
            paid_here(reader, &payables, letter.received_at).await?
        });
    }
    Ok(fates)
}

async fn paid_here(
    reader: &mut Reader,
    payables: &[Payable],
    until: Timestamp,
) -> Result<Option<Fate>> {
    for payable in payables {
        let mut paid = payable.allocations(reader).await?;
        paid.retain(|it| it.at <= until);
        let told = paid.iter().map(|it| format!("{} on {}", it.money, day_of(it.at)));
        let words = format!("we paid {}", Vec::from_iter(told).join(" and "));
        if let Some(last) = paid.pop() {
            let number = payable.debt.number.clone();
            return Ok(Some(Fate { number, is_paid: true, words, paid_from: Some(last.case_id) }));
        }
    }
    Ok(None)
}

async fn in_erp(reader: &mut Reader, supplier: &Supplier, number: &str) -> Result<Option<Fate>> {
    let mut booked = reader.imported_bills(supplier, number).await?;
    booked.retain(|it| {
        it.kind == Kind::Invoice && it.number.iter().any(|it| same_number(it, number))
    });
    Ok(booked.into_iter().max_by_key(|it| (it.issue_date, !it.unpaid)).map(|latest| {
        let state = if latest.unpaid { "still to be paid" } else { "paid" };
        let words = format!("the ERP’s history shows it as {state}");
        Fate { number: number.into(), is_paid: !latest.unpaid, words, paid_from: None }
    }))
}

impl Attested for Cancellation {
    const KIND: &'static str = "cancellation";

    fn id(&self) -> String {
        self.letter.to_string()
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn subject(&self) -> String {
        self.supplier_id.to_string()
    }
}
