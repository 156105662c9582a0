//! Sanctions lists. Only the same legal entity is decisive; a likeness of name never is.

use countersign_domain::{
    claim::{Claim, Findings},
    evidence::Cited,
    signal::public_record::{NAMESAKE, POSSIBLY_SANCTIONED, SANCTIONED},
    token::Token,
    tools::registries::{Listing, ScreenSanctions},
};

use super::{
    matching::{Match, compare},
    skipped,
    subject::Subject,
};
use crate::prelude::*;

const CHECK: &str = "sanctions";
/// A common name has many, and they all say the same.
const MAX_NAMESAKES: usize = 3;

pub(super) async fn check(subject: &Subject, token: &Token<ScreenSanctions>) -> Findings {
    let request = ScreenSanctions {
        name: subject.name(),
        other_names: subject.entity.all_names().skip(1).map(String::from).collect(),
        numbers: subject.entity.numbers().map(String::from).collect(),
    };
    let screening = match token.call(request).await {
        Ok(screening) => screening,
        Err(error) => return skipped(CHECK, error),
    };
    let claims = screening.candidates.iter().filter_map(|listing| judge(subject, listing));
    let (namesakes, matches): (Vec<_>, Vec<_>) =
        claims.partition(|claim| *claim.signal() == NAMESAKE);
    let mut findings = Findings::default();
    for claim in matches.into_iter().chain(namesakes.into_iter().take(MAX_NAMESAKES)) {
        findings.claim(claim);
    }
    for gap in screening.gaps {
        findings.skip(CHECK, gap);
    }
    findings
}

fn judge(subject: &Subject, listing: &Cited<Listing>) -> Option<Claim> {
    let Listing { list, id, programme, entity } = &listing.value;
    let (ours, theirs) = (subject.name(), entity.name());
    let entry = match programme {
        Some(programme) => format!("{theirs} (entry {id}, {programme})"),
        None => format!("{theirs} (entry {id})"),
    };
    let (signal, text) = match compare(&subject.entity, entity) {
        Match::Same(proof) => {
            (&SANCTIONED, format!("{ours} is on the {list} as {entry}: {}.", proof.in_words()))
        }
        Match::Possible => (
            &POSSIBLY_SANCTIONED,
            format!("The {list} names {entry}, which may be {ours} or only a namesake."),
        ),
        Match::Namesake(why) => {
            (&NAMESAKE, format!("The {list} names {entry}, a namesake of {ours}: {why}."))
        }
        Match::Unrelated => return None,
    };
    Some(Claim::new(signal, text, listing).citing(subject.sources.clone()))
}
