//! Holds an invoice against those that came before it.

use countersign_domain::{
    account::Account,
    case::Case,
    claim::{Claim, Findings},
    evidence::{Cited, Source, Sources},
    invoice::{Invoice, Kind, PastInvoice},
    message::Message,
    signal::verdict::*,
    text::glyphs::latin,
    token::Token,
    tools::records::ReadHistory,
};

use super::{
    advances, precedent,
    precedent::{Precedent, same_supplier},
    statements,
};
use crate::{extractor::Extracted, prelude::*};

const COPY_STAMPS: [&str; 6] = ["copy", "copi", "kopi", "dupli", "reprint", "zweitschrift"];

pub(super) async fn judge(
    case: &Case,
    extracted: &Extracted,
    read_history: &Token<ReadHistory>,
) -> Findings {
    let (invoice, bill) = (&extracted.invoice, extracted.bill());
    let unverified: Vec<_> = extracted.unverified_accounts().collect();
    let named = extracted.other_bills.iter().flat_map(|other| &other.numbers);
    let question = ReadHistory {
        supplier_id: bill.supplier_id.clone(),
        supplier_name: bill.supplier_name.clone(),
        number: bill.number.clone(),
        total: bill.total,
        accounts: unverified.iter().map(|account| account.value.clone()).collect(),
        named: named.chain(&invoice.refers_to).map(|number| number.value.clone()).collect(),
    };
    let mut findings = Findings::default();
    let has_bill = question.supplier_name.is_some()
        && (question.number.is_some() || question.total.is_some() || !question.named.is_empty());
    if !has_bill && unverified.is_empty() {
        return findings;
    }
    let past = match read_history.call(question).await {
        Ok(past) => past,
        Err(error) => {
            let text = format!("Past invoices could not be read: {error}.");
            findings.claim(Claim::new(&HISTORY_UNAVAILABLE, text, Source::Message));
            return findings;
        }
    };
    let is_copy = is_stamped_as_copy(&case.message, invoice);
    let precedents = precedent::among(&bill, is_copy, past.iter().map(|it| &it.value));
    let (own, others): (Vec<_>, Vec<_>) =
        past.iter().partition(|it| same_supplier(&it.value, &bill));
    let is_duplicate = precedents.iter().any(|it| it.signal == &DUPLICATE_INVOICE);
    let claims = (precedents.into_iter().map(|precedent| cite(precedent, invoice, &past)))
        .chain(advances::judge(extracted, &bill, &own).filter(|_| !is_duplicate))
        .chain(statements::judge(extracted, &own))
        .chain(unverified.iter().find_map(|account| shared_account(account, &others)));
    claims.for_each(|claim| findings.claim(claim));
    findings
}

/// A copy is filed like a reminder, but looks like an invoice: that is how a bill is paid twice.
fn is_stamped_as_copy(message: &Message, invoice: &Invoice) -> bool {
    let Some(Cited { value: Kind::Reminder, sources }) = &invoice.kind else { return false };
    let Source::Excerpt { span, bytes } = sources.first() else { return false };
    let title = message.span(*span).and_then(|span| span.text.get(bytes.clone())).map(latin);
    title.is_some_and(|title| COPY_STAMPS.iter().any(|stem| title.contains(stem)))
}

/// Cites the past invoice, and the fields that were held against it.
fn cite(precedent: Precedent, invoice: &Invoice, history: &[Cited<PastInvoice>]) -> Claim {
    let Precedent { signal, text, past } = precedent;
    let past = history
        .iter()
        .find(|it| core::ptr::eq(&it.value, past))
        .expect("a precedent is in the history");
    match &invoice.total {
        Some(total) if signal == &UNUSUAL_AMOUNT => Claim::new(signal, text, total).citing(past),
        total => {
            let fields = [
                invoice.invoice_number.as_ref().map(Sources::from),
                invoice.issue_date.as_ref().map(Sources::from),
                total.as_ref().map(Sources::from),
            ];
            fields.into_iter().flatten().fold(Claim::new(signal, text, past), Claim::citing)
        }
    }
}

fn shared_account(account: &Cited<Account>, others: &[&Cited<PastInvoice>]) -> Option<Claim> {
    others.iter().find_map(|&past| {
        let name = past.value.supplier_name.as_deref().or(past.value.supplier_id.as_deref())?;
        past.value.accounts.iter().find(|shown| shown.same_as(&account.value))?;
        let text = format!("An invoice from {name} also asked for payment to {}.", account.value);
        Some(Claim::new(&ACCOUNT_UNDER_SEVERAL_SUPPLIERS, text, account).citing(past))
    })
}
