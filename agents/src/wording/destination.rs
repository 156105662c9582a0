//! Sentences about where we should pay.

use super::{
    Doubt, Sentence,
    vocabulary::Meaning::{self, *},
};
use crate::text::Term;

/// How many words may stand between bank details and the word for their change.
const DETAILS_REACH: usize = 8;
/// The same for a bare "account" or "bank", and for an adjective.
const NOUN_REACH: usize = 2;
/// How many words after a caption its number may start.
const FIGURE_REACH: usize = 4;

/// A bank or an account, in scripts that join it to the words around it.
const JOINED_BANKS: [&str; 9] =
    ["银行", "銀行", "口座", "振込先", "은행", "계좌", "ธนาคาร", "بنك", "בנק"];

const DEPARTURES: [Meaning; 11] =
    [Changed, New, Old, Closed, Trouble, Follow, Probe, Instead, Elsewhere, Wait, Halt];
/// These bear on the account from any clause: "the account that you pay, at Lloyds, is frozen".
const FAR_REACHING: [Meaning; 5] = [Closed, Follow, Probe, Elsewhere, Halt];
/// The harmless reasons to speak of an account.
const REASONS: [Meaning; 11] =
    [Unchanged, Usual, Shown, Paid, Owed, Terms, Holiday, NothingDue, Verify, If, Warning];

