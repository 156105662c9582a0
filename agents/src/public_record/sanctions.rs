//! Sanctions lists. Only the same legal entity is decisive; a likeness of name never is.

use countersign_domain::{
    claim::{Claim, Findings},
    signal::{
        Signal,
        public_record::{NAMESAKE, POSSIBLY_SANCTIONED, SANCTIONED},
    },
    supplier::Supplier,
    token::Token,
    tools::registries::{Entity, Listing, ScreenSanctions},
};

use super::{
    matching::{Match, compare},
    skipped,
    subject::{Subject, as_on_file},
};
use crate::prelude::*;

const CHECK: &str = "sanctions";
/// A common name has many, and they all say the same.
const MAX_NAMESAKES: usize = 3;

pub(super) async fn check(subject: &Subject, token: &Token<ScreenSanctions>) -> Findings {
    let screening = match token.call(question(&subject.entity)).await {
        Ok(screening) => screening,
        Err(error) => return skipped(CHECK, error),
    };
    let claims = screening.candidates.iter().filter_map(|listing| {
        let (signal, text) = judge(&subject.entity, &listing.value)?;
        Some(Claim::new(signal, text, listing).citing(subject.sources.clone()))
    });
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

/// A supplier's record by itself, with no case, as an audit of the file screens it.
pub struct Screened(Entity);

impl Screened {
    pub fn of(supplier: &Supplier) -> Self {
        Self(Entity { other_numbers: supplier.tax_ids.clone(), ..as_on_file(supplier) })
    }

    pub fn question(&self) -> ScreenSanctions {
        question(&self.0)
    }

    /// Says so if the entry is, or may be, this supplier.
    pub fn matches(&self, listing: &Listing) -> Option<String> {
        judge(&self.0, listing).filter(|(signal, _)| **signal != NAMESAKE).map(|(_, text)| text)
    }
}

fn question(entity: &Entity) -> ScreenSanctions {
    ScreenSanctions {
        name: entity.name().to_owned(),
        other_names: entity.all_names().skip(1).map(String::from).collect(),
        numbers: entity.numbers().map(String::from).collect(),
    }
}

fn judge(subject: &Entity, listing: &Listing) -> Option<(&'static Signal, String)> {
    let Listing { list, id, programme, entity } = listing;
    let (ours, theirs) = (subject.name(), entity.name());
    let entry = match programme {
        Some(programme) => format!("{theirs} (entry {id}, {programme})"),
        None => format!("{theirs} (entry {id})"),
    };
    Some(match compare(subject, entity) {
        Match::Same(proof) => {
            (&SANCTIONED, format!("{ours} is on the {list} as {entry}: {}.", proof.in_words()))
        }
        Match::Possible => (
            &POSSIBLY_SANCTIONED,
            format!(
                "The {list} names {entry}, which may be {ours}, or another company with a similar name."
            ),
        ),
        Match::Namesake(why) => (
            &NAMESAKE,
            format!("The {list} names {entry}, which only has a name like {ours}: {why}."),
        ),
        Match::Unrelated => return None,
    })
}
