//! What only an invoice that we are to pay must answer: who owes it, and whether it was ordered.

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::Source,
    invoice::Settlement,
    owing::Owing,
    signal::{Signal, accounts::DIRECT_DEBIT, payable::COMPANY_UNKNOWN, verdict::PAID_IN_ADVANCE},
    token::Token,
    tools::records::ReadOrder,
};

use super::orders;
use crate::extractor::Extracted;

/// Why no transfer is asked for, by the document's own words or by a claim about it.
pub fn settlement(
    stated: Option<Settlement>,
    is_claimed: impl Fn(&Signal) -> bool,
) -> Option<Settlement> {
    let claimed = [(&PAID_IN_ADVANCE, Settlement::Paid), (&DIRECT_DEBIT, Settlement::Collected)];
    stated.or(claimed.into_iter().find(|(signal, _)| is_claimed(signal)).map(|(_, it)| it))
}

pub(super) async fn judge(
    case: &Case,
    extracted: &Extracted,
    found: &Findings,
    read_order: &Token<ReadOrder>,
) -> Findings {
    let Extracted { invoice, identity, .. } = extracted;
    let owing = Owing::of(
        invoice.kind(),
        invoice.payable().map(|amount| amount.value),
        settlement(invoice.settlement.as_ref().map(|it| it.value), |signal| {
            found.has(signal) || extracted.findings.has(signal)
        }),
        identity.supplier.as_ref().and_then(|supplier| supplier.value.payment_method),
    );
    if owing != Some(Owing::Owed) {
        return Findings::default();
    }
    let mut findings = orders::judge(case, extracted, read_order).await;
    if invoice.company.is_none() && case.organisation.only_company().is_none() {
        findings.claim(Claim::new(&COMPANY_UNKNOWN, COMPANY_UNKNOWN.meaning, Source::Message));
    }
    findings
}
