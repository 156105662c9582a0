//! Sentences about whether, whom and how we should pay, which need name no account.

use super::{
    Doubt, Sentence,
    vocabulary::Meaning::{self, *},
};
use crate::text::Term;

/// How many words may stand between a payment and what is said of it.
const REACH: usize = 6;
/// The same for "not" or "before" and the verb.
const VERB_REACH: usize = 3;

const INTERFERENCES: [Meaning; 12] =
    [Wait, Halt, Not, Before, Elsewhere, Where, Company, Changed, New, Closed, Portal, GiftCard];

impl Sentence<'_> {
    pub(super) fn doubt_about_how(self) -> Option<Doubt> {
        let interferes = |term: &Term<Meaning>| {
            let is_said = match term.meaning {
                Wait | Halt => self.delays(term),
                Not => self.forbids(term) || self.breaks_habit(term),
                Before => self.wants_a_word_first(term),
                Elsewhere => self.names_another_payee(term),
                Company => self.is_qualified(term) && self.names_another_payee(term),
                Where => self.places_the_money(),
                Changed | New | Closed => self.alters(term),
                Portal => self.moves_to_a_link(term),
                _ => self.has(&[Pay]) && !self.has(&[Also]),
            };
            is_said && !self.only_supposes(term)
        };
        self.terms(&INTERFERENCES).any(interferes).then_some(Doubt::Interference)
    }

    /// "Hold the transfer", as against "we will hold your order until it is paid".
    fn delays(self, wait: &Term<Meaning>) -> bool {
        let nearest = |wanted| self.terms(wanted).map(|it| it.gap_to(wait)).min();
        let (payment, goods) = (nearest(&[Pay, Payment]), nearest(&[Goods, Account]));
        let is_of_goods = goods.is_some_and(|goods| payment.is_none_or(|it| goods <= it));
        let is_by_writer = self.has_in(self.clause(wait).start..wait.words.start, &[We]);
        let is_of_payment = match wait.meaning {
            Halt => self.text.says(&[Pay, Payment, Bill]),
            _ => {
                let is_asked_of_bill = self.asks() && self.has_near(wait, VERB_REACH, &[Bill]);
                (payment.is_some_and(|gap| gap <= REACH) || is_asked_of_bill)
                    && !self.is_denied(wait)
                    && (self.asks() || !is_by_writer)
            }
        };
        is_of_payment && !is_of_goods && !self.has(&[NothingDue])
    }

    /// "Do not pay yet", unless a direct debit or a credit note is the reason.
    fn forbids(self, not: &Term<Meaning>) -> bool {
        let clause = self.clause(not);
        let mut verbs = self.terms(&[Pay]).filter(|verb| clause.contains(&verb.words.start));
        let is_remark = (self.has(&[Paid, Owed]) || self.is_about_holidays()) && !self.asks();
        verbs.any(|verb| verb.gap_to(not) <= VERB_REACH && self.is_denied(verb))
            && !is_remark
            && !self.has_in(clause.clone(), &[Terms, If, Paid, Wait, Changed])
            && !self.text.says(&[NothingDue])
    }

    /// "Please, not the usual way this time."
    fn breaks_habit(self, not: &Term<Meaning>) -> bool {
        self.asks()
            && self.has(&[Pay, Payment])
            && self.has_in(not.words.end..self.clause(not).end, &[Usual])
            && !self.has(&[Paid, Owed, NothingDue, Changed])
            && !self.has_in(self.words.start..self.words.start + 1, &[If])
    }

    /// "Get in touch before you pay."
    fn wants_a_word_first(self, before: &Term<Meaning>) -> bool {
        let after = before.words.end..self.words.end.min(before.words.end + VERB_REACH + 1);
        self.has_in(after, &[Pay, Payment])
            && self.has(&[Reply, Call])
            && !self.has(&[If, Verify])
            && !self.has_around(&[Caution, Warning])
    }

    /// "I will tell you where the money should land", as against "where is our money?"
    fn places_the_money(self) -> bool {
        let is_of_money = self.has(&[Pay, Payment])
            || (self.has(&[Follow]) && self.text.says(&[Pay, Payment, Bill]));
        is_of_money
            && !self.is_question()
            && !self.has(&[Paid, Owed, Shown, Terms, Goods, Unchanged, If])
    }

    fn is_qualified(self, company: &Term<Meaning>) -> bool {
        let owner = self.owner(company).filter(|owner| owner.meaning == Our);
        owner.is_some_and(|owner| owner.gap_to(company) == 1)
    }

    fn names_another_payee(self, payee: &Term<Meaning>) -> bool {
        self.has(&[Pay, Payment])
            && !self.has_in(self.clause(payee), &[Paid])
            && !self.has_around(&[Unchanged])
            && !self.is_dunning()
    }

    /// "We are changing how payments reach us", as against new terms or a second instalment.
    fn alters(self, change: &Term<Meaning>) -> bool {
        let clause = self.clause(change);
        let is_of_payment = |payment: &Term<Meaning>| {
            let is_its_adjective = change.meaning == New && change.words.end == payment.words.start;
            clause.contains(&payment.words.start)
                && payment.gap_to(change) <= VERB_REACH
                && !is_its_adjective
        };
        self.terms(&[Pay, Payment]).any(is_of_payment)
            && !self.has(&[Terms, Bill, Paid, Owed, Goods, Also, NothingDue, Portal, Your])
            && !self.has_around(&[Unchanged])
            && (change.meaning == Closed || !self.is_denied(change))
            && !self.is_about_holidays()
            && !self.is_label()
    }

    /// A link that is offered as a choice takes nothing away from the account on file.
    fn moves_to_a_link(self, portal: &Term<Meaning>) -> bool {
        (self.has(&[Pay]) || self.has_near(portal, VERB_REACH, &[Payment]))
            && self.has(&[Changed, New, Instead, Closed])
            && !self.has_around(&[Also, Unchanged])
    }
}
