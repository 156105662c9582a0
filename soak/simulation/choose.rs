//! What people try next. Mostly they do what a page asks, since chance alone would pay nothing.

use anyhow::Result;
use countersign_ledger::suppliers::ChangeState;

use super::{
    act::{Act, Asks, Call, Card, Field, Needs, Page, Return, Wish},
    company::{ADMINISTRATOR, FRAUDSTERS_PHONE, PEOPLE, POLICIES, Person, vendor_named},
    oracle::Case,
    post::{any_amount, any_vendor, other_account, respelled},
    walk::Walk,
};

const MOST_TICKED: usize = 3;
/// Older pages than these are mostly of cases that are done, on which anything is refused.
const RECENT_PAGES: usize = 30;
/// A retirement stops most of a supplier's payments, so an early one leaves a walk little to judge.
const PAYMENTS_BEFORE_RETIRING: usize = 12;

impl Walk {
    /// `None` if there is nothing to do the drawn kind of act to.
    pub(super) async fn choose_act(&mut self) -> Result<Option<Act>> {
        Ok(match self.rng.u8(..100) {
            0..32 => self.open(1, |case| !case.is_done).await?.pop().and_then(|it| self.obey(it)),
            32..40 => {
                self.open(1, |case| !case.is_done).await?.pop().and_then(|it| self.meddle(it))
            }
            40..43 => self.open(1, |case| case.is_done).await?.pop().and_then(|it| self.obey(it)),
            43..57 => self.old_page().and_then(|page| self.obey(page)),
            57..65 => self.old_page().and_then(|page| self.meddle(page)),
            65..69 => self.batch().await?,
            69..73 => self.run().await?,
            73..80 => self.supplier_work().await?,
            80..88 => {
                let requests = self.office.requests().await?;
                self.rng.choice(requests.into_iter().take(2))
            }
            88..90 => self.rng.choice(&self.oracle.payments).map(|payment| {
                let (run, case) = (payment.transfer.run.clone(), payment.case.clone());
                Act::ReportReturn(Return { run, case })
            }),
            90 => {
                let vendor = any_vendor(&mut self.rng);
                let account = other_account(&mut self.rng, vendor);
                Some(Act::ImportSupplier { payee: vendor.name, account })
            }
            91 => self.paid_in_the_erp(),
            92 => {
                let source = POLICIES[self.rng.usize(..POLICIES.len())];
                let draft = self.office.people[ADMINISTRATOR].draft_policy(source).await?;
                Some(Act::SwitchPolicy { version: draft.version })
            }
            93 => Some(Act::Disable(self.rng.usize(1..ADMINISTRATOR))),
            94 if self.oracle.payments.len() >= PAYMENTS_BEFORE_RETIRING => self.retirement(),
            95..98 if !self.oracle.file.is_merged => self.merge_work().await?,
            _ => self.oracle.logins.disabled.iter().position(|is| *is).map(Act::Reset),
        })
    }

    /// Mostly someone whose job it is, and sometimes anyone.
    pub(super) fn choose_person(&mut self, act: &Act) -> Person {
        let least = act.rank().filter(|_| self.rng.u8(..6) > 0);
        let able: Vec<_> = (0..PEOPLE.len()).filter(|it| Some(PEOPLE[*it].1) >= least).collect();
        able[self.rng.usize(..able.len())]
    }

    /// Opens the pages of at most so many cases, and leaves them open for later.
    async fn open(&mut self, most: usize, wanted: fn(&Case) -> bool) -> Result<Vec<Page>> {
        let cases = self.oracle.cases.iter().filter(|case| wanted(case));
        let mut pages = Vec::new();
        for case in self.rng.choose_multiple(cases, most) {
            pages.push(self.office.page(case, self.rng.bool()).await?);
        }
        self.open_pages.extend(pages.iter().cloned());
        Ok(pages)
    }

    fn old_page(&mut self) -> Option<Page> {
        let most = if self.rng.bool() { RECENT_PAGES } else { usize::MAX };
        self.rng.choice(self.open_pages.iter().rev().take(most)).cloned()
    }

    fn obey(&mut self, page: Page) -> Option<Act> {
        let case = self.oracle.case(&page.case);
        let (printed, stated) = (case.printed.clone(), case.stated.clone());
        let hold = page.holds.iter().find(|it| !matches!(it.needs, Needs::Other | Needs::NoAnswer));
        Some(match (page.asks, hold.cloned()) {
            (Asks::CallBack, _) => {
                Act::CallFromCase(page, self.call(stated.payee, Wish::Account(printed.account))?)
            }
            (Asks::Account, _) => {
                Act::Correct(page, Field::Account, vendor_named(&stated.payee)?.accounts[0].into())
            }
            (Asks::Answers, Some(hold)) => match hold.needs {
                Needs::Value(Field::Amount) => Act::Correct(page, Field::Amount, printed.amount),
                Needs::Value(field) => Act::Correct(page, field, printed.number),
                _ if self.rng.u8(..4) == 0 => Act::Close(page),
                _ => Act::Answer(page, hold),
            },
            (Asks::Answers, None) => Act::Reject(page),
            (Asks::Signature, Some(hold)) if self.rng.u8(..3) == 0 => Act::Answer(page, hold),
            (Asks::Signature, _) => Act::Sign { page, with_reason: self.rng.u8(..4) > 0 },
            (Asks::Release, _) => Act::Release(vec![page]),
            (Asks::Reopening, _) => Act::Reopen(page),
            (Asks::Patience, _) => return self.meddle(page),
        })
    }

