//! What others can tell us of a domain: our mail server, its signatures and its registry.

use alloc::collections::BTreeSet;

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::{Cited, Source, Sources},
    host::Host,
    message::Carriage,
    signal::domain_sentinel::*,
    token::Token,
    tools::domains::{
        DkimOutcome, DkimSignature, LookUpDomain, Registration, SweepLookalikes, VerifyDkim,
    },
};
use futures_util::future::join_all;
use jiff::civil::Date;

use super::{
    authentication::{self, Outcome},
    standing::Known,
};
use crate::{
    mentions::{Party, Role},
    prelude::*,
};

/// A domain is young for this many days.
const YOUNG: i32 = 90;
/// A message chooses the names that are asked about, so it may choose only a few.
const MOST_ASKED: usize = 4;
/// How many registered lookalikes a claim names.
const MOST_LISTED: usize = 8;

/// A domain that is not on file, and whose age would tell us something.
pub(super) struct Doubt {
    pub(super) host: Host,
    pub(super) source: Source,
    /// It takes the place of a domain that we know.
    pub(super) stands_in: bool,
    /// It is in a From or Reply-To header.
    pub(super) sends: bool,
}

/// Returns the sender's domain, if the delivered mail is shown to come from it.
pub(super) async fn authenticate<'a>(
    known: &Known<'_>,
    parties: &'a [Party],
    verify_dkim: &Token<VerifyDkim>,
    findings: &mut Findings,
) -> Option<&'a Host> {
    let mail = known.case.message.mails.first()?;
    let sender =
        parties.iter().find(|it| (it.role, it.carriage) == (Role::From, Carriage::Delivered))?;
    let host = &sender.address.host;
    let header = authentication::trusted_header(mail, &known.case.trusted_authserv);
    let outcome = header.map(|header| authentication::outcome(&header.text, host));
    let is_signed = mail.headers("DKIM-Signature").next().is_some();
    if outcome == Some(Outcome::Passed) || is_signed && signed_by(host, verify_dkim, findings).await
    {
        return Some(host);
    }
    match header {
        Some(header) if outcome == Some(Outcome::Failed) => {
            findings.claim(refusal(known, sender).citing(header.cite()));
        }
        Some(_) => findings.skip("authentication", "our mail server could not tell who sent it"),
        None => findings.skip("authentication", "no trusted mail server recorded a result"),
    }
    None
}

/// A forger borrows an address that we trust. A stranger that fails is only badly set up.
fn refusal(known: &Known, sender: &Party) -> Claim {
    let address = &sender.address;
    let is_trusted = known.is_suppliers(address)
        || known.us.contacts.owns(&address.host)
        || address.host.is_carrier();
    let signal = if is_trusted { &SPOOFED_SENDER } else { &SENDER_NOT_AUTHENTICATED };
    let text = format!(
        "The mail says that it is from {address}, but it failed our mail server's check that {} sent it.",
        address.host
    );
    Claim::new(signal, text, sender.source.clone())
}

async fn signed_by(host: &Host, verify_dkim: &Token<VerifyDkim>, findings: &mut Findings) -> bool {
    let signatures = verify_dkim.call(VerifyDkim {}).await.unwrap_or_else(|error| {
        findings.skip("dkim", error);
        Vec::new()
    });
    let with_outcome = |wanted| {
        signatures.iter().find(|Cited { value: DkimSignature { domain, outcome }, .. }| {
            *outcome == wanted && Host::parse(domain).is_some_and(|it| it.same_owner(host))
        })
    };
    if with_outcome(DkimOutcome::Pass).is_some() {
        return true;
    }
    if let Some(broken) = with_outcome(DkimOutcome::Fail) {
        let text = format!("This mail's digital signature from {host} is not valid.");
        findings.claim(Claim::new(&SENDER_NOT_AUTHENTICATED, text, broken));
    }
    false
}

pub(super) async fn check_ages(
    case: &Case,
    mut doubts: Vec<Doubt>,
    proven: Option<&Host>,
    look_up_domain: &Token<LookUpDomain>,
    findings: &mut Findings,
) {
    doubts.sort_by_key(|doubt| (!doubt.sends, !doubt.stands_in));
    let mut seen = BTreeSet::new();
    doubts.retain(|doubt| seen.insert(doubt.host.registrable().to_owned()));
    doubts.truncate(MOST_ASKED);
    let ask = |doubt: &Doubt| {
        look_up_domain.call(LookUpDomain { domain: doubt.host.registrable().to_owned() })
    };
    for (doubt, reply) in doubts.iter().zip(join_all(doubts.iter().map(ask)).await) {
        match reply {
            Ok(Cited { value: Registration::Registered { since: Some(since) }, sources }) => {
                if let Some(claim) = youth(doubt, since, case.today) {
                    findings.claim(claim.citing(sources));
                }
            }
            Ok(Cited { value: Registration::Registered { since: None }, .. }) => {
                findings
                    .skip("domain_age", format!("the registry gives no date for {}", doubt.host));
            }
            // A domain that authenticated the mail exists, whatever its registry says.
            Ok(reply) if doubt.sends && !proven.is_some_and(|it| it.same_owner(&doubt.host)) => {
                let text = format!("Nobody has registered {}.", doubt.host.registrable());
                let claim = Claim::new(&UNREGISTERED_SENDER, text, doubt.source.clone());
                findings.claim(claim.citing(&reply));
            }
            Ok(_) => {
                findings.skip("domain_age", format!("the registry does not list {}", doubt.host))
            }
            Err(error) => findings.skip("domain_age", error),
        }
    }
}

fn youth(doubt: &Doubt, since: Date, today: Date) -> Option<Claim> {
    let signal = if doubt.stands_in { &YOUNG_IMITATION } else { &YOUNG_DOMAIN };
    let text = format!("{} was registered only on {since}.", doubt.host.registrable());
    ((today - since).get_days() < YOUNG).then(|| Claim::new(signal, text, doubt.source.clone()))
}

pub(super) async fn sweep(
    known: &Known<'_>,
    sweep_lookalikes: &Token<SweepLookalikes>,
    findings: &mut Findings,
) {
    let Some(supplier) = &known.supplier else { return };
    let Some(domain) = supplier.contacts.domains.first() else { return };
    let request = SweepLookalikes { domain: domain.registrable().to_owned() };
    let mut registered = match sweep_lookalikes.call(request).await {
        Ok(sweep) => sweep.registered,
        Err(error) => return findings.skip("lookalike_sweep", error),
    };
    registered.retain(|it| Host::parse(&it.value).is_some_and(|host| known.is_stranger(&host)));
    let listed = &registered[..registered.len().min(MOST_LISTED)];
    let Some(sources) = Sources::gather(listed.iter().flat_map(|it| it.sources.iter().cloned()))
    else {
        return;
    };
    let names: Vec<_> = listed.iter().map(|it| it.value.as_str()).collect();
    let more = match registered.len() - listed.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let text = format!("Names that resemble {domain} are registered: {}{more}.", names.join(", "));
    findings.claim(Claim::new(&LOOKALIKES_REGISTERED, text, sources));
}
