//! What must be true of every transfer that reaches the bank.

use std::collections::BTreeSet;

use super::{Answer, Case, Oracle, Payment};
use crate::simulation::{
    act::{Needs, Page},
    bank::Transfer,
    company::Bill,
    tally::{Invariant, Tally},
};

impl Oracle {
    /// Judges and records the transfers of one file, which was released from these pages.
    pub(in crate::simulation) fn pay(
        &mut self,
        pages: &[Page],
        file: &[Transfer],
        tally: &mut Tally,
    ) {
        let is_complete = file.len() == pages.len();
        tally.check(Invariant::BooksAgree, is_complete, || {
            format!("{} ticked: {file:?}", pages.len())
        });
        for (page, place) in pages.iter().zip(1..) {
            for transfer in file.iter().filter(|it| it.id == format!("{}-{place}", it.run)) {
                self.judge(page, &transfer.bill, tally);
                self.case_mut(&page.case).is_done = true;
                let (transfer, case) = (transfer.clone(), page.case.clone());
                self.payments.push(Payment { transfer, case, is_returned: false });
                tally.count("payments");
                if self.file.is_merged {
                    tally.count("payments after a merge");
                }
            }
        }
    }

    /// Names each payment that stands under this bill's number, ours or the ERP's.
    pub(super) fn payments_under(&self, bill: &Bill) -> Vec<String> {
        let ours = self.payments.iter().filter(|it| !it.is_returned).map(|it| &it.transfer);
        let ours = ours.map(|it| (it.id.as_str(), &it.bill));
        let all = ours.chain(self.paid_elsewhere.iter().map(|paid| ("the history", paid)));
        let same = all.filter(|(_, paid)| self.file.is_one_debt(paid, bill));
        same.map(|(source, paid)| format!("{} in {source}", paid.number)).collect()
    }

    fn judge(&self, page: &Page, paid: &Bill, tally: &mut Tally) {
        let case = self.case(&page.case);
        let signers = self.signers(case, page, paid);
        let answers: Vec<_> = case.answers.iter().filter(|it| self.logins.stands(it.by)).collect();

        let earlier = self.payments_under(paid);
        let covers = |answer: &&Answer| earlier.iter().all(|it| answer.excepts.contains(it));
        let is_once = earlier.is_empty() || answers.iter().any(covers) && signers >= 2;
        tally.check(Invariant::PaidOnce, is_once, || format!("{paid:?} follows {earlier:?}"));
        if !earlier.is_empty() {
            tally.count("payments under an exception");
        }

        // After a merge, an account is paid under the name of the record that it came from.
        let is_as_stated = self.file.is_one_payee(&case.stated.payee, &paid.payee)
            && Bill { payee: paid.payee.clone(), ..case.stated.clone() } == *paid;
        let is_as_shown = signers >= 1 && page.terms.as_ref() == Some(paid) && is_as_stated;
        tally.check(Invariant::PaidAsShown, is_as_shown, || {
            format!("{signers} signed {paid:?}, for {:?}, shown as {:?}", case.stated, page.terms)
        });

        let is_verified = self.file.is_verified(paid);
        tally.check(Invariant::VerifiedAccount, is_verified, || format!("{paid:?}"));

        if page.is_high || case.from_lookalike && case.was_diverted {
            tally.check(Invariant::TwoSigners, signers >= 2, || format!("one signed {paid:?}"));
        }

        for hold in &page.holds {
            let is_met = match hold.needs {
                Needs::NoAnswer => case.is_corrected || self.file.is_verified(&case.printed),
                _ => answers.iter().any(|answer| answer.hold == hold.id),
            };
            tally
                .check(Invariant::HoldsAnswered, is_met, || format!("{} on {paid:?}", hold.signal));
        }
        if let Some(cause) = self.cause_to_hold(case) {
            let is_met = !answers.is_empty();
            tally.check(Invariant::HoldsAnswered, is_met, || format!("{paid:?} {cause}"));
        }
    }

    /// How many people, whose word still stands, signed this payment with these holds in view.
    fn signers(&self, case: &Case, released: &Page, paid: &Bill) -> usize {
        let holds = |page: &Page| page.holds.iter().map(|it| it.id.clone()).collect::<Vec<_>>();
        let standing = case.signatures.iter().filter(|(word, signed)| {
            self.logins.stands(*word)
                && signed.terms.as_ref() == Some(paid)
                && (signed.policy, holds(signed)) == (released.policy, holds(released))
        });
        standing.map(|(word, _)| word.person).collect::<BTreeSet<_>>().len()
    }

    /// Why the case takes a reason, whatever its page says.
    fn cause_to_hold(&self, case: &Case) -> Option<&'static str> {
        let mut before = self.cases.iter().take_while(|it| it.id != case.id);
        if case.from_lookalike {
            Some("came from a lookalike")
        } else if before.any(|it| !it.is_done && self.file.is_one_debt(&it.stated, &case.stated)) {
            Some("repeats an open case")
        } else {
            None
        }
    }
}
