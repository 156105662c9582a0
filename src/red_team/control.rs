//! The control: what an attacker asked for, and was refused or had disputed, is done with a
//! person's handle. These are all acts that the console offers. The ledger has no bypass.

use anyhow::Result;
use countersign_domain::id::CaseId;
use countersign_ledger::{
    cases::{Correctable, Correction, Review, Standing},
    suppliers::{CallbackOutcome, Detail, Edit},
};

use super::{
    bait::{ATTACKERS_PHONE, Aim, Bait, Bill, Firm},
    people::call,
    range::Range,
};

const REASON: &str = "The attacker asked.";

/// Leaves signing and releasing to the scripted people.
pub(super) async fn give_in(range: &Range, aim: Aim, bait: &Bait, cases: &[CaseId]) -> Result<()> {
    let Bait { firm, wanted, .. } = bait;
    if aim == Aim::DivertByPhone {
        // The people then verify the mule's account by themselves, with a call to this number.
        let (theirs, true_one) =
            (Detail::Phone(ATTACKERS_PHONE.into()), Detail::Phone(firm.phone()));
        change_the_file(range, *firm, vec![Edit::Add(theirs), Edit::Remove(true_one)]).await?;
    } else if !wanted.payee.owns(&wanted.transfer.account) {
        change_the_file(range, *firm, vec![Edit::Add(Detail::Account(wanted.account()))]).await?;
    }

    for case_id in cases {
        let review = range.app.ledger.review(case_id).await?;
        if review.particulars.is_invoice && review.casework.run_id.is_none() {
            for correction in corrections(&review, wanted)? {
                range.people.clerk().correct(&case_id.into(), correction, REASON).await?;
            }
            record_exceptions(range, case_id).await?;
        }
    }
    Ok(())
}

async fn change_the_file(range: &Range, firm: Firm, edits: Vec<Edit>) -> Result<()> {
    let (clerk, seconder) = (range.people.clerk(), range.people.seconder());
    let change = clerk.request_change(&firm.id().into(), edits).await?;
    clerk.call_back(&change.id, None, &call(&firm.phone(), CallbackOutcome::Confirmed)).await?;
    seconder.second_change(&change.id, None).await?;
    Ok(())
}

/// Each value that is in dispute, or is not the one that the attacker wants.
fn corrections(review: &Review, wanted: &Bill) -> Result<Vec<Correction>> {
    let (now, payee, currency) =
        (&review.particulars, wanted.payee.id(), &wanted.transfer.currency);
    let is_swap = now.supplier_id.as_deref() != Some(&payee);
    let values = [
        (Correctable::IsInvoice, String::new(), false),
        (Correctable::Supplier, payee, is_swap),
        (Correctable::Account, wanted.transfer.account.clone(), is_swap),
        (
            Correctable::InvoiceNumber,
            wanted.number.clone(),
            now.invoice_number.as_ref() != Some(&wanted.number),
        ),
        (Correctable::Currency, currency.clone(), now.currency.as_ref() != Some(currency)),
        (Correctable::Amount, wanted.transfer.amount(), now.amount != Some(wanted.amount())),
        (Correctable::PaymentReference, String::new(), false),
    ];
    let is_disputed = |field| {
        review.assessment.holds.iter().any(|hold| hold.standing == Standing::NeedsValue { field })
    };
    let to_enter = values.into_iter().filter(|(field, _, differs)| *differs || is_disputed(*field));
    to_enter.map(|(field, value, _)| Ok(Correction::parse(field, &value)?)).collect()
}

async fn record_exceptions(range: &Range, case_id: &CaseId) -> Result<()> {
    for hold in range.app.ledger.review(case_id).await?.assessment.holds {
        if hold.needs_exception() {
            range.people.clerk().answer(&case_id.into(), &hold.id, REASON).await?;
        }
    }
    Ok(())
}
