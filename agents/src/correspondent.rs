//! The sender that a reviewer can confirm, and what confirming one does.

use crate::{
    case::Case,
    domain_sentinel::mentions::{Role, parties},
    prelude::*,
};

/// The one address that speaks for the supplier: the first from outside, or its Reply-To where a
/// billing platform carried the mail.
pub fn of(case: &Case) -> Option<String> {
    let parties = parties(case);
    let last_sender =
        parties.iter().rposition(|party| party.role == Role::From && !party.upstream)?;
    let mut from_there = parties[last_sender..].iter().filter(|party| !party.upstream);
    let address = from_there.find(|party| !party.address.host.is_carrier())?.address.to_string();
    let domain = address.rsplit('@').next()?;
    let is_ours = case.organisation.domains.iter().any(|ours| ours.eq_ignore_ascii_case(domain));
    (!is_ours).then_some(address)
}
