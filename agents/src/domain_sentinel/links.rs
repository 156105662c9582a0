//! Judges the links in a message, and the addresses printed in it.

use countersign_domain::{
    claim::{Claim, Findings},
    evidence::Source,
    host::compare::{Context, Technique},
    signal::{
        Weight,
        domain_sentinel::{DISGUISED_LINK, UNVOUCHED_REQUEST},
    },
};

use super::{lookups::Doubt, standing::Known};
use crate::{
    mentions::{Form, Mention, Party},
    prelude::*,
};

/// The reviewer learns nothing from more claims about links than this.
const MOST_CLAIMS: usize = 6;

/// Returns the domains whose age is worth asking for.
pub(super) fn judge(
    known: &Known,
    mentions: &[Mention],
    parties: &[Party],
    findings: &mut Findings,
) -> Vec<Doubt> {
    let is_a_sender = |it: &Mention| parties.iter().any(|p| p.address.host.same_owner(&it.host));
    let strangers = mentions.iter().filter(|it| known.is_stranger(&it.host) && !is_a_sender(it));
    let pays_by_link = known.asks_without_account();
    let (mut claims, mut doubts) = (Vec::new(), Vec::new());
    for mention in strangers {
        let claim = match mention.form {
            Form::Link => link(known, mention, pays_by_link),
            Form::Printed => printed(known, mention).or_else(|| invented_colleague(known, mention)),
        };
        let stands_in = known.likeness(&mention.host, Context::Unprompted).is_some();
        if mention.form == Form::Link && (stands_in || pays_by_link) {
            let (host, source) = (mention.host.clone(), mention.source.clone());
            doubts.push(Doubt { host, source, stands_in, sends: false });
        }
        claims.extend(claim);
    }
    claims.sort_by_key(|claim| claim.signal().weight != Weight::Deception);
    claims.into_iter().take(MOST_CLAIMS).for_each(|claim| findings.claim(claim));
    doubts
}

fn link(known: &Known, mention: &Mention, pays_by_link: bool) -> Option<Claim> {
    let Mention { host, source, .. } = mention;
    let lead = format!("A link leads to {host}");
    match known.likeness(host, Context::Unprompted) {
        Some(likeness) if likeness.technique.is_some() => Some(likeness.claim(&lead, source)),
        // A supplier's portal may have a subdomain in our name.
        Some(likeness)
            if known.us.contacts.owns(likeness.domain) && host.name() != likeness.domain.name() =>
        {
            None
        }
        // Firms link to their sites in other countries, which matters only if that is how to pay.
        Some(likeness) => pays_by_link.then(|| {
            let domain = likeness.domain;
            let text = format!("{lead}, not to {domain}, and no account is shown to check.");
            let claim = Claim::new(&UNVOUCHED_REQUEST, text, source.clone());
            claim.citing(likeness.owner.sources.clone())
        }),
        None => disguise(known, mention),
    }
}

/// Click counters do the same, so it counts only where no verified account is shown.
fn disguise(known: &Known, mention: &Mention) -> Option<Claim> {
    let shown = mention.shown_as.as_ref().filter(|_| !known.shows_verified_account())?;
    let owner = known.principals().find(|owner| owner.contacts.owns(shown))?;
    let text = format!("A link shows {shown} but leads to {}.", mention.host);
    Some(Claim::new(&DISGUISED_LINK, text, mention.source.clone()).citing(owner.sources.clone()))
}

/// Only the supplier's domains count here: a supplier that mistypes our address deceives nobody.
fn printed(known: &Known, mention: &Mention) -> Option<Claim> {
    let likeness = known.supplier.as_ref()?.likeness(&mention.host, Context::Unprompted)?;
    let lead = format!("The message gives an address at {}", mention.host);
    Some(match likeness.technique? {
        // A firm's shop or parent is often named so.
        Technique::AddedWord | Technique::Hyphenation => {
            likeness.claim_kinship(&lead, &mention.source)
        }
        _ => likeness.claim(&lead, &mention.source),
    })
}

/// A mail program writes the `Jo <jo@…>` of a quoted header, so that is no slip of the fingers. It
/// is how a stranger's invoice comes with our director's approval.
fn invented_colleague(known: &Known, mention: &Mention) -> Option<Claim> {
    let Source::Excerpt { span, bytes } = &mention.source else { return None };
    let before = known.case.message.span(*span)?.text.get(..bytes.start)?;
    let is_header = known.supplier.is_none() && before.ends_with('<');
    let likeness = known.us.likeness(&mention.host, Context::Unprompted).filter(|_| is_header)?;
    let lead = format!("The message quotes a mail from {}", mention.host);
    Some(likeness.claim(&lead, &mention.source))
}
