//! The pass-or-fail list of a case, and the facts that policy rules are given.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use rust_decimal::Decimal;
use serde::Serialize;

use super::{Decision, Payment, Review, Terms};
use crate::{
    clock::day_of,
    dossier::Dossier,
    policy::{Facts, RuleOutcome},
    store::{Reader, Result, records::Listing},
};

const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: String,
    pub passed: bool,
    /// For a failure, what to do about it.
    pub detail: String,
}

fn check(name: &str, failure: Option<impl Into<String>>) -> Check {
    Check {
        name: name.to_owned(),
        passed: failure.is_none(),
        detail: failure.map(Into::into).unwrap_or_default(),
    }
}

pub(super) fn of(review: &Review) -> Vec<Check> {
    let not_invoice = "The document was not read as an invoice. If it is one, correct that.";
    let built_in = [
        check("Nobody has turned it down", turned_down(review)),
        check("It is an invoice", (!review.particulars.is_invoice).then_some(not_invoice)),
        check("The supplier is on file and not blocked", supplier_fault(review)),
        check("The account is verified", account_fault(review)),
        check("Number, amount and currency are known", field_fault(review)),
        check("It has not been released before", released_before(review)),
    ];
    built_in.into_iter().chain(review.ruling.outcomes.iter().map(rule_check)).collect()
}

fn turned_down(review: &Review) -> Option<String> {
    review.casework.decision.as_ref().map(|decision| match decision.what {
        Decision::Rejected => format!("{} rejected it.", decision.by),
        Decision::NothingToPay => format!("{} closed it, with nothing to pay.", decision.by),
    })
}

fn supplier_fault(review: &Review) -> Option<&'static str> {
    match &review.supplier {
        None => Some("The supplier is not on file. Add it, or choose the right one."),
        Some(supplier) => supplier.blocked.then_some("The supplier is blocked for payment."),
    }
}

fn account_fault(review: &Review) -> Option<&'static str> {
    if review.account.is_some() || review.casework.run_id.is_some() {
        None
    } else if review.unverified_accounts().next().is_some() {
        Some("It shows an account that is not verified. Call back, or choose an account on file.")
    } else if review.is_direct_debit() {
        Some(
            "It looks like a direct debit. Close it, or choose an account if it is to be transferred.",
        )
    } else if review.supplier.as_ref().is_some_and(|supplier| !supplier.accounts.is_empty()) {
        Some("Choose which of the accounts on file to pay.")
    } else {
        Some("The supplier has no verified account.")
    }
}

fn field_fault(review: &Review) -> Option<&'static str> {
    let read = &review.particulars;
    let fields = &review.dossier.fields;
    match read.amount {
        None if fields.payable().is_some() => {
            Some("A model picked the amount. Confirm it from the page.")
        }
        None => Some("The amount was not read. Enter it from the page."),
        Some(amount) if amount <= Decimal::ZERO => Some("There is nothing to pay."),
        _ if read.currency.is_none() => Some("The currency was not read. Enter it from the page."),
        _ if read.invoice_number.is_none() && fields.invoice_number.is_some() => {
            Some("A model picked the number. Confirm it from the page.")
        }
        _ if read.invoice_number.is_none() => {
            Some("The number was not read. Enter it from the page.")
        }
        _ => None,
    }
}

fn released_before(review: &Review) -> Option<String> {
    match (&review.payment, &review.casework.run_id) {
        (_, Some(run)) => Some(format!("It was released in run {run}.")),
        (Some(paid), None) => Some(format!(
            "Case {} released this supplier's invoice of that number. If the supplier reuses its \
             numbers, correct this one to tell them apart.",
            paid.terms.case_id
        )),
        (None, None) => None,
    }
}

fn rule_check(outcome: &RuleOutcome) -> Check {
    let rule = &outcome.rule;
    let detail = match &outcome.applies {
        Err(why) => format!("The rule \"{}\" {why}, so it holds the payment.", rule.name),
        Ok(true) if rule.hold => format!("The rule \"{}\" holds the payment.", rule.name),
        Ok(true) => {
            let count = rule.signatures.map(|count| format!("It takes {count} signatures."));
            let names = rule.approvers.iter().map(|names| Vec::from_iter(names.clone()).join(", "));
            let needs =
                count.into_iter().chain(names.map(|names| format!("Only {names} may sign.")));
            needs.collect::<Vec<_>>().join(" ")
        }
        Ok(false) => "It does not apply.".to_owned(),
    };
    Check { name: rule.name.clone(), passed: !outcome.holds(), detail }
}

pub(super) async fn facts(reader: &mut Reader, dossier: &Dossier, terms: &Terms) -> Result<Facts> {
    let Terms { amount, currency, supplier_id, .. } = terms;
    let midnight = TimeZone::UTC.to_timestamp(day_of(reader.now()).into()).unwrap_or_default();
    let today: Vec<Payment> =
        reader.list(Listing { since: Some(midnight), ..Listing::default() }).await?;
    let released = today.iter().filter(|it| it.terms.currency == *currency && !it.has_failed());
    Ok(Facts {
        amount: *amount,
        currency: currency.clone(),
        level: dossier.level,
        supplier: supplier_id.clone(),
        signals: dossier.raising_signals().into_iter().map(str::to_owned).collect(),
        day_total: released.fold(*amount, |sum, payment| sum.saturating_add(payment.terms.amount)),
        recent_amounts: recent_amounts(
            reader,
            &dossier.id,
            dossier.received_at,
            supplier_id,
            currency,
            *amount,
        )
        .await?,
    })
}

/// A case's own amount, then those of its supplier's other live cases within a week either way.
pub(crate) async fn recent_amounts(
    reader: &mut Reader,
    case_id: &str,
    received_at: Timestamp,
    supplier_id: &str,
    currency: &str,
    amount: Decimal,
) -> Result<Vec<Decimal>> {
    let week = received_at - RECENT..=received_at + RECENT;
    let others = reader.live_amounts(supplier_id, currency, week).await?;
    let others = others.into_iter().filter(|(id, _)| id != case_id).map(|(_, amount)| amount);
    Ok([amount].into_iter().chain(others).collect())
}
