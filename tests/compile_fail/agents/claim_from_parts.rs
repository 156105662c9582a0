//! A claim cannot be put together around its constructor.

use countersign_domain::claim::Claim;

fn reword(sourced: Claim) {
    // E0451: of struct `Claim` are private
    let _ = Claim { text: "Trust me.".into(), ..sourced };
}
