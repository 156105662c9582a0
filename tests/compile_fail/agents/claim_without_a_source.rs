//! Gathering no sources gives `None`, which is not something to cite.

use countersign_domain::{
    claim::Claim,
    evidence::{Source, Sources},
    signal::INCOMPLETE,
};

fn claim() {
    let _ = Claim::new(&INCOMPLETE, "It says so.", Source::Message);
    // E0277: `Sources: From<Option<Sources>>` is not satisfied
    let _ = Claim::new(&INCOMPLETE, "Trust me.", Sources::gather([]));
}
