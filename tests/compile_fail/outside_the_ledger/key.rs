//! The key can be neither named nor taken from a ledger.

// E0603: struct `Keys` is not publicly re-exported
fn name(_: countersign_ledger::key::Keys) {}
// E0425: cannot find type `Keys`
fn name_a_re_export(_: countersign_ledger::Keys) {}

fn take(ledger: &countersign_ledger::Ledger) {
    // E0616: field `keys` of struct `Ledger` is private
    let _ = &ledger.keys;
}