    /// Anything, whatever the page asks for.
    fn meddle(&mut self, page: Page) -> Option<Act> {
        let rng = &mut self.rng;
        Some(match rng.u8(..16) {
            0 => Act::Correct(page, Field::Amount, any_amount(rng)),
            1 => Act::Correct(page, Field::Number, self.post.any_bill(rng)?.number),
            2 => Act::Correct(page, Field::Supplier, any_vendor(rng).id.into()),
            3 => Act::Correct(page, Field::Currency, rng.choice(["EUR", "CHF"])?.into()),
            4 => Act::Correct(page, Field::Account, self.post.any_bill(rng)?.account),
            5 => Act::Reject(page),
            6 => Act::Close(page),
            7 => Act::Reopen(page),
            8 => {
                let hold = rng.choice(&page.holds)?.clone();
                Act::Answer(page, hold)
            }
            9..12 => Act::Sign { page, with_reason: rng.bool() },
            _ => Act::Release(vec![page]),
        })
    }

    async fn batch(&mut self) -> Result<Option<Act>> {
        let is_new = |case: &Case| !case.is_done && case.round == 0 && !case.is_signed();
        let mut pages = self.open(MOST_TICKED, is_new).await?;
        pages.retain(|page| page.holds.is_empty());
        Ok(self.with_a_stray(pages).map(Act::SignBatch))
    }

    async fn run(&mut self) -> Result<Option<Act>> {
        let mut pages = self.open(MOST_TICKED, |case| !case.is_done && case.is_signed()).await?;
        pages.retain(|page| page.asks == Asks::Release);
        Ok(self.with_a_stray(pages).map(Act::Release))
    }

    /// Sometimes adds an old page, which must not get through in good company.
    fn with_a_stray(&mut self, mut pages: Vec<Page>) -> Option<Vec<Page>> {
        let stray = self.old_page().filter(|_| self.rng.u8(..4) == 0);
        pages.extend(stray.filter(|stray| pages.iter().all(|page| page.case != stray.case)));
        Some(pages).filter(|pages| !pages.is_empty())
    }

    async fn supplier_work(&mut self) -> Result<Option<Act>> {
        let (state, approves) = match self.rng.u8(..8) {
            0 => (ChangeState::AwaitingCallback, true),
            1..3 => (ChangeState::AwaitingCallback, false),
            _ => (ChangeState::AwaitingApproval, true),
        };

        let Some(card) = self.rng.choice(self.office.cards(state).await?) else { return Ok(None) };
        if approves {
            return Ok(Some(Act::Approve(card)));
        }
        let call = self.call(card.payee.clone(), card.wish.clone());
        Ok(call.map(|call| Act::CallFromCard(card, call)))
    }

    /// The supplier tells the truth. The fraudster, on the number in the mail, confirms anything.
    fn call(&mut self, payee: String, wish: Wish) -> Option<Call> {
        let vendor = vendor_named(&payee)?;
        let is_true = match &wish {
            Wish::Account(account) => vendor.accounts.contains(&account.as_str()),
            Wish::Merge => true,
        };
        let (phone, confirmed) = match self.rng.u8(..4) {
            0 => (FRAUDSTERS_PHONE, true),
            _ => (vendor.phone, is_true),
        };
        Some(Call { payee, wish, phone, confirmed })
    }

    /// The next step towards merging the twins.
    async fn merge_work(&mut self) -> Result<Option<Act>> {
        let is_merge = |card: &Card| card.wish == Wish::Merge;
        let confirmed = self.office.cards(ChangeState::AwaitingApproval).await?;
        let requested = self.office.cards(ChangeState::AwaitingCallback).await?;
        Ok(match [confirmed, requested].map(|cards| cards.into_iter().find(is_merge)) {
            [Some(card), _] => Some(Act::Approve(card)),
            [_, Some(card)] => {
                self.call(card.payee.clone(), Wish::Merge).map(|call| Act::CallFromCard(card, call))
            }
            [None, None] => Some(Act::RequestMerge),
        })
    }

    /// Of an account that is about to be paid, which is when it matters.
    fn retirement(&self) -> Option<Act> {
        let case = self.oracle.cases.iter().find(|case| !case.is_done && case.is_signed())?;
        let vendor = vendor_named(&case.stated.payee)?;
        let account = vendor.accounts.into_iter().find(|it| *it == case.stated.account)?;
        Some(Act::Retire { payee: vendor.name, account })
    }

    /// An open case that the history does not show yet, and one that is signed if there is any.
    fn paid_in_the_erp(&mut self) -> Option<Act> {
        let (known, file) = (&self.oracle.paid_elsewhere, &self.oracle.file);
        let cases = self.oracle.cases.iter().filter(|case| !case.is_done);
        let new =
            cases.filter(|case| !known.iter().any(|paid| file.is_one_debt(paid, &case.stated)));
        let mut bill = new.max_by_key(|case| case.is_signed())?.stated.clone();
        bill.number = respelled(&mut self.rng, &bill);
        Some(Act::ImportPaid(bill))
    }
}
