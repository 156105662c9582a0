//! The holds that claims give, and what has settled each since it was made.

use countersign_domain::signal::{
    Signal, Weight, accounts::*, extractor::*, identity::*, payable::COMPANY_UNKNOWN,
};

use super::{Finding, Grounds, disputes, findings, is_one_of, orders, repeats, watches};
use crate::cases::{Correctable, Hold, Standing};

/// Each says only that the supplier or an account was not on file when the mail came.
static NOT_ON_FILE: [&Signal; 6] = [
    &ACCOUNT_CHANGED,
    &ACCOUNT_ADDED,
    &ANOTHER_SUPPLIERS_ACCOUNT,
    &NO_ACCOUNT_ON_FILE,
    &NEW_SUPPLIERS_ACCOUNT,
    &NEW_SUPPLIER,
];

/// The values that a signal leaves in doubt.
static DOUBTS: [(&Signal, Correctable); 12] = [
    (&COMPANY_UNKNOWN, Correctable::Company),
    (&AMOUNT_UNCLEAR, Correctable::Amount),
    (&AMOUNT_IMPOSSIBLE, Correctable::Amount),
    (&INVOICE_NUMBER_UNCLEAR, Correctable::InvoiceNumber),
    (&TOTALS_DIFFER, Correctable::Amount),
    (&AMOUNT_DUE_UNEXPLAINED, Correctable::Amount),
    (&AMOUNT_DUE_UNEXPLAINED, Correctable::Currency),
    (&AMOUNTS_TO_PAY_DIFFER, Correctable::Amount),
    (&CURRENCIES_DIFFER, Correctable::Currency),
    (&INVOICE_NUMBERS_DIFFER, Correctable::InvoiceNumber),
    (&SEVERAL_INVOICES, Correctable::InvoiceNumber),
    (&SEVERAL_INVOICES, Correctable::Amount),
];

pub(super) fn holds(grounds: &Grounds) -> Vec<Hold> {
    let is_asked_again = |signal| {
        repeats::is_of_history(signal)
            || orders::is_of_order(signal)
            || watches::is_of_watch(signal)
    };
    let holding = findings(grounds.dossier, grounds.reading)
        .filter(|it| it.weight >= Weight::Hold && !is_asked_again(it.signal));
    let mut holds: Vec<_> =
        holding.map(|it| Hold::new(it.signal, it.text, standing(&it, grounds))).collect();
    for hold in from_the_file(grounds).into_iter().chain(without_company(grounds)) {
        let is_of_account = |name: &str| is_one_of(name, &NOT_ON_FILE);
        let says_it = |known: &Hold| {
            known.signal == hold.signal
                || is_of_account(&known.signal) && is_of_account(&hold.signal)
        };
        if !holds.iter().any(says_it) {
            holds.push(hold);
        }
    }
    holds
}

fn standing(finding: &Finding, grounds: &Grounds) -> Standing {
    let mut doubted = DOUBTS.iter().filter(|(signal, _)| signal.name == finding.signal).peekable();
    let is_supplier_chosen = grounds.casework.correction_of(Correctable::Supplier).is_some();
    if doubted.peek().is_some() {
        disputes::until_entered(doubted.map(|(_, field)| *field), grounds)
    } else if finding.weight == Weight::Destination {
        of_destination(finding.signal, grounds)
    } else if finding.signal == SUPPLIER_BLOCKED.name {
        match grounds.supplier {
            Some(supplier) if !supplier.blocked => {
                Standing::Settled { how: "The supplier is not blocked now." }
            }
            _ => Standing::NeedsSupplierFile,
        }
    } else if finding.signal == SEVERAL_SUPPLIERS_MATCH.name && is_supplier_chosen {
        Standing::Settled { how: "A person said which supplier it is." }
    } else {
        Standing::NeedsReason
    }
}

fn of_destination(signal: &str, grounds: &Grounds) -> Standing {
    let how = if !grounds.has_account {
        return Standing::NeedsSupplierFile;
    } else if grounds.particulars.chosen_account.is_some() {
        "A person chose an account that is on file."
    } else if grounds.is_called_back {
        "The supplier confirmed it by telephone, and the change was approved."
    } else if is_one_of(signal, &NOT_ON_FILE) {
        "The account is on the supplier’s file now."
    } else {
        return Standing::NeedsReason;
    };
    Standing::Settled { how }
}

/// What the supplier's record says today, which a correction or a change may have made news.
fn from_the_file(grounds: &Grounds) -> Vec<Hold> {
    let is_due = grounds.dues.is_owed() && grounds.casework.run_id.is_none();
    let Some(supplier) = grounds.supplier.filter(|_| is_due) else { return Vec::new() };
    let name = &supplier.name;

    let blocked = supplier.blocked.then(|| {
        let text = format!("{name} is blocked for payment in the supplier file.");
        Hold::new(SUPPLIER_BLOCKED.name, &text, Standing::NeedsSupplierFile)
    });
    let is_misread =
        findings(grounds.dossier, grounds.reading).any(|it| it.signal == ACCOUNT_MISREAD.name);
    let mut shown = grounds.particulars.shown_accounts.iter();
    let unverified = shown.find(|account| !is_misread && !supplier.holds(account)).map(|account| {
        let text = format!("Account {account} is not on file for {name}.");
        Hold::new(ACCOUNT_CHANGED.name, &text, of_destination(ACCOUNT_CHANGED.name, grounds))
    });
    blocked.into_iter().chain(unverified).collect()
}

/// The group may have changed since the mail came, and so may whether it is owed.
fn without_company(Grounds { dues, casework, .. }: &Grounds) -> Option<Hold> {
    let standing = Standing::NeedsValue { field: Correctable::Company };
    (dues.is_owed() && dues.company.is_none() && casework.run_id.is_none())
        .then(|| Hold::new(COMPANY_UNKNOWN.name, COMPANY_UNKNOWN.meaning, standing))
}
