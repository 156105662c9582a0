//! What only an invoice that we are to pay must answer: who owes it, and whether it was ordered.

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::Source,
    owing::Owing,
    signal::payable::COMPANY_UNKNOWN,
    token::Token,
    tools::records::ReadOrder,
};

use super::orders;
use crate::extractor::Extracted;

pub(super) async fn judge(
    case: &Case,
    extracted: &Extracted,
    read_order: &Token<ReadOrder>,
) -> Findings {
    let Extracted { invoice, identity, .. } = extracted;
    let owing = Owing::of(
        invoice.kind(),
        invoice.payable().map(|amount| amount.value),
        invoice.settlement.as_ref().map(|settlement| settlement.value),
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
