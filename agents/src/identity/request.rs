//! Whether a message asks for money.

use countersign_domain::{
    case::Case,
    evidence::{Cited, Sources},
    invoice::{Invoice, Kind, Settlement},
};

use super::clues;
use crate::wording::{self, Errand, Sentence, Wording, suspicion::Writer};

/// Where the message asks, if it does: with a bill that is still to be paid, an account, or words.
pub(crate) fn request(case: &Case, invoice: &Invoice) -> Option<Sources> {
    let in_words = || Wording::of(case, invoice).errand(Errand::Transfer).map(Sentence::cite);
    // Colleagues speak of paying all day.
    let is_from_outside = clues::outsiders(case).next().is_some();
    (wording::bill(case, invoice).filter(|_| !is_paid(invoice)))
        .or_else(|| invoice.accounts.first().map(Sources::from))
        .or_else(|| is_from_outside.then(in_words)?)
}

/// Whether words alone seem to ask, in a stranger's mail that weighs as harmless.
pub(super) fn is_idle_talk(case: &Case, invoice: &Invoice) -> bool {
    if !invoice.accounts.is_empty() || wording::bill(case, invoice).is_some() {
        return false;
    }
    let wording = Wording::of(case, invoice);
    let said = wording.errand(Errand::Transfer).zip(wording.suspicion(Writer::Stranger, |_| true));
    said.is_some_and(|(sentence, suspicion)| suspicion.excuses(sentence))
}

pub(super) fn is_paid(invoice: &Invoice) -> bool {
    invoice.settlement.as_ref().is_some_and(|it| it.value == Settlement::Paid)
}

/// A stranger's receipt or remittance advice has a total as a bill does. With no account to pay,
/// the sender's word that it is paid costs us nothing to believe.
pub(super) fn acknowledged(case: &Case, invoice: &Invoice) -> Option<Cited<Settlement>> {
    let is_in_doubt = invoice.kind() == Kind::Invoice
        && invoice.settlement.is_none()
        && invoice.accounts.is_empty();
    let wording = is_in_doubt.then(|| Wording::of(case, invoice))?;
    // Above an attached invoice, "paid with thanks" may be about the one before.
    let is_of_this = |it: &Sentence| {
        case.message.documents.is_empty() || (it.is_subject() && invoice.due_date.is_none())
    };
    wording.acknowledgement().filter(is_of_this).map(|it| Cited::new(Settlement::Paid, it.cite()))
}
