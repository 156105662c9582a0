//! What the bills show: what the ERP has paid twice, and who has not billed for a long time.

use std::collections::BTreeMap;

use countersign_agents::verdict;
use countersign_domain::{
    id::SupplierId,
    invoice::{Kind, PastInvoice},
    number::number_index,
    supplier::Supplier,
};
use countersign_store::{Reader, Result};
use jiff::{ToSpan, civil::Date};

use super::{Audit, Concern};

/// Longer than a year, so that a yearly bill keeps a supplier awake.
const DORMANT_MONTHS: i32 = 18;

/// One supplier's bills.
struct Billed<'a> {
    supplier: &'a Supplier,
    latest: Option<Date>,
    /// The invoices that the ERP has paid, by [`number_index`].
    paid: BTreeMap<String, Vec<PastInvoice>>,
}

impl Audit {
    pub(super) async fn search_history(
        &mut self,
        reader: &mut Reader,
        suppliers: &[Supplier],
        namesakes: &[[SupplierId; 2]],
        today: Date,
    ) -> Result<()> {
        let (mut all, mut earliest) = (BTreeMap::new(), today);
        for supplier in suppliers {
            let bills = reader.all_bills(supplier).await?;
            earliest = bills.iter().filter_map(|bill| bill.issue_date).fold(earliest, Date::min);
            all.insert(&supplier.id, Billed::of(supplier, bills));
        }
        if all.values().all(|billed| billed.paid.is_empty()) {
            self.not_checked.push("What was paid twice: no paid history is imported.".into());
        }
        all.values().for_each(|billed| self.find_paid_twice(billed, billed));
        for [one, other] in namesakes {
            if let Some((one, other)) = all.get(one).zip(all.get(other)) {
                self.find_paid_twice(one, other);
            }
        }

        let since = today.saturating_sub(DORMANT_MONTHS.months());
        if earliest > since {
            let why =
                format!("Dormant suppliers: the history covers less than {DORMANT_MONTHS} months.");
            self.not_checked.push(why);
            return Ok(());
        }
        for Billed { supplier, latest, .. } in all.values() {
            if !supplier.blocked && !supplier.accounts.is_empty() && *latest < Some(since) {
                let text = format!(
                    "{} has not billed since {}.",
                    supplier.name,
                    latest.unwrap_or(earliest)
                );
                self.report(Concern::Dormant, &[supplier], text);
            }
        }
        Ok(())
    }

    /// Within one record if both are the same, and otherwise across the two.
    fn find_paid_twice(&mut self, one: &Billed, other: &Billed) {
        let is_one_record = one.supplier.id == other.supplier.id;
        let mut suppliers = vec![one.supplier, other.supplier];
        suppliers.dedup();
        for (index, ours) in &one.paid {
            let Some(theirs) = other.paid.get(index) else { continue };
            for (place, bill) in ours.iter().enumerate() {
                let rivals = if is_one_record { &theirs[..place] } else { theirs };
                let rivals = rivals.iter().filter(|it| !is_one_payment(it, bill)).map(as_anyones);
                let rivals = Vec::from_iter(rivals);
                let mut repeated = verdict::repeats(&as_anyones(bill), &rivals).into_iter();
                if let Some(twin) = repeated.find(|it| it.total == bill.total) {
                    let text = format!(
                        "{} was paid {}, and {}.",
                        one.supplier.name,
                        in_words(twin),
                        in_words(bill)
                    );
                    self.report(Concern::PaidTwice, &suppliers, text);
                }
            }
        }
    }
}

impl<'a> Billed<'a> {
    fn of(supplier: &'a Supplier, mut bills: Vec<PastInvoice>) -> Self {
        let latest = bills.iter().filter_map(|bill| bill.issue_date).max();
        bills.retain(|bill| bill.case.is_none() && bill.kind == Kind::Invoice && !bill.unpaid);
        bills.sort_by_key(|bill| bill.issue_date);
        let mut paid: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for bill in bills {
            let index = bill.number.as_deref().map(number_index).unwrap_or_default();
            paid.entry(index).or_default().push(bill);
        }
        Self { supplier, latest, paid }
    }
}

/// Two exports with different columns make two rows of one payment.
fn is_one_payment(one: &PastInvoice, other: &PastInvoice) -> bool {
    let ids = one.supplier_id.as_ref().zip(other.supplier_id.as_ref());
    (&one.number, one.issue_date) == (&other.number, other.issue_date)
        && ids.is_none_or(|(one, other)| one == other)
}

/// The rule for repeats compares one supplier's bills, whichever ids these were filed under.
fn as_anyones(bill: &PastInvoice) -> PastInvoice {
    PastInvoice { supplier_id: Some(SupplierId::default()), ..bill.clone() }
}

fn in_words(bill: &PastInvoice) -> String {
    let sum = bill.currency.iter().cloned().chain(bill.total.map(|total| total.to_string()));
    let date = bill.issue_date.map(|date| format!(" of {date}")).unwrap_or_default();
    let number = bill.number.as_deref().unwrap_or_default();
    format!("{} for {number}{date}", Vec::from_iter(sum).join(" "))
}
