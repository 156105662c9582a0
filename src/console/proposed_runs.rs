//! Sorts the signed invoices into the runs that the Payments page proposes: one for each company,
//! currency and way to pay.

use std::collections::BTreeMap;

use countersign_domain::{
    id::{CaseId, CompanyId},
    money::Currency,
};
use countersign_ledger::{
    Rail, Settings,
    cases::{Review, Terms},
    human::Release,
    payments::Deduction,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

/// A run's form as someone has filled it in, to see its total.
pub(super) struct Draft {
    /// Every case that the form listed.
    pub(super) listed: Vec<CaseId>,
    pub(super) ticked: Vec<CaseId>,
    pub(super) release: Release,
}

pub(super) struct ProposedRun {
    pub(super) company: CompanyId,
    pub(super) currency: Currency,
    pub(super) rails: Vec<Rail>,
    pub(super) release: Release,
    /// The day on which the money would leave.
    pub(super) day: Date,
    /// Soonest due first, which is the order in which they take credits.
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub(super) review: Review,
    pub(super) terms: Terms,
    pub(super) is_ticked: bool,
    pub(super) deductions: Vec<Deduction>,
}

pub(super) fn propose(
    mut ready: Vec<Review>,
    settings: &Settings,
    (today, due_by): (Date, Date),
    draft: Option<&Draft>,
) -> Vec<ProposedRun> {
    ready.sort_by_key(|review| (review.dues.due.map(|due| due.date), review.dossier.received_at));
    let mut runs = BTreeMap::<_, ProposedRun>::new();
    for review in ready {
        let (Some(terms), rails) = (review.terms.clone(), review.rails(settings)) else { continue };
        let best = rails.first().copied().unwrap_or(Rail::External);
        let (company, currency) = (terms.company.clone(), terms.money.currency.clone());
        let draft = draft.filter(|draft| draft.listed.contains(&terms.case_id));
        let run =
            runs.entry((company.clone(), currency.clone(), best.name())).or_insert_with(|| {
                let usual = Release { take_discounts: true, ..Release::by(best) };
                let release = draft.map_or(usual, |draft| draft.release.clone());
                let day =
                    release.rail.execution_date(release.execution_date, today).unwrap_or(today);
                ProposedRun { company, currency, rails, release, day, rows: Vec::new() }
            });
        let is_proposed = is_due(&review, run.day, due_by) && !review.is_copy_of_a_signed_case();
        let is_ticked = draft.map_or(is_proposed, |it| it.ticked.contains(&terms.case_id));
        run.add(terms, review, is_ticked);
    }
    runs.into_values().collect()
}

/// A bill with no due date is due now, and one is due early if its discount would be lost.
fn is_due(review: &Review, paid_on: Date, due_by: Date) -> bool {
    review.dues.due.is_none_or(|due| due.date <= due_by)
        || review.dues.discount.is_some_and(|it| (paid_on..=due_by).contains(&it.until))
}

impl ProposedRun {
    fn add(&mut self, terms: Terms, review: Review, is_ticked: bool) {
        let promised: Vec<_> = self.rows.iter().flat_map(|row| row.deductions.clone()).collect();
        let deductions = if is_ticked {
            self.release.deductions(&review, self.day, &promised)
        } else {
            Vec::new()
        };
        self.rows.push(Row { review, terms, is_ticked, deductions });
    }

    pub(super) fn ticked(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.is_ticked)
    }

    pub(super) fn invoiced(&self) -> Decimal {
        self.ticked().map(|row| row.terms.money.amount).sum()
    }

    pub(super) fn deducted(&self) -> Decimal {
        Deduction::sum(self.rows.iter().flat_map(|row| &row.deductions))
    }

    pub(super) fn total(&self) -> Decimal {
        self.invoiced() - self.deducted()
    }

    /// What the discounts that can still be taken come to, on all its invoices.
    pub(super) fn discounts(&self) -> Decimal {
        let discounts = self.rows.iter().filter_map(|row| row.review.dues.discount);
        discounts
            .filter(|discount| self.day <= discount.until)
            .map(|discount| discount.saving)
            .sum()
    }

    pub(super) fn has_credits(&self) -> bool {
        self.rows.iter().any(|row| !row.review.credits.is_empty())
    }

    pub(super) fn pays_an_account_twice(&self) -> bool {
        let accounts: Vec<_> = self.rows.iter().map(|row| &row.terms.account).collect();
        (1..accounts.len()).any(|at| accounts[..at].contains(&accounts[at]))
    }
}
