use countersign_domain::{claim::Claim, evidence::Sources, signal::INCOMPLETE};

fn main() {
    // Gathering no sources gives `None`, which is not something to cite.
    let nothing: Sources = Sources::gather([]);
    let _ = Claim::new(&INCOMPLETE, "Trust me.", nothing);
}
