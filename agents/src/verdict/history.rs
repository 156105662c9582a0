//! Holds an invoice against those that came before it.

use rust_decimal::Decimal;

use super::{duplicates, signals::*};
use crate::{
    account::Account,
    case::Case,
    claim::{Claim, Findings},
    evidence::{Cited, Source},
    extractor::Extracted,
    identity::name_key,
    invoice::{Invoice, Kind, PastInvoice},
    prelude::*,
    token::Token,
    tools::records::ReadHistory,
};

/// Fewer past invoices than this say nothing of what is usual.
const FEWEST_PAST: usize = 3;
/// A total is unusual at this many times the largest before it.
const UNUSUAL: u8 = 5;

pub(super) async fn judge(
    case: &Case,
    extracted: &Extracted,
    read_history: &Token<ReadHistory>,
) -> Findings {
    let Extracted { invoice, identity, .. } = extracted;
    let supplier = identity.supplier.as_ref().map(|supplier| &supplier.value);
    let unverified: Vec<_> = extracted.unverified_accounts().collect();
    let stated_name = invoice.supplier_name.as_ref().map(|name| &name.value);
    let question = ReadHistory {
        supplier_id: supplier.map(|supplier| supplier.id.clone()),
        supplier_name: supplier.map(|supplier| &supplier.name).or(stated_name).cloned(),
        number: invoice.invoice_number.as_ref().map(|number| number.value.clone()),
        total: invoice.total.as_ref().map(|total| total.value),
        accounts: unverified.iter().map(|account| account.value.clone()).collect(),
    };
    let mut findings = Findings::default();
    let has_bill =
        question.supplier_name.is_some() && (question.number.is_some() || question.total.is_some());
    if !has_bill && unverified.is_empty() {
        return findings;
    }
    let past = match read_history.call(question.clone()).await {
        Ok(past) => past,
        Err(error) => {
            let text = format!("Past invoices could not be read: {error}.");
            findings.claim(Claim::new(&HISTORY_UNAVAILABLE, text, Source::Message));
            return findings;
        }
    };
    let (mut own, others): (Vec<_>, Vec<_>) =
        past.iter().partition(|it| is_own(&it.value, &question));
    own.retain(|past| past.value.kind == Kind::Invoice);
    let claims = (duplicates::judge(&case.message, invoice, &own).into_iter())
        .chain(unusual_amount(invoice, &own))
        .chain(unverified.iter().find_map(|account| shared_account(account, &others)));
    claims.for_each(|claim| findings.claim(claim));
    findings
}

fn is_own(past: &PastInvoice, question: &ReadHistory) -> bool {
    match (&past.supplier_id, &question.supplier_id) {
        (Some(one), Some(other)) => one == other,
        _ => (past.supplier_name.as_ref().zip(question.supplier_name.as_ref()))
            .is_some_and(|(one, other)| name_key(one) == name_key(other)),
    }
}

fn unusual_amount(invoice: &Invoice, own: &[&Cited<PastInvoice>]) -> Option<Claim> {
    let total = invoice.total.as_ref().filter(|_| invoice.kind() == Kind::Invoice)?;
    let currency = invoice.currency.as_ref().map(|currency| &currency.value);
    let comparable = own.iter().filter(|past| {
        past.value.currency.as_ref().zip(currency).is_none_or(|(one, other)| one == other)
    });
    let totals: Vec<_> = comparable.filter_map(|it| Some((it.value.total?.abs(), *it))).collect();
    let &(largest, past) = totals.iter().max_by_key(|(total, _)| *total)?;
    let is_unusual = totals.len() >= FEWEST_PAST && total.value / Decimal::from(UNUSUAL) > largest;
    let text = format!(
        "The total of {} is more than {UNUSUAL} times the largest of the supplier's recent invoices, {largest}.",
        total.value
    );
    is_unusual.then(|| Claim::new(&UNUSUAL_AMOUNT, text, total).citing(past))
}

fn shared_account(account: &Cited<Account>, others: &[&Cited<PastInvoice>]) -> Option<Claim> {
    others.iter().find_map(|&past| {
        let name = past.value.supplier_name.as_ref().or(past.value.supplier_id.as_ref())?;
        past.value.accounts.iter().find(|shown| shown.same_as(&account.value))?;
        let text = format!("An invoice from {name} also asked for payment to {}.", account.value);
        Some(Claim::new(&ACCOUNT_UNDER_SEVERAL_SUPPLIERS, text, account).citing(past))
    })
}
