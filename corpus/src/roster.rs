//! The generated supplier file. A place in it decides role and country, so nothing need be kept.

use crate::{
    locale::{COUNTRIES, Country},
    scenario::Role,
    supplier::{Profile, Supplier},
};

/// The file repeats these roles, and then ordinary suppliers, every `ROUND` places.
const SPECIAL: [Role; 7] = [
    Role::Landlord,
    Role::FreeMail,
    Role::TwoAccounts,
    Role::Factored,
    Role::Idn,
    Role::Renamed,
    Role::Twin,
];
pub(crate) const ROUND: usize = 20;
/// So many rounds have an established supplier, after those.
const ROUNDS_WITH_MAIL: usize = 10;

pub(crate) fn role(index: usize) -> Role {
    let is_established = index % ROUND == SPECIAL.len() && index / ROUND < ROUNDS_WITH_MAIL;
    let other = if is_established { Role::Established } else { Role::Ordinary };
    SPECIAL.get(index % ROUND).copied().unwrap_or(other)
}

/// A twin copies the supplier after it.
fn model(index: usize) -> usize {
    index + usize::from(role(index) == Role::Twin)
}

pub(crate) fn country(index: usize) -> &'static Country {
    &COUNTRIES[(model(index) / ROUND + model(index) % ROUND) % COUNTRIES.len()]
}

pub(crate) fn supplier(seed: u64, index: usize) -> Supplier {
    let profile = Profile::invent(seed, model(index), role(index), country(index));
    Supplier::new(seed, index, role(index), profile)
}
