//! What is left of a total once deposits, payments, withholding and commission have come off.

use rust_decimal::Decimal;

use super::{
    amounts::Amount,
    figures::{Figure, Role},
    vocabulary::{Label, Labels},
};
use crate::prelude::*;

const DEDUCTIONS: Labels = Labels::of(&[Label::Paid, Label::Deposit, Label::Withheld, Label::Less]);
/// How many figures after the total are looked at.
const REACH: usize = 16;

/// The figures that follow a total.
pub(super) struct Below<'f, 's> {
    total: &'f Figure<'s>,
    all: &'f [Figure<'s>],
    figures: Vec<&'f Figure<'s>>,
}

impl<'f, 's> Below<'f, 's> {
    pub(super) fn of(all: &'f [Figure<'s>], total: &'f Figure<'s>) -> Self {
        let after = all.iter().skip_while(|figure| !core::ptr::eq(*figure, total)).skip(1);
        let figures = after.filter(|figure| figure.amount.looks_like_money()).take(REACH);
        Self { total, all, figures: figures.collect() }
    }

    /// The last figure that is the total less the deductions before it, whatever it is called.
    pub(super) fn remainder(&self) -> Option<Amount<'s>> {
        // A deduction's row may give its net and its tax before the sum itself.
        let rect = |figure: &Figure| figure.amount.snippet.rect();
        let ends_row = |figure: &&&Figure| {
            let own = rect(figure);
            !self.figures.iter().any(|it| rect(it).shares_row(own) && rect(it).left > own.left)
        };
        self.left_after(self.figures.iter())
            .or_else(|| self.left_after(self.figures.iter().filter(ends_row)))
    }

    fn left_after<'i>(
        &'i self,
        figures: impl Iterator<Item = &'i &'f Figure<'s>>,
    ) -> Option<Amount<'s>> {
        let whole = Some(self.total.amount.value).filter(Decimal::is_sign_positive)?;
        let (mut left, mut found) = (whole, None);
        for figure in figures {
            if left != whole && figure.amount.value == left && may_be_remainder(figure) {
                found = Some(figure.amount);
            } else if is_deduction(figure) {
                left -= figure.size();
            }
        }
        found
    }

    /// A payment of the whole total, unless it may be for an older bill of the same amount.
    pub(super) fn full_payment(&self) -> Option<Amount<'s>> {
        let is_payment = |figure: &&&Figure| {
            let is_deposit =
                figure.labels().has(Label::Deposit) && figure.amount.value.is_sign_positive();
            figure.role == Role::Paid
                && is_plain(figure)
                && !is_deposit
                && figure.size() == self.total.size()
        };
        let mut figures = core::iter::once(&self.total).chain(&self.figures);
        let payment = figures.find(is_payment).filter(|_| !self.has_arrears())?;
        (!self.asks_after(payment)).then_some(payment.amount)
    }

    /// A part payment below the total, where nothing says what it leaves.
    pub(super) fn loose_end(&self) -> Option<Amount<'s>> {
        let total = self.total.size();
        let is_shown = |sum: Decimal| self.all.iter().any(|figure| figure.size() == sum);
        let net_and_tax = || {
            let of = |role| self.all.iter().rfind(|figure| figure.role == role).map(Figure::size);
            Some(of(Role::Net)? + of(Role::Tax).unwrap_or_default())
        };
        let is_loose = |figure: &&&Figure| {
            let is_in_total =
                is_shown(total + figure.size()) || net_and_tax() == Some(total + figure.size());
            (figure.role == Role::Paid || figure.labels().has(Label::Withheld))
                && is_plain(figure)
                && !figure.size().is_zero()
                && figure.size() < total
                && !is_in_total
                && !self.asks_after(figure)
        };
        let is_final = self.total.role == Role::Due || self.has_arrears();
        self.figures.iter().find(is_loose).filter(|_| !is_final).map(|figure| figure.amount)
    }

    fn has_arrears(&self) -> bool {
        self.all.iter().any(|figure| figure.role == Role::Arrears && !figure.size().is_zero())
    }

    fn asks_after(&self, payment: &Figure) -> bool {
        let place = |figure: &Figure| figure.amount.snippet.phrase.index;
        let mut later = self.figures.iter().filter(|figure| place(figure) > place(payment));
        later.any(|figure| figure.role == Role::Due && figure.amount.value > Decimal::ZERO)
    }
}

/// A balance brought forward that, with another figure of the page, makes up what is asked for.
pub(super) fn arrears_within<'s>(figures: &[Figure<'s>], asked: Decimal) -> Option<Amount<'s>> {
    let mut brought_forward = figures.iter().filter(|it| it.role == Role::Arrears);
    let is_included = |old: &&Figure| {
        let is_rest =
            |it: &Figure| !core::ptr::eq(it, *old) && it.amount.value == asked - old.amount.value;
        let is_paid = |it: &Figure| {
            it.size() == old.size() && (it.role == Role::Paid || it.amount.value < Decimal::ZERO)
        };
        old.amount.looks_like_money()
            && old.amount.value > Decimal::ZERO
            && old.amount.value < asked
            && figures.iter().any(is_rest)
            && !figures.iter().any(is_paid)
    };
    brought_forward.find(is_included).map(|figure| figure.amount)
}

fn is_plain(figure: &Figure) -> bool {
    // `We receive 90.00 gladly by 5 May` only begins like a payment.
    let is_asked_for = figure
        .amount
        .snippet
        .after()
        .labels()
        .meets(Labels::of(&[Label::DueDate, Label::PayRequest]));
    figure.is_beside_caption()
        && !is_asked_for
        && figure.strays() <= 2
        && !figure.labels().has(Label::Negation)
}

/// A discount for paying early is an offer, and the whole sum stays owed.
fn is_deduction(figure: &Figure) -> bool {
    let is_named = figure.labels().meets(DEDUCTIONS) && figure.role != Role::Due;
    (is_named || figure.amount.value.is_sign_negative() && figure.role != Role::Tax)
        && !figure.labels().meets(Labels::of(&[Label::EarlyPayment, Label::Earlier]))
}

fn may_be_remainder(figure: &Figure) -> bool {
    !figure.is_beside_caption()
        || matches!(
            figure.role,
            Role::Due | Role::Net | Role::Total | Role::GrandTotal | Role::Vague | Role::Unknown
        ) && (figure.role == Role::Due || !figure.labels().meets(DEDUCTIONS))
}
