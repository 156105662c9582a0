//! How the sender, Reply-To and links relate to the supplier's domains and ours.

mod authentication;
mod correspondent;
mod links;
mod lookups;
mod senders;
mod standing;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use correspondent::correspondent;
use countersign_domain::{
    case::Case,
    claim::Findings,
    token::Token,
    tools::{
        domains::{LookUpDomain, SweepLookalikes, VerifyDkim},
        records::FindSuppliers,
    },
};

use self::standing::Known;
use crate::{extractor::Extracted, mentions};

pub struct Tokens {
    pub find_suppliers: Token<FindSuppliers>,
    pub look_up_domain: Token<LookUpDomain>,
    pub sweep_lookalikes: Token<SweepLookalikes>,
    pub verify_dkim: Token<VerifyDkim>,
}

pub async fn run(case: &Case, extracted: &Extracted, tokens: &Tokens) -> Findings {
    let mut findings = Findings::default();
    let (parties, mentions) = (mentions::parties(case), mentions::mentions(case));
    let mut known = Known::new(case, extracted);
    known.add_neighbours(&parties, &mentions, &tokens.find_suppliers, &mut findings).await;

    let mut doubts = senders::judge(&known, &parties, &mut findings);
    doubts.extend(links::judge(&known, &mentions, &parties, &mut findings));

    let proven = lookups::authenticate(&known, &parties, &tokens.verify_dkim, &mut findings).await;
    lookups::check_ages(case, doubts, proven, &tokens.look_up_domain, &mut findings).await;
    correspondent::allow_for_confirmation(case, extracted, &parties, &mut findings);
    lookups::sweep(&known, &tokens.sweep_lookalikes, &mut findings).await;
    findings
}
