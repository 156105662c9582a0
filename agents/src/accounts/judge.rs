//! Holds each account against the supplier's file.

use countersign_domain::{
    account::Account,
    case::Case,
    claim::{Claim, Findings},
    evidence::{Cited, Source},
    invoice::Invoice,
    message::Span,
    signal::accounts::*,
    supplier::Supplier,
};

use super::{
    MOST_CLAIMS, change, disagreement, find,
    find::{Details, Fragment},
    misreading::{is_read_from_pixels, is_slip_of},
    payee::current_passages,
    services,
};
use crate::{
    identity::Identity,
    prelude::*,
    text::shortened,
    wording::{self, Wording},
};

/// Compares the accounts with each other and with the supplier's file. For the verdict.
pub fn judge(case: &Case, invoice: &Invoice, identity: &Identity) -> Findings {
    let shown = Shown::all(case, invoice, identity);
    let passages = current_passages(case);
    let on_file = identity.supplier.iter().flat_map(|supplier| &supplier.value.accounts);
    let group = case.organisation.group();
    let known: Vec<&Account> = (invoice.accounts.iter().map(|account| &account.value))
        .chain(on_file)
        .chain(group.iter().flat_map(|company| &company.accounts))
        .collect();
    let mut fragments = Details::of(&passages).fragments;
    fragments
        .retain(|it| it.is_payees && !known.iter().any(|known| known.contains_number(&it.digits)));

    let mut findings = Findings::default();
    let claims = (shown.iter().map(|account| account.standing(&shown, identity)))
        .chain(disagreement::among(&shown))
        .chain(services::named(&passages, shown.iter().any(|it| it.verified.is_some())))
        .chain(fragments.iter().take(MOST_CLAIMS).map(unreadable));
    claims.for_each(|claim| findings.claim(claim));
    if let Some(supplier) = identity.supplier.as_ref().filter(|_| shown.is_empty()) {
        findings.claims.extend(nothing_verified(&fragments, supplier));
    }
    // A pretext has been named for what it is, and is no supplier's change of bank.
    if !identity.is_pretext {
        let wording = Wording::of(case, invoice);
        let (is_suppliers, habits) = (identity.supplier.is_some(), identity.habits_on(invoice));
        let said = change::claim(&wording, is_suppliers, habits, &shown, &findings);
        findings.claims.extend(said);
        if findings.claims.is_empty() && wording::bill(case, invoice).is_none() {
            findings.claims.extend(change::not_understood(&wording));
        }
    }
    findings
}

/// What [`judge`] claims of each account by itself, without reading the text around it.
pub fn standing(case: &Case, invoice: &Invoice, identity: &Identity) -> Vec<Claim> {
    let shown = Shown::all(case, invoice, identity);
    shown.iter().map(|account| account.standing(&shown, identity)).collect()
}

/// An account of the invoice.
pub(super) struct Shown<'a> {
    pub(super) account: &'a Cited<Account>,
    pub(super) spans: Vec<&'a Span>,
    /// The account on the supplier's file that this one is.
    pub(super) verified: Option<&'a Account>,
}

impl<'a> Shown<'a> {
    fn all(case: &'a Case, invoice: &'a Invoice, identity: &'a Identity) -> Vec<Self> {
        invoice.accounts.iter().map(|account| Self::new(account, case, invoice, identity)).collect()
    }

    fn new(
        account: &'a Cited<Account>,
        case: &'a Case,
        invoice: &Invoice,
        identity: &'a Identity,
    ) -> Self {
        let span = |source: &Source| match source {
            Source::Excerpt { span, .. } => case.message.span(*span),
            _ => None,
        };
        let spans: Vec<&Span> = account.sources.iter().filter_map(span).collect();
        let on_file = identity.supplier.as_ref().map_or(&[][..], |it| &it.value.accounts);
        let is_scanned =
            !spans.is_empty() && spans.iter().all(|span| is_read_from_pixels(span.channel));
        // A slip is believed only where the reading cannot be a real account, or where a second
        // reading of an account without check digits gives the one on file.
        let is_misread = |printed: &&Account| {
            let is_read_too = || invoice.accounts.iter().any(|it| it.value.same_as(printed));
            let is_doubtful = match account.value {
                Account::Numbered { .. } => !account.value.checks_out() || is_read_too(),
                _ => !account.value.checks_out(),
            };
            is_scanned && is_doubtful && is_slip_of(&account.value, printed)
        };
        let same = on_file.iter().find(|verified| verified.same_as(&account.value));
        Self { account, verified: same.or_else(|| on_file.iter().find(is_misread)), spans }
    }

