//! Nothing outside the ledger can begin a transaction under the key, or save what is owed.

use countersign_ledger::{
    Ledger,
    payables::{Allocation, Payable},
};

// E0603: struct `Writer` is not publicly re-exported
fn name(_: countersign_ledger::ledger::Writer) {}
// E0425: cannot find type `Writer`
fn name_a_re_export(_: countersign_ledger::Writer) {}

fn write() {
    // E0624: method `write` is private
    let _ = Ledger::write;
    // E0624: method `save` is private
    let _ = Payable::save;
    // E0624: method `save` is private
    let _ = Allocation::save;
}
