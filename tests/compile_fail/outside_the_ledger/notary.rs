//! The store does not hand on the notary that the ledger lent it.

use countersign_store::Store;

fn take(store: &Store) {
    // E0616: field `notary` of struct `Store` is private
    let _ = &store.notary;
    // E0624: method `notary` is private
    let _ = store.notary();
}
