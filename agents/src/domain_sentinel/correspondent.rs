//! The sender that a reviewer can confirm, and what confirming one does.

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    signal::domain_sentinel::*,
};

use crate::{
    extractor::Extracted,
    mentions::{Party, Role, our_domains, parties},
    prelude::*,
};

/// The one address that speaks for the supplier: the first from outside, or its Reply-To where a
/// billing platform carried the mail.
pub fn correspondent(case: &Case) -> Option<String> {
    among(case, &parties(case)).map(|party| party.address.bare())
}

fn among<'a>(case: &Case, parties: &'a [Party]) -> Option<&'a Party> {
    let sender = parties.iter().rposition(|party| party.role == Role::From && !party.upstream)?;
    let mut from_there = parties[sender..].iter().filter(|party| !party.upstream);
    let party = from_there.find(|party| !party.address.host.is_carrier())?;
    let is_ours = our_domains(case).iter().any(|ours| ours.same_owner(&party.address.host));
    (!is_ours).then_some(party)
}

/// Doubts about a confirmed address become an oddity, which is quiet beside a verified account and
/// counts as deception beside any other. Signs that the address was forged stay as they are.
pub(super) fn allow_for_confirmation(
    case: &Case,
    extracted: &Extracted,
    parties: &[Party],
    findings: &mut Findings,
) {
    let (Some(supplier), Some(party)) = (&extracted.identity.supplier, among(case, parties)) else {
        return;
    };
    if !supplier.value.confirmed_senders.contains(&party.address.bare()) {
        return;
    }
    let of_the_address = [
        &LOOKALIKE_DOMAIN,
        &LOOKALIKE_MAILBOX,
        &BORROWED_NAME,
        &YOUNG_IMITATION,
        &YOUNG_DOMAIN,
        &UNVOUCHED_REQUEST,
    ];
    let is_answered = |claim: &mut Claim| {
        of_the_address.contains(&claim.signal())
            && claim.sources().iter().any(|it| *it == party.source)
    };
    if findings.claims.extract_if(.., is_answered).count() > 0 {
        let (address, name) = (&party.address, &supplier.value.name);
        let text = format!(
            "{address} is not on file for {name}, and a reviewer allowed it only for invoices that pay a verified account."
        );
        findings.claim(Claim::new(&CONFIRMED_SENDER, text, party.source.clone()).citing(supplier));
    }
}