impl Sentence<'_> {
    pub(super) fn doubt_about_where(self) -> Option<Doubt> {
        let nouns = self.terms(&[Details, Bank, Account, Particulars]);
        let doubts = nouns.filter(|noun| self.is_destination(noun)).filter_map(|noun| {
            let departures = self.terms(&DEPARTURES).filter(|it| self.bears_on(it, noun));
            let departure = departures.map(|it| self.weigh(it, noun)).max();
            departure
                .or_else(|| self.refuses(noun).then_some(Doubt::Departure))
                .or_else(|| self.is_unexplained(noun).then_some(Doubt::Unexplained))
        });
        let is_assigned = |term| {
            self.has(&[Bill, Pay, Payment]) && !self.is_denied(term) && !self.only_supposes(term)
        };
        let assignment = self.terms(&[Assigned]).any(is_assigned).then_some(Doubt::Assignment);
        let is_bank =
            |word: &str| !word.is_ascii() && JOINED_BANKS.iter().any(|bank| word.contains(bank));
        let mut words = self.words.clone().map(|at| self.passage().written(at));
        let unread = words.any(is_bank).then_some(Doubt::Unexplained);
        doubts.chain(assignment).chain(unread).max()
    }

    /// Whether a noun is where the writer is paid. "Account" and "details" have other uses.
    fn is_destination(self, noun: &Term<Meaning>) -> bool {
        let is_for_writer = self.has_in(noun.words.end..noun.words.end + 1, &[Our]);
        let owner = self.owner(noun).map(|owner| owner.meaning);
        let is_money_near = || self.has_around(&[Pay, Payment, Bank, Details]);
        (owner != Some(Your) || is_for_writer)
            && match noun.meaning {
                Account => owner == Some(Our) || !self.is_dunning(),
                Particulars => is_money_near() && !self.has_around(&[Unchanged]),
                _ => true,
            }
    }

    pub(super) fn is_dunning(self) -> bool {
        self.has(&[Owed]) && self.has(&[Threat, Goods, If])
    }

    /// Banks close for holidays, and so do suppliers.
    pub(super) fn is_about_holidays(self) -> bool {
        let is_banks = |closed| self.has_near(closed, NOUN_REACH, &[Bank]);
        let has_date = self.words.clone().any(|at| self.passage().has_digit(at));
        self.has_around(&[Holiday]) || (has_date && self.terms(&[Closed]).any(is_banks))
    }

    fn bears_on(self, departure: &Term<Meaning>, noun: &Term<Meaning>) -> bool {
        let is_in_clause = self.clause(noun).contains(&departure.words.start);
        // "The bank" turns up in every story about a late payment.
        let is_any_bank = noun.meaning == Bank
            && self.owner(noun).is_none()
            && !self.has_in(self.clause(noun), &[We, Our]);
        let reaches = match departure.meaning {
            New | Old if noun.meaning == Particulars => is_in_clause && departure.gap_to(noun) == 0,
            New | Old => is_in_clause && departure.gap_to(noun) <= NOUN_REACH,
            Closed if (noun.meaning == Bank || !is_in_clause) && self.is_about_holidays() => false,
            Trouble | Instead | Wait if noun.meaning == Particulars || is_any_bank => false,
            Instead if self.has(&[Terms]) => false,
            _ if is_in_clause => true,
            _ if noun.meaning == Particulars || is_any_bank => false,
            meaning if FAR_REACHING.contains(&meaning) => !self.is_settled(noun, departure),
            _ => false,
        };
        let is_denied = matches!(departure.meaning, Changed | New | Trouble | Elsewhere)
            && self.is_denied(departure)
            && !self.has_near(departure, DETAILS_REACH, &[Halt]);
        reaches && !is_denied && !self.only_supposes(departure)
    }

    /// Whether the noun's own clause says all there is to say of it, as in "we are closed on
    /// Monday, and our bank details are below".
    fn is_settled(self, noun: &Term<Meaning>, departure: &Term<Meaning>) -> bool {
        let clause = self.clause(noun);
        let is_taken_back = self.has_in(clause.end..departure.words.start.max(clause.end), &[But]);
        self.has_in(clause.clone(), &[Unchanged, Paid, Changed])
            || ((self.has_in(clause, &[Shown]) || self.has_figure(noun)) && !is_taken_back)
    }

    fn weigh(self, departure: &Term<Meaning>, noun: &Term<Meaning>) -> Doubt {
        let reach = match (noun.meaning, departure.meaning) {
            (Particulars, _) | (Bank, Closed) => return Doubt::Departure,
            (Details, _) => DETAILS_REACH,
            _ if self.owner(noun).is_some() || self.has_near(noun, 0, &[Old]) => DETAILS_REACH,
            (Account, _) if !self.has(&[Pay, Payment, Bank, We]) => return Doubt::Departure,
            _ => NOUN_REACH,
        };
        let is_outright =
            departure.gap_to(noun) <= reach && !self.has_in(self.clause(departure), &[If]);
        match departure.meaning {
            Changed | New if is_outright => Doubt::Change,
            Closed if is_outright => Doubt::Closure,
            _ => Doubt::Departure,
        }
    }

    /// "Do not use the account", as against "it has not changed" or "nothing has reached it".
    fn refuses(self, noun: &Term<Meaning>) -> bool {
        let clause = self.clause(noun);
        let is_something_else_denied = self.has_in(clause.clone(), &[Changed, New, Trouble, Terms])
            || self.has(&[Paid, NothingDue])
            || (self.has(&[Owed]) && !self.asks())
            || (self.is_about_holidays() && !self.asks());
        let is_named = noun.meaning != Bank || self.owner(noun).is_some();
        noun.meaning != Particulars
            && is_named
            && !is_something_else_denied
            && self.denials(clause).any(|not| !self.only_supposes(not))
    }

    fn is_unexplained(self, noun: &Term<Meaning>) -> bool {
        let is_topic = match noun.meaning {
            Details => true,
            // In a language that we do not know, only a capital tells "South Bank" from a bank.
            Bank => {
                let is_unread =
                    self.has_in(noun.words.clone(), &[Unfamiliar]) || !self.has(&[Common]);
                self.owner(noun).is_some() || (is_unread && !self.is_name(noun.words.start))
            }
            Account => self.owner(noun).is_some() || self.has(&[Pay, Payment]),
            _ => false,
        };
        let is_explained = self.has(&REASONS)
            || self.has_around(&[Caution, Warning])
            || self.is_about_holidays()
            || self.terms(&[Changed, New]).any(|it| self.is_denied(it))
            || self.has_figure(noun)
            || self.passage().after(self.words.end - 1).contains(':')
            || self.is_plain_request(noun);
        is_topic && !is_explained && !self.is_label()
    }

    /// "Please pay into our account", as against "our Dubai account" or "our account in Dubai".
    fn is_plain_request(self, noun: &Term<Meaning>) -> bool {
        let start = self.owner(noun).map_or(noun.words.start, |owner| owner.words.end);
        let end = self.words.end.min(noun.words.end + NOUN_REACH + 1);
        let is_unknown = |at: usize| self.text.terms.within(at..at + 1).is_empty();
        let is_placed = self.has_in(noun.words.end..noun.words.end + 1, &[At])
            && (noun.words.end..end).any(|at| is_unknown(at) && self.is_name(at));
        self.has(&[Pay, Payment, Use]) && !(start..noun.words.start).any(is_unknown) && !is_placed
    }

    fn is_name(self, at: usize) -> bool {
        at > self.words.start && self.passage().written(at).starts_with(char::is_uppercase)
    }

    /// The number is judged against the supplier's file, so the words need not be.
    fn has_figure(self, noun: &Term<Meaning>) -> bool {
        (noun.words.end..noun.words.end + FIGURE_REACH).any(|at| self.passage().has_digit(at))
    }
}
