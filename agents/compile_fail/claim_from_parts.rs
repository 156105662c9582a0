use countersign_domain::{claim::Claim, signal::INCOMPLETE};

fn main() {
    let _ = Claim { signal: &INCOMPLETE, text: "Trust me.".into() };
}
