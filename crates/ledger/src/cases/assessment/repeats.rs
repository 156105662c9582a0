//! Whether the bill, with its values as they stand, has been paid or received before.

use countersign_agents::{verdict, verdict::Precedent};
use countersign_domain::{
    invoice::PastInvoice,
    signal::{
        ledger::{ALREADY_PAID, OVERTAKEN},
        verdict::{DUPLICATE_INVOICE, POSSIBLE_DUPLICATE, UNUSUAL_AMOUNT},
    },
};
use countersign_store::clock::day_of;
use rust_decimal::Decimal;

use super::{Grounds, as_released, findings, is_one_of};
use crate::cases::{Hold, Standing, records::Records};

pub(super) fn is_of_history(signal: &str) -> bool {
    is_duplicate(signal) || signal == UNUSUAL_AMOUNT.name
}

fn is_duplicate(signal: &str) -> bool {
    is_one_of(signal, &[&DUPLICATE_INVOICE, &POSSIBLE_DUPLICATE])
}

pub(super) fn holds(grounds: &Grounds) -> Vec<Hold> {
    let casework = grounds.casework;
    if let Some(holds) =
        as_released(grounds, |it| is_of_history(it) || is_one_of(it, &[&ALREADY_PAID, &OVERTAKEN]))
    {
        return holds;
    }
    let mut holds = Vec::from_iter(
        already_paid(grounds.records, grounds.dues.allocated).filter(|_| grounds.dues.is_owed()),
    );
    holds.extend(paid_as_read(grounds).filter(|_| holds.is_empty()));
    let today = verdict::precedents(grounds.bill, &grounds.records.past).into_iter();
    let today = today.filter(Precedent::is_hold).map(from_precedent);
    holds.extend(Vec::from_iter(today.filter(|it| is_news(it, &holds))));
    // The agents compared the values that they read, so their word ends with a correction.
    let sealed = findings(grounds.dossier, grounds.reading)
        .filter(|it| is_of_history(it.signal) && !casework.is_restated());
    let sealed = sealed.map(|it| Hold::new(it.signal, it.text, Standing::NeedsReason));
    holds.extend(Vec::from_iter(sealed.filter(|it| is_news(it, &holds))));
    holds.extend(grounds.records.objections.iter().cloned());
    holds
}

/// Whether none of the known holds is on its matter, which is the amount or else a repeat.
fn is_news(hold: &Hold, known: &[Hold]) -> bool {
    let is_unusual = |hold: &Hold| hold.signal == UNUSUAL_AMOUNT.name;
    known.iter().all(|known| is_unusual(known) != is_unusual(hold))
}

fn from_precedent(Precedent { signal, text, past }: Precedent) -> Hold {
    let other_case = past.case.clone().filter(|_| is_duplicate(signal.name));
    Hold::about(signal, &text, other_case)
}

/// A correction must not be a quiet way round a paid number.
fn paid_as_read(Grounds { records, reading, .. }: &Grounds) -> Option<Hold> {
    let number = reading.bill.number.as_ref().filter(|_| records.is_paid_as_read)?;
    let name = reading.bill.supplier_name.as_ref()?;
    let text =
        format!("Before it was corrected, this read as invoice {number} of {name}, which is paid.");
    Some(Hold::new(DUPLICATE_INVOICE.name, &text, Standing::NeedsReason))
}

/// The text names every payment, so one more of them takes a new exception.
fn already_paid(
    Records { paid_here, paid_in_erp, .. }: &Records,
    allocated: Decimal,
) -> Option<Hold> {
    let here = paid_here.iter().map(|(payable, paid)| {
        let (number, money, day) = (&payable.debt.number, &paid.money, day_of(paid.at));
        match &paid.run_id {
            Some(run) => format!("Invoice {number} was paid on {day}: {money}, in run {run}."),
            None => format!("Invoice {number} was recorded on {day} as paid outside: {money}."),
        }
    });
    // The ERP books the instalments that we have paid too.
    let is_our_part = |bill: &&PastInvoice| {
        bill.total.zip(bill.amount_due).is_some_and(|(total, due)| total - due <= allocated)
    };
    let in_erp = paid_in_erp.iter().filter(|bill| !is_our_part(bill)).map(|bill| {
        let number = bill.number.as_deref().unwrap_or_default();
        let date = bill.issue_date.map(|date| format!(" of {date}")).unwrap_or_default();
        let currency = bill.currency.as_ref().map(|it| format!("{it} ")).unwrap_or_default();
        let total = bill.total.map(|total| format!(": {currency}{total}")).unwrap_or_default();
        match bill.amount_due {
            Some(due) => format!(
                "The ERP shows invoice {number}{date} as paid in part, with {currency}{due} left. Pay the rest from the ERP."
            ),
            None => format!("The ERP’s history shows invoice {number}{date} as paid{total}."),
        }
    });
    let text = here.chain(in_erp).collect::<Vec<_>>().join(" ");
    let other_case = paid_here.last().map(|(_, paid)| paid.case_id.clone());
    (!text.is_empty()).then(|| Hold {
        other_case,
        ..Hold::new(ALREADY_PAID.name, &text, Standing::NeedsException)
    })
}
