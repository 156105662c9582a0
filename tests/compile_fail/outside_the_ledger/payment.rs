//! A payment, and the proof that one may be made, have no name outside the ledger.

// E0603: `Approval` is private
use countersign_ledger::payments::Approval;
// E0603: `Payment` is private
use countersign_ledger::payments::Payment;