    fn standing(&self, all: &[Self], identity: &Identity) -> Claim {
        let account = &self.account.value;
        let holder = identity.others.iter().find(|other| other.value.holds(account));
        let claim = match (&identity.supplier, self.verified, holder) {
            (Some(supplier), Some(verified), _) => self.on_file(verified, &supplier.value),
            (_, _, Some(holder)) => {
                let instead =
                    identity.supplier.as_ref().map(|it| format!(", not for {}", it.value.name));
                let (name, instead) = (&holder.value.name, instead.unwrap_or_default());
                let text = format!("Account {account} is on file for {name}{instead}.");
                Claim::new(&ANOTHER_SUPPLIERS_ACCOUNT, text, self.account).citing(holder)
            }
            (Some(supplier), ..) => self.not_on_file(all, &supplier.value),
            (None, ..) if identity.is_pretext => {
                let text = format!("Account {account} is on no supplier's file.");
                Claim::new(&UNKNOWN_ACCOUNT, text, self.account)
            }
            (None, ..) => {
                let text = format!(
                    "Account {account} is new to us, and must be verified when the supplier is set up."
                );
                Claim::new(&NEW_SUPPLIERS_ACCOUNT, text, self.account)
            }
        };
        identity.supplier.iter().fold(claim, Claim::citing)
    }

    fn on_file(&self, verified: &Account, supplier: &Supplier) -> Claim {
        let (account, name) = (&self.account.value, &supplier.name);
        if verified.same_as(account) {
            let text = format!("Account {account} is verified for {name}.");
            Claim::new(&ACCOUNT_VERIFIED, text, self.account)
        } else {
            let text = format!(
                "The scan reads as {account}, a misreading of {verified}, which is verified for {name}."
            );
            Claim::new(&ACCOUNT_MISREAD, text, self.account)
        }
    }

    fn not_on_file(&self, all: &[Self], supplier: &Supplier) -> Claim {
        let (account, name) = (&self.account.value, &supplier.name);
        let (signal, text) = if supplier.accounts.is_empty() {
            (
                &NO_ACCOUNT_ON_FILE,
                format!("{name} has no account on file yet to compare {account} with."),
            )
        } else if let Some(old) = all.iter().filter(|it| it.is_visible()).find_map(|it| it.verified)
        {
            (
                &ACCOUNT_ADDED,
                format!(
                    "Account {account} is not on file for {name}, and is shown beside their verified account, {old}."
                ),
            )
        } else {
            let old: Vec<String> = supplier.accounts.iter().map(Account::to_string).collect();
            let old = old.join(" and ");
            (
                &ACCOUNT_CHANGED,
                format!("We are asked to pay account {account}, but {name} has {old} on file."),
            )
        };
        Claim::new(signal, text, self.account)
    }

    fn is_visible(&self) -> bool {
        self.spans.iter().any(|span| span.hidden.is_none())
    }
}

fn unreadable(fragment: &Fragment) -> Claim {
    let written = fragment.excerpts.iter().map(|(span, bytes)| &span.text[bytes.clone()]);
    let written = written.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let text = format!(
        "“{}” looks like payment details, but is not a complete account, and matches none on file.",
        shortened(&written)
    );
    Claim::new(&UNREADABLE_PAYMENT_DETAILS, text, find::cite(&fragment.excerpts))
}

/// Details that are the only way to pay are a destination, whether or not we can read them, or an
/// impostor would gain by writing them badly. What OCR garbled may yet be the account on file.
fn nothing_verified(fragments: &[Fragment], supplier: &Cited<Supplier>) -> Option<Claim> {
    let is_as_written =
        |it: &&Fragment| it.excerpts.iter().all(|(span, _)| !is_read_from_pixels(span.channel));
    let fragment = fragments.iter().find(is_as_written)?;
    let text = format!(
        "The only payment details shown are not those of an account verified for {}.",
        supplier.value.name
    );
    Some(
        Claim::new(&UNVERIFIED_PAYMENT_DETAILS, text, find::cite(&fragment.excerpts))
            .citing(supplier),
    )
}
