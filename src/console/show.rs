//! How values are written on a page.

use countersign_domain::{
    account::Account, capability::Agent, proposal::Kind, signal::Level, supplier::Stamp,
    tools::model::Task,
};
use countersign_ledger::{
    envelopes::DispatchState,
    payments::PaymentState,
    proposals::{Fate, ProposalReview, Status},
    suppliers::{CallbackOutcome, ChangeState},
};
use countersign_store::cases::{Need, Stage, Summary};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;

use super::local_time::local;

pub(super) const REASONS_TO_CLOSE: [&str; 4] = [
    "It is not a bill",
    "It is a copy of another case",
    "It is not meant for us",
    "The supplier has withdrawn it",
];
pub(super) const REASONS_TO_REJECT: [&str; 3] =
    ["We did not order it", "It was not delivered", "The amount is wrong"];

pub(super) trait Shown {
    fn shown(&self) -> String;
}

impl<T: Shown> Shown for Option<T> {
    fn shown(&self) -> String {
        self.as_ref().map_or_else(|| "—".to_owned(), T::shown)
    }
}

impl Shown for String {
    fn shown(&self) -> String {
        self.clone()
    }
}

impl Shown for Timestamp {
    fn shown(&self) -> String {
        local(*self).strftime("%-d %b %Y, %H:%M %Z").to_string()
    }
}

impl Shown for Date {
    fn shown(&self) -> String {
        self.strftime("%-d %b %Y").to_string()
    }
}

/// Never rounded: a signer sees every digit that is signed.
impl Shown for Decimal {
    fn shown(&self) -> String {
        let (sign, digits) =
            (if self.is_sign_negative() { "−" } else { "" }, self.abs().to_string());
        let cents_end = digits.find('.').map_or(digits.len(), |point| point + 3);
        let digits = &digits[..digits.trim_end_matches('0').len().max(cents_end).min(digits.len())];
        match digits.split_once('.') {
            Some((whole, fraction)) => format!("{sign}{}.{fraction:0<2}", in_thousands(whole)),
            None => format!("{sign}{}", in_thousands(digits)),
        }
    }
}

impl Shown for i64 {
    fn shown(&self) -> String {
        Decimal::from(*self).shown()
    }
}

