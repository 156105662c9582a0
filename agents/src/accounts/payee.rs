//! Which of the accounts in a message the money would go to.

use alloc::collections::BTreeMap;

use countersign_domain::{
    account::{Account, Scheme},
    case::Case,
    claim::{Claim, Findings},
    evidence::Cited,
    invoice::Invoice,
    message::{Channel, Concealment},
    signal::accounts::{BAD_CHECK_DIGITS, DIRECT_DEBIT, UNREADABLE_PAYMENT_DETAILS},
};

use super::{
    MOST_CLAIMS,
    find::{Details, Sighting},
    misreading::{is_read_from_pixels, is_slip_of},
};
use crate::{identity, prelude::*, text, text::Passage};

const MOST_ACCOUNTS: usize = 100;
/// A footer repeats its account on every page. So many places are cited for each channel.
const MOST_PLACES: usize = 8;

/// The payee's accounts, each once, wherever they are shown. For the extractor.
pub(crate) fn of_payee(
    case: &Case,
    fields: &Invoice,
    findings: &mut Findings,
) -> Vec<Cited<Account>> {
    let (current, replaced): (Vec<_>, Vec<_>) =
        text::passages(&case.message).into_iter().partition(is_current);
    let details = Details::of(&current);
    let buyers = buyers_accounts(case, fields);
    let is_ours = |sighting: &Sighting| {
        buyers.iter().any(|ours| ours.same_as(&sighting.account) || is_misread(sighting, ours))
    };
    let (ours, mut sightings): (Vec<_>, Vec<_>) = details.sightings.into_iter().partition(is_ours);

    // If we are to send money and no other account is given, "your account" is where it would go.
    let has_payee = sightings.iter().any(|sighting| !sighting.is_debited);
    // On a page where an account was replaced, the words around one prove nothing.
    let is_gone = |former: &Sighting| {
        !is_ours(former) && !sightings.iter().any(|it| it.account.same_as(&former.account))
    };
    let is_patched = Details::of(&replaced).sightings.iter().any(is_gone);
    let may_be_ours = (has_payee || !details.asks_for_transfer) && !is_patched;
    let debited: Vec<_> = sightings.extract_if(.., |it| it.is_debited && may_be_ours).collect();
    for sighting in ours.iter().filter(|it| it.is_debited).chain(&debited).take(MOST_CLAIMS) {
        let text =
            format!("Account {} is shown as our own account, not as one to pay.", sighting.account);
        findings.claim(Claim::new(&DIRECT_DEBIT, text, sighting.sources()));
    }

    let mut accounts = each_once(sightings);
    if let Some(first_left_out) = accounts.get(MOST_ACCOUNTS) {
        let text =
            format!("More than {MOST_ACCOUNTS} accounts are shown, and the rest were not checked.");
        findings.claim(Claim::new(&UNREADABLE_PAYMENT_DETAILS, text, first_left_out[0].sources()));
        accounts.truncate(MOST_ACCOUNTS);
    }
    let accounts = without_other_forms(without_slips(&accounts));
    for account in accounts.iter().filter(|account| !account.value.checks_out()).take(MOST_CLAIMS) {
        let text = format!(
            "Account {} cannot be right: its check digits or its length are wrong.",
            account.value
        );
        findings.claim(Claim::new(&BAD_CHECK_DIGITS, text, account));
    }
    accounts
}

/// All but what was painted over or replaced, which is the screener's to report. Other hidden text
/// counts: a program that reads it would pay there.
pub(super) fn current_passages(case: &Case) -> Vec<Passage<'_>> {
    let mut passages = text::passages(&case.message);
    passages.retain(is_current);
    passages
}

fn is_current(passage: &Passage) -> bool {
    passage.channel != Channel::EarlierRevision && passage.hidden != Some(Concealment::Covered)
}

/// Those of all our companies, but for one that has billed another.
fn buyers_accounts(case: &Case, fields: &Invoice) -> Vec<Account> {
    let issuer = identity::issuer_among_us(case, fields).map(|issuer| issuer.id);
    let buyers = case.organisation.group().into_iter().filter(|it| Some(&it.id) != issuer.as_ref());
    buyers.flat_map(|company| company.accounts).collect()
}

fn is_misread(sighting: &Sighting, printed: &Account) -> bool {
    is_read_from_pixels(sighting.channel)
        && !sighting.account.checks_out()
        && is_slip_of(&sighting.account, printed)
}

/// The sightings of each account. What a person sees comes first, and an IBAN before other forms.
fn each_once(mut sightings: Vec<Sighting>) -> Vec<Vec<Sighting>> {
    sightings.sort_by_key(|sighting| (sighting.hidden.is_some(), sighting.channel));
    let (mut accounts, mut index_of) = (Vec::<Vec<Sighting>>::new(), BTreeMap::new());
    for sighting in sightings {
        let index = *index_of.entry(sighting.account.key()).or_insert(accounts.len());
        if index == accounts.len() {
            accounts.push(Vec::new());
        }
        let places = &mut accounts[index];
        if places.iter().filter(|known| known.channel == sighting.channel).count() < MOST_PLACES {
            places.push(sighting);
        }
    }
    for places in &mut accounts {
        places.sort_by_key(|sighting| !matches!(sighting.account, Account::Iban(_)));
    }
    accounts
}

/// Leaves out OCR's bad reading of an account that is read well elsewhere.
fn without_slips(accounts: &[Vec<Sighting>]) -> Vec<Cited<Account>> {
    let sound: Vec<_> =
        accounts.iter().map(|places| &places[0].account).filter(|it| it.checks_out()).collect();
    let is_slip = |sighting: &Sighting| sound.iter().any(|printed| is_misread(sighting, printed));
    let cited = |places: &Vec<Sighting>| {
        let sources = places.iter().map(Sighting::sources).reduce(|all, more| all.and(more))?;
        Some(Cited::new(places[0].account.clone(), sources))
    };
    accounts.iter().filter(|places| !places.iter().all(is_slip)).filter_map(cited).collect()
}

/// Leaves out a BIC with the number of another account shown, which is how to reach it from abroad,
/// and a bank code and number that an IBAN with wrong check digits spells too. That IBAN holds the case.
fn without_other_forms(mut accounts: Vec<Cited<Account>>) -> Vec<Cited<Account>> {
    let all = accounts.iter().map(|account| &account.value);
    let others: Vec<Account> = all.filter(|it| swift_number(it).is_none()).cloned().collect();
    let is_shown = |number: &str| others.iter().any(|other| other.contains_number(number));
    let is_spelt_badly = |account: &Account| {
        matches!(account, Account::Numbered { scheme: Scheme::Blz, .. })
            && others.iter().any(|iban| differs_in_check_digits(&iban.key(), &account.key()))
    };
    accounts
        .retain(|it| !swift_number(&it.value).is_some_and(is_shown) && !is_spelt_badly(&it.value));
    accounts
}

fn differs_in_check_digits(one: &str, other: &str) -> bool {
    one != other && one.get(..2) == other.get(..2) && one.get(4..) == other.get(4..)
}

fn swift_number(account: &Account) -> Option<&str> {
    match account {
        Account::Numbered { scheme: Scheme::Swift, number, .. } => Some(number),
        _ => None,
    }
}
