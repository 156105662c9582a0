//! Only a session yields a `Human`. One cannot be put together, even from another's parts.

use countersign_ledger::{Human, people::User};

fn impersonate(user: User, other: Human) {
    // E0451: of struct `Human` are private
    let _ = Human { user, ..other };
}
