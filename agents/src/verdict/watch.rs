//! What a case shares with frauds that people have confirmed. The rule takes plain values, so that
//! the ledger can ask it again when a watch begins or ends.

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::{Source, Sources},
    signal::{Signal, watch::*},
    token::Token,
    tools::records::ReadWatches,
    watch::{Traces, Watch},
};

use crate::{
    extractor::Extracted,
    mentions::{Party, our_domains, parties},
    prelude::*,
};

/// The addresses outside that the mail is from or asks for replies to. A billing platform's own
/// address is every customer's, and so is left out.
pub fn outsiders(case: &Case) -> Vec<String> {
    outside_parties(case).iter().map(|party| party.address.bare()).collect()
}

fn outside_parties(case: &Case) -> Vec<Party> {
    let (mut parties, ours) = (parties(case), our_domains(case));
    parties.retain(|Party { address, upstream, .. }| {
        !upstream
            && !address.host.is_carrier()
            && !ours.iter().any(|it| it.same_owner(&address.host))
    });
    parties
}

/// At most one finding of each signal. The supplier's mail from other mailboxes is held only if
/// it `came_after` the watch began.
pub fn watched<'a>(
    case: &Traces,
    watches: &'a [Watch],
    came_after: impl Fn(&Watch) -> bool,
) -> Vec<(&'static Signal, String, &'a Watch)> {
    let account = |watch: &Watch| {
        let known = case
            .accounts
            .iter()
            .find(|it| watch.traces.accounts.iter().any(|known| known.same_as(it)));
        known.map(|account| format!("Account {account} is known from a fraud"))
    };
    let domain = |watch: &Watch| {
        let known = case.domains.iter().find(|domain| watch.traces.domains.contains(domain));
        known.map(|domain| format!("The domain {domain} is known from a fraud"))
    };
    let sender = |watch: &Watch| {
        let is_theirs = case.supplier_id.is_some() && case.supplier_id == watch.traces.supplier_id;
        let supplier = watch.supplier_name.as_ref().filter(|_| is_theirs && came_after(watch));
        let mailbox = case.mailboxes.iter().find(|it| watch.traces.mailboxes.contains(it));
        mailbox
            .or(supplier)
            .filter(|_| watch.ending.is_none())
            .map(|who| format!("{who} is under watch"))
    };
    let first = |signal: &'static Signal, shared: &dyn Fn(&Watch) -> Option<String>| {
        watches.iter().find_map(|watch| {
            let (what, day) = (shared(watch)?, watch.since.strftime("%F"));
            Some((signal, format!("{what}: on {day} {}.", watch.cause.phrase()), watch))
        })
    };
    let found = [
        first(&DENIED_ACCOUNT, &account),
        first(&DENIED_DOMAIN, &domain),
        first(&UNDER_WATCH, &sender),
    ];
    found.into_iter().flatten().collect()
}

pub(super) async fn judge(
    case: &Case,
    extracted: &Extracted,
    read_watches: &Token<ReadWatches>,
) -> Findings {
    let supplier = extracted.identity.supplier.as_ref().map(|supplier| &supplier.value);
    let traces = Traces::of(supplier, &outsiders(case), &extracted.bill().accounts);
    let mut findings = Findings::default();
    match read_watches.call(ReadWatches { traces: traces.clone() }).await {
        // The ledger looks again for itself.
        Err(error) => findings.skip("watch", error),
        Ok(cited) => {
            let watches: Vec<_> = cited.iter().map(|watch| watch.value.clone()).collect();
            for (signal, text, watch) in watched(&traces, &watches, |_| true) {
                let claim = Claim::new(signal, text, shown_at(signal, case, extracted));
                findings.claim(
                    cited.iter().filter(|it| it.value.id == watch.id).fold(claim, Claim::citing),
                );
            }
        }
    }
    findings
}

fn shown_at(signal: &Signal, case: &Case, extracted: &Extracted) -> Sources {
    let places: Vec<Sources> = if signal == &DENIED_ACCOUNT {
        extracted.unverified_accounts().map(Sources::from).collect()
    } else {
        outside_parties(case).into_iter().map(|party| party.source.into()).collect()
    };
    places.into_iter().reduce(Sources::and).unwrap_or(Source::Message.into())
}
