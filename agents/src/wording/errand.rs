//! What a message is after, where that is something other than having its bill paid.

use super::{Sentence, Wording, text::Origin, vocabulary::Meaning::*};
use crate::text::Term;

/// How many words may stand between a word and the one that qualifies it.
const REACH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Errand {
    /// To have the writer's salary paid elsewhere.
    Payroll,
    GiftCards,
    /// To have us ring a number about a charge.
    Call,
    /// To learn what we owe.
    OpenInvoices,
    /// To have money sent.
    Transfer,
    /// To have us follow a link to a bill or a login.
    Link,
}

impl Wording<'_> {
    /// The sentence that shows this errand, if one does.
    pub(crate) fn errand(&self, errand: Errand) -> Option<Sentence<'_>> {
        match errand {
            Errand::Payroll => self.payroll(),
            Errand::GiftCards => self.gift_cards(),
            Errand::Call => self.call(),
            Errand::OpenInvoices => self.open_invoices(),
            Errand::Transfer => self.transfer().or_else(|| self.renewal()),
            Errand::Link => self.link(),
        }
    }

    /// "Keep this between us."
    pub(crate) fn secrecy(&self) -> Option<Sentence<'_>> {
        let wants_something =
            (self.says(&[Ask, Pay, Payment]) || self.transfer().is_some()) && !self.is_promotion();
        self.first(|it| it.has(&[Secret])).filter(|_| wants_something)
    }

    /// "Are you at your desk?", or a reason why the writer cannot be rung about a payment.
    pub(crate) fn familiarity(&self) -> Option<Sentence<'_>> {
        let wants_money = self.transfer().is_some();
        let is_familiar = |it: Sentence| it.has(&[Opener]) || (wants_money && it.has(&[Pressure]));
        self.first(is_familiar).filter(|_| !self.is_promotion())
    }

    /// "Our accounts team has a new phone number."
    pub(crate) fn new_contact(&self) -> Option<Sentence<'_>> {
        self.first(|it| {
            let mut contacts = it.terms(&[Contact]);
            contacts.any(|contact| {
                let clause = it.clause(contact);
                let mut changes = it.terms(&[Changed, New]).filter(|change| {
                    clause.contains(&change.words.start) && change.gap_to(contact) <= REACH
                });
                it.origin() != Origin::Colleague
                    && it.owner(contact).is_none_or(|owner| owner.meaning != Your)
                    && changes.any(|change| !it.is_denied(change) && !it.only_supposes(change))
            })
        })
    }

    /// Where a receipt or a remittance advice says that its sum has been paid, and asks for none.
    pub(crate) fn acknowledgement(&self) -> Option<Sentence<'_>> {
        let is_settled = |it: Sentence| {
            it.terms(&[Settled]).any(|paid| !it.is_denied(paid))
                && !it.has(&[If, Owed])
                && !it.asks()
        };
        self.first(is_settled).filter(|_| self.errand(Errand::Transfer).is_none())
    }

    pub(crate) fn speaks_of_a_bill(&self) -> bool {
        self.says(&[Bill])
    }

    fn first(&self, fits: impl Fn(Sentence) -> bool) -> Option<Sentence<'_>> {
        self.prose().find(|&sentence| fits(sentence) && !sentence.warns())
    }

    fn payroll(&self) -> Option<Sentence<'_>> {
        let is_personal = |it: Sentence| {
            let mut nouns = it.terms(&[Payroll, Details, Bank, Account, Particulars]);
            nouns.any(|noun| it.has_near(noun, 1, &[My]))
        };
        let moves = |it: Sentence| it.has(&[Changed, New, Closed, Elsewhere, Instead]);
        let names_account = |it: Sentence| it.has(&[Details, Bank, Account, Particulars]);
        let is_about_pay =
            self.first(|it| it.has(&[Payroll]) && (it.is_subject() || !it.is_label()));
        // Nobody else writes to accounts payable from free mail about a salary and an account.
        let is_own = (self.is_private && !self.is_promotion())
            || (self.first(is_personal).is_some() && self.first(moves).is_some());
        self.first(names_account).filter(|_| is_about_pay.is_some() && is_own)
    }

    fn gift_cards(&self) -> Option<Sentence<'_>> {
        let is_furtive = self.says(&[Codes, Secret, Pressure, Opener]);
        let is_wanted = |it: Sentence| {
            is_furtive || (it.has(&[Ask]) && it.has(&[Buy, We]) && !self.is_promotion())
        };
        let is_errand = !self.is_circular() && self.says(&[Ask, Please, Buy]);
        self.first(|it| it.has(&[GiftCard]) && !it.has(&[Paid]) && is_wanted(it))
            .filter(|_| is_errand)
    }

    /// A true receipt gives a number for questions. This one gives it for undoing the charge.
    fn call(&self) -> Option<Sentence<'_>> {
        let says = |wanted| self.sentences().any(|it| it.has(wanted));
        let is_undoing = says(&[Disown]) || (says(&[Cancel]) && says(&[Renew, Haste]));
        let is_threat = self.says(&[Threat]) && self.says(&[Owed]) && !self.is_promotion();
        let is_charge = (is_undoing || is_threat)
            && (says(&[Pay, Payment, Owed]) || self.sentences().any(Sentence::has_amount));
        let mut numbers = self.sentences().filter(|it| is_charge && it.has_phone_number());
        numbers.find(|it| {
            let is_to_ring = it.has_around(&[Call]) || !it.is_label();
            (is_undoing && is_to_ring && it.has_around(&[Disown, Cancel]))
                || (is_threat && it.origin() == Origin::Mail && it.has(&[Pay, Payment]))
        })
    }

    fn open_invoices(&self) -> Option<Sentence<'_>> {
        let is_asked =
            |it: Sentence| it.asks() || it.has(&[Reply]) || (it.is_question() && it.has(&[Common]));
        let is_list = |it: Sentence| {
            it.has(&[Ledger])
                || (it.has(&[All]) && it.has(&[Bill]) && it.has(&[Owed, Pay, Payment]))
        };
        self.first(|it| is_list(it) && is_asked(it)).filter(|_| !self.is_promotion())
    }

    fn transfer(&self) -> Option<Sentence<'_>> {
        let (is_promotion, has_bill) = (self.is_promotion(), self.says(&[Bill]));
        let is_news_of_payment = self.says(&[Settled]);
        // From a private address, any talk of a payment that is still to be made is a request.
        let is_furtive = self.says(&[Secret, Pressure]) || (self.is_private && !is_news_of_payment);
        self.first(|it| {
            let is_order = |verb: &Term<_>| it.clause(verb).start == verb.words.start;
            let is_for_now = it.has(&[Haste]) || it.has_amount();
            let is_asked = (it.has(&[Pay]) && it.asks())
                || (it.terms(&[Pay]).any(is_order) && (is_for_now || has_bill))
                || (it.has(&[Pay, Payment]) && is_furtive)
                || (it.has(&[Payment]) && it.has(&[Haste, Ask]) && !is_news_of_payment)
                || (it.has_amount() && it.has(&[Send, Ask]) && !it.has(&[Goods, Shown]));
            let is_claimed = it.terms(&[Owed]).any(|owed| !it.is_denied(owed))
                && (it.has(&[Bill, Payment]) || it.has_amount())
                && !it.is_question();
            let is_done = it.has(&[Paid, Settled, NothingDue]) && !it.has(&[Not, Owed]);
            (is_asked || is_claimed) && !is_done && (!is_promotion || it.has_amount() && is_claimed)
        })
    }

    /// "Your listing expires in 48 hours", with a price.
    fn renewal(&self) -> Option<Sentence<'_>> {
        let is_demand = self.says(&[Renew, Owed]) || (self.says(&[Pay]) && !self.is_promotion());
        let is_priced = self.prose().any(Sentence::has_amount);
        self.first(|it| it.has(&[Threat]))
            .filter(|_| is_demand && is_priced && !self.says(&[NothingDue]))
    }

    fn link(&self) -> Option<Sentence<'_>> {
        let is_bait = self.says(&[Bill, Payment, Details]) && !self.says(&[Paid]);
        let is_threat = self.says(&[Threat]);
        let lures = |it: Sentence| {
            (it.has(&[SignIn]) && (is_bait || is_threat))
                || (it.has(&[View]) && is_bait && it.has_around(&[Bill, Payment, Details]))
        };
        self.first(lures).filter(|_| self.has_link && !self.is_promotion())
    }
}
