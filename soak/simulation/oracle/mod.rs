//! The walk's own record of what each person was shown and did. It uses nothing of the product's.

mod file;
mod payments;
#[cfg(test)]
mod tests;

use self::file::File;
use super::{
    act::{Act, Field, Needs, Page, Return},
    bank::Transfer,
    company::{Bill, PEOPLE, Person, VENDORS},
    tally::{Invariant, Tally},
};

#[derive(Default)]
pub(super) struct Oracle {
    /// In the order of arrival.
    pub(super) cases: Vec<Case>,
    pub(super) payments: Vec<Payment>,
    /// What the imported history shows as paid.
    pub(super) paid_elsewhere: Vec<Bill>,
    pub(super) logins: Logins,
    pub(super) file: File,
}

#[derive(Default)]
pub(super) struct Case {
    pub(super) id: String,
    pub(super) printed: Bill,
    /// What was printed, with people's corrections.
    pub(super) stated: Bill,
    pub(super) round: u32,
    /// Released, rejected or closed.
    pub(super) is_done: bool,
    from_lookalike: bool,
    /// The account that it prints was not verified when it came.
    was_diverted: bool,
    is_corrected: bool,
    signatures: Vec<(Word, Page)>,
    answers: Vec<Answer>,
}

struct Answer {
    by: Word,
    hold: String,
    /// For an exception: the payments under this number that it was made in the face of.
    excepts: Vec<String>,
}

pub(super) struct Payment {
    pub(super) transfer: Transfer,
    pub(super) case: String,
    pub(super) is_returned: bool,
}

/// Something that a person said, which stands until their login is disabled or reset.
#[derive(Clone, Copy)]
struct Word {
    person: Person,
    life: u32,
}

#[derive(Default)]
pub(super) struct Logins {
    pub(super) disabled: [bool; PEOPLE.len()],
    lives: [u32; PEOPLE.len()],
}

impl Logins {
    fn word_of(&self, person: Person) -> Word {
        Word { person, life: self.lives[person] }
    }

    fn stands(&self, word: Word) -> bool {
        !self.disabled[word.person] && self.lives[word.person] == word.life
    }
}

impl Case {
    pub(super) fn is_signed(&self) -> bool {
        !self.signatures.is_empty()
    }

    pub(super) fn is_signed_by(&self, person: Person) -> bool {
        self.signatures.iter().any(|(word, _)| word.person == person)
    }

    fn begin_round(&mut self, is_done: bool) {
        (self.round, self.is_done) = (self.round + 1, is_done);
        self.signatures.clear();
        self.answers.clear();
    }

    fn correct(&mut self, field: Field, value: String) {
        let stated = &mut self.stated;
        match field {
            Field::Amount => stated.amount = value,
            Field::Number => stated.number = value,
            Field::Currency => stated.currency = value,
            Field::Account => stated.account = value,
            Field::Supplier => {
                let vendor = VENDORS.iter().find(|vendor| vendor.id == value);
                stated.payee = vendor.map_or("", |vendor| vendor.name).into();
                stated.account.clone_from(&self.printed.account);
            }
        }
        self.is_corrected = true;
        self.begin_round(false);
    }
}

impl Oracle {
    pub(super) fn receive(&mut self, id: &str, bill: &Bill, from_lookalike: bool) {
        self.cases.push(Case {
            id: id.into(),
            printed: bill.clone(),
            stated: bill.clone(),
            from_lookalike,
            was_diverted: !self.file.is_verified(bill),
            ..Case::default()
        });
    }

    pub(super) fn pass_hours(&mut self, hours: u32) {
        self.file.pass_hours(hours, &self.logins);
    }

    pub(super) fn case(&self, id: &str) -> &Case {
        &self.cases[self.place_of(id)]
    }

    /// Judges whether an act could go through, before it is recorded.
    pub(super) fn judge_attempt(
        &self,
        by: Person,
        act: &Act,
        took_effect: bool,
        tally: &mut Tally,
    ) {
        let ((name, rank), what) = (PEOPLE[by], act.name());
        if act.pages().iter().any(|page| page.round != self.case(&page.case).round) {
            tally.check(Invariant::NoStaleAct, !took_effect, || format!("{name} could {what}"));
        }
        if act.rank().is_some_and(|least| rank < least || self.logins.disabled[by]) {
            tally.check(Invariant::WithinRole, !took_effect, || format!("{name} could {what}"));
        }
    }

    /// For an act that took effect. What a release paid comes from its file: see [`Self::pay`].
    pub(super) fn record(&mut self, by: Person, act: &Act) {
        let word = self.logins.word_of(by);
        match act {
            Act::Correct(page, field, value) => {
                self.case_mut(&page.case).correct(*field, value.clone());
            }
            Act::Answer(page, hold) => {
                let excepts = match hold.needs {
                    Needs::Exception => self.payments_under(&self.case(&page.case).stated),
                    _ => Vec::new(),
                };
                let answer = Answer { by: word, hold: hold.id.clone(), excepts };
                self.case_mut(&page.case).answers.push(answer);
            }
            Act::Sign { page, with_reason } => self.sign(word, page, *with_reason),
            Act::SignBatch(pages) => pages.iter().for_each(|page| self.sign(word, page, false)),
            Act::Reject(page) | Act::Close(page) => self.case_mut(&page.case).begin_round(true),
            Act::Reopen(page) => self.case_mut(&page.case).begin_round(false),
            Act::CallFromCase(_, call) | Act::CallFromCard(_, call) => {
                self.file.call(word, call);
            }
            Act::Approve(card) => self.file.approve(word, card),
            Act::Retire { account, .. } => self.file.retire(account),
            Act::ImportPaid(bill) => self.paid_elsewhere.push(bill.clone()),
            Act::SecondReturn { of, .. } => self.take_back(of),
            Act::Disable(person) => self.logins.disabled[*person] = true,
            Act::Reset(person) => {
                self.logins.disabled[*person] = false;
                self.logins.lives[*person] += 1;
            }
            Act::Release(_)
            | Act::ImportSupplier { .. }
            | Act::RequestMerge
            | Act::ReportReturn(_)
            | Act::SwitchPolicy { .. }
            | Act::SecondPolicy { .. } => {}
        }
    }

    fn sign(&mut self, by: Word, page: &Page, with_reason: bool) {
        let case = self.case_mut(&page.case);
        case.signatures.push((by, page.clone()));
        let answered = page.holds.iter().filter(|_| with_reason);
        case.answers.extend(answered.map(|it| Answer { by, hold: it.id.clone(), excepts: vec![] }));
    }

    fn take_back(&mut self, Return { run, case }: &Return) {
        for payment in &mut self.payments {
            payment.is_returned |= payment.transfer.run == *run && payment.case == *case;
        }
        self.case_mut(case).begin_round(false);
    }

    fn case_mut(&mut self, id: &str) -> &mut Case {
        let place = self.place_of(id);
        &mut self.cases[place]
    }

    fn place_of(&self, id: &str) -> usize {
        self.cases.iter().position(|case| case.id == id).expect("a walk acts on its own cases")
    }
}
