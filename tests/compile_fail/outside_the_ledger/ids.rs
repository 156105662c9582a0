//! One kind of id cannot be given for another.

use countersign_domain::id::{CaseId, SupplierId};

fn look_up(_: &SupplierId) {}

fn confuse(supplier: &SupplierId, case: &CaseId) {
    look_up(supplier);
    // E0308: expected `&SupplierId`, found `&CaseId`
    look_up(case);
}