fn in_thousands(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

impl Shown for Account {
    fn shown(&self) -> String {
        self.printed()
    }
}

impl Shown for Level {
    fn shown(&self) -> String {
        in_words(self.name())
    }
}

impl Shown for Stage {
    fn shown(&self) -> String {
        in_words(self.name())
    }
}

impl Shown for Need {
    fn shown(&self) -> String {
        match self {
            Self::Fraud => "Suspected fraud",
            Self::Call => "Calls to make",
            Self::Look => "To look into",
            Self::Approval => "Bank changes to approve",
            Self::Signature => "To sign",
            Self::Release => "To release",
            Self::Wait => "Cooling off",
        }
        .to_owned()
    }
}

/// Whom a case is from, as far as that is known.
impl Shown for Summary {
    fn shown(&self) -> String {
        self.supplier_name
            .as_ref()
            .or(self.sender.as_ref())
            .map_or("An uploaded file", String::as_str)
            .to_owned()
    }
}

impl Shown for Agent {
    fn shown(&self) -> String {
        in_words(self.name())
    }
}

impl Shown for Task {
    fn shown(&self) -> String {
        match self {
            Self::PickFields => "Fields",
            Self::WeighNews => "The news",
            Self::Summarise => "Summary",
            Self::Prosecute => "Prosecutor",
            Self::Defend => "Defender",
            Self::Judge => "Judge",
            Self::ReadWording => "The wording",
        }
        .to_owned()
    }
}

impl Shown for ChangeState {
    fn shown(&self) -> String {
        in_words(self.name())
    }
}

/// Completes a sentence about what was done.
impl Shown for Stamp {
    fn shown(&self) -> String {
        let who = match self.by.strip_prefix("user:") {
            Some(login) => format!("by {login} "),
            None => String::new(),
        };
        format!("{who}on {}: “{}”", self.at.shown(), self.reason)
    }
}

impl Shown for CallbackOutcome {
    fn shown(&self) -> String {
        match self {
            Self::Confirmed => "confirmed the change",
            Self::Denied => "denied the change",
            Self::NoAnswer => "nobody answered",
        }
        .to_owned()
    }
}

impl Shown for PaymentState {
    fn shown(&self) -> String {
        match self {
            Self::HandedOver => "In the run, for you to send to the bank".into(),
            Self::Sending { doubt: None } => "Sending".into(),
            Self::Sending { doubt: Some(why) } => format!("Outcome not known yet: {why}"),
            Self::Pending { payout_id, status } => format!("Payout {payout_id} is {status}"),
            Self::Paid { payout_id } => format!("Paid, as payout {payout_id}"),
            Self::Failed { why } => format!("Failed: {why}"),
        }
    }
}

impl Shown for ProposalReview {
    fn shown(&self) -> String {
        let (kind, to) = match self.proposed.ask.kind() {
            Kind::Purchase => ("Purchase", "from"),
            Kind::Invoice => ("Invoice", "to"),
            Kind::Refund | Kind::Payment => ("Refund", "to"),
        };
        match self.terms.counterparty.as_str() {
            "" => kind.to_owned(),
            whom => format!("{kind} {to} {whom}"),
        }
    }
}

impl Shown for Status {
    fn shown(&self) -> String {
        match self {
            Self::Refused => "Refused",
            Self::Held => "To sign",
            Self::Signed => "To release",
            Self::Released => "Released",
            Self::Rejected => "Turned down",
            Self::Expired => "Expired",
            Self::Failed => "Not carried out",
        }
        .to_owned()
    }
}

pub(super) fn next_for(review: &ProposalReview) -> String {
    match review.proposed.released() {
        Some(released) if released.state.is_unsettled() => {
            "Released, and waiting for PayPal’s answer".into()
        }
        _ if review.proposed.is_open() && review.signable_terms().is_err() => {
            "Cannot be signed".into()
        }
        _ => review.status().shown(),
    }
}

pub(super) fn reason_for(review: &ProposalReview) -> String {
    match (&review.proposed.fate, review.signable_terms()) {
        (Fate::Refused { why }, _) => why.clone(),
        (Fate::Open, Err(obstacle)) => obstacle.to_string(),
        _ => review.assessment.reason.clone(),
    }
}

impl Shown for DispatchState {
    fn shown(&self) -> String {
        match self {
            Self::Unknown => "Foxit has not said where it stands",
            Self::Draft => "it did not go, and is still a draft",
            Self::Sent => "it waits for its signers",
            Self::Signed => "everyone has signed it",
            Self::Closed => "it was cancelled, or has expired",
        }
        .to_owned()
    }
}

/// `account_changed` as "Account changed".
pub(super) fn in_words(name: &str) -> String {
    let words = name.split('_').map(|word| match word {
        "dkim" => "DKIM",
        "gleif" => "GLEIF",
        "vat" => "VAT",
        word => word,
    });
    let mut text =
        words.collect::<Vec<_>>().join(" ").replace("suppliers account", "supplier’s account");
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}

/// "ada, ben or cy".
pub(super) fn any_of<'a>(names: impl AsRef<[&'a str]>) -> String {
    match names.as_ref() {
        [] => "there is none yet, so ask your administrator".into(),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// A fingerprint in fours, to be read out.
pub(super) fn in_fours(digits: impl AsRef<[u8]>) -> String {
    Vec::from_iter(digits.as_ref().chunks(4).map(String::from_utf8_lossy)).join(" ")
}

/// "1 invoice", "2 invoices".
pub(super) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{} {noun}{}", in_thousands(&count), if count == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_written_as_a_person_would_write_it() {
        assert_eq!(in_words("vat_number_not_valid"), "VAT number not valid");
        assert_eq!(in_words("new_suppliers_account"), "New supplier’s account");
        assert_eq!(in_words("several_suppliers_match"), "Several suppliers match");
    }

    #[test]
    fn an_amount_keeps_every_digit() {
        let shown = |amount: &str| amount.parse::<Decimal>().unwrap().shown();
        assert_eq!(shown("1234567.5"), "1,234,567.50");
        assert_eq!(shown("-999.125"), "−999.125");
        assert_eq!(shown("3643.3000"), "3,643.30");
        assert_eq!(shown("120000"), "120,000");
    }
}
