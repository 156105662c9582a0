//! What words mean, in each language. A file holds a comma-separated list for each [`Meaning`], in
//! the form that `text/lexicon.rs` describes. A phrase may stand in several lists.

use core::ops::Range;

use crate::{
    prelude::*,
    text::{Lexicon, Passage, Term, Terms, compiled},
};

/// A place in the list of `build/phrases.rs`.
type Language = usize;
const ANY: Language = 0;
const LANGUAGES: usize = compiled!("wording/languages");

static LEXICON: Lexicon<(Language, Meaning)> = Lexicon(compiled!("wording/vocabulary"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    // The topic.
    /// Where someone is paid, beyond doubt: "bank details", "IBAN".
    Details,
    Bank,
    /// A word for a bank that the sentence's language does not list.
    Unfamiliar,
    /// A bank's account, or a customer's.
    Account,
    /// "Details", of whatever is being spoken of.
    Particulars,
    /// The verb, for what is still to be done.
    Pay,
    Payment,
    /// A place, which beside money is an account by another name.
    Where,
    Portal,
    Bill,
    Currency,

    // Departures from paying as before.
    Changed,
    New,
    Old,
    /// Not to be used.
    Closed,
    Trouble,
    /// Promised for later.
    Follow,
    /// Asks what we have on file.
    Probe,
    Instead,
    /// Someone other than the supplier.
    Elsewhere,
    /// Someone else only with a word before it: "our Irish company".
    Company,
    /// Sold to a factor.
    Assigned,
    Wait,
    /// A wait that needs no object: "hold off".
    Halt,
    Before,

    // The harmless reasons to speak of paying.
    Unchanged,
    Usual,
    /// Points at what is printed or attached.
    Shown,
    /// Of money that has arrived, or was looked for.
    Paid,
    /// Says outright that a sum has been paid.
    Settled,
    Owed,
    /// References, fees and means of payment.
    Terms,
    Holiday,
    /// Why a bill needs no transfer: a direct debit, a credit note.
    NothingDue,
    /// What a supplier may hold back, as against a payment.
    Goods,
    Also,
    /// Makes the rest of its sentence a warning against fraud.
    Warning,
    /// Found near such a warning, and in a fraudster's excuse too.
    Caution,
    /// What a warning says that we may receive.
    Message,
    /// Checking by another channel.
    Verify,
    Disclaimer,

    // Grammar.
    If,
    Not,
    Our,
    My,
    Your,
    We,
    Ask,
    Please,
    Use,
    Send,
    /// Leads to a bank's or a country's name.
    At,
    Reply,
    Call,
    /// Starts a clause that no warning before it covers.
    But,
    And,
    /// A comma before one of these starts no new clause.
    That,

    // What mail without a bill is after.
    Haste,
    Secret,
    /// Reasons not to check back, which an honest writer may have too.
    Pressure,
    /// "Are you at your desk?"
    Opener,
    GiftCard,
    Buy,
    Codes,
    Payroll,
    /// "If you did not order this".
    Disown,
    Cancel,
    /// The list of what we owe.
    Ledger,
    /// "A list of", "every".
    All,
    Threat,
    Renew,
    View,
    SignIn,
    Contact,
    Pitch,
    /// Sent to a mailing list.
    Circular,
    /// Everyday business: an absence, a dispatch, a price list.
    Routine,

    /// Holds one of the words above and means something else, such as "power bank".
    Other,
    /// Only tells the language.
    Common,
}

/// The terms of each sentence, in the language that knows most of its words. "No" denies in
/// Spanish and not in Portuguese, and one mail may be in both.
pub(super) fn find(passage: &Passage, sentences: &[Range<usize>]) -> Terms<Meaning> {
    let found = LEXICON.find(passage);
    let overall = votes(found.all());
    let in_sentence = |(sentence, terms): (&Range<usize>, _)| {
        let own = votes(terms);
        let language = (ANY + 1..LANGUAGES).rev().max_by_key(|&it| (own[it], overall[it]));
        let start = sentence.start;
        (terms.chunk_by(|a, b| a.words == b.words))
            .filter(move |readings| readings[0].words.start >= start)
            .filter(|readings| !is_in_address(passage, readings[0].words.start))
            .flat_map(move |readings| in_language(readings, language.unwrap_or(ANY)))
    };
    let with_terms = sentences.iter().map(|sentence| (sentence, found.within(sentence.clone())));
    with_terms.filter(|(_, terms)| !terms.is_empty()).flat_map(in_sentence).collect()
}

fn votes(terms: &[Term<(Language, Meaning)>]) -> [usize; LANGUAGES] {
    let mut votes = [0; LANGUAGES];
    for readings in terms.chunk_by(|a, b| a.words == b.words && a.meaning.0 == b.meaning.0) {
        votes[readings[0].meaning.0] += readings[0].words.len();
    }
    votes
}

/// What one phrase means in this language, or else in any.
fn in_language(readings: &[Term<(Language, Meaning)>], language: Language) -> Vec<Term<Meaning>> {
    let is_known = readings.iter().any(|term| term.meaning.0 == language);
    let language = if is_known { language } else { ANY };
    let mut terms: Vec<_> = (readings.iter().filter(|term| term.meaning.0 == language))
        .map(|term| Term { meaning: term.meaning.1, words: term.words.clone() })
        .collect();
    if terms.iter().any(|term| term.meaning == Meaning::Other) {
        terms.retain(|term| term.meaning == Meaning::Other);
    }
    terms
}

/// The words of `payments@bank.example` or of a link say nothing.
pub(super) fn is_in_address(passage: &Passage, at: usize) -> bool {
    /// How many characters on each side are looked at.
    const REACH: usize = 200;
    let (before, after) = passage.span(at).text.split_at(passage.bytes(at).start);
    let is_joined = |c: &char| !c.is_whitespace();
    let before = before.chars().rev().take(REACH).take_while(is_joined);
    let slashes = before.clone().filter(|&c| c == '/').count();
    slashes > 1 || before.chain(after.chars().take(REACH).take_while(is_joined)).any(|c| c == '@')
}
