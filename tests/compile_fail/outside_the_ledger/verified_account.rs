//! An account that was read from a document is not verified, and cannot be declared so.

use countersign_domain::invoice::Invoice;
use countersign_ledger::suppliers::VerifiedAccount;

fn verify(invoice: &Invoice) {
    let read = || invoice.accounts[0].value.clone();
    // E0308: expected `VerifiedAccount`, found `Account`
    let _: VerifiedAccount = read();
    // E0277: is not implemented for `VerifiedAccount`
    let _: VerifiedAccount = read().into();
    // E0423: cannot initialize a tuple struct which contains private fields
    let _ = VerifiedAccount(read());
    // E0624: `all_of` is private
    let _ = VerifiedAccount::all_of;
}
