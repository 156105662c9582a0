//! Picks the total and the amount due, by their captions and by what adds up.

use rust_decimal::Decimal;

use super::{
    amounts::Amount,
    caption::Side,
    deductions::{Below, arrears_within},
    figures::{self, Figure, MAX_OF_ROLE, Role, of_role},
    layout::Layout,
    lines::Lines,
    net_and_tax::{NetAndTax, fitting, plainly_stated},
    rated_tax,
    rows::Row,
    scoring::{Candidate, Contest, Feature, Features, Field, Ranking},
    sums::{Sums, ends_in_sum, opens_with_taxed_net},
    tally::Tally,
};
use crate::prelude::*;

#[derive(Default)]
pub(super) struct Totals<'a> {
    pub(super) total: Option<Amount<'a>>,
    pub(super) is_sure: bool,
    pub(super) due: Option<Amount<'a>>,
    /// Whether the amount due and a payment that is shown make the total.
    pub(super) is_due_sure: bool,
    /// A payment of the whole total.
    pub(super) full_payment: Option<Amount<'a>>,
    /// A payment or a withholding that is shown with no word of what it leaves.
    pub(super) loose_deduction: Option<Amount<'a>>,
    /// The balance from earlier bills that the amount to pay includes.
    pub(super) arrears: Option<Amount<'a>>,
    /// A sum that the total is only a part of, where nothing bears the total out.
    pub(super) larger_sum: Option<Amount<'a>>,
    /// Every amount that is captioned as a total or as due, without its sign.
    pub(super) asked: Vec<Decimal>,
    pub(super) net_and_tax: Option<NetAndTax<'a>>,
    /// Whether other figures on the page add up to what is to be paid.
    pub(super) adds_up: bool,
    pub(super) contests: Vec<Contest>,
}

pub(super) fn read<'s>(
    layout: &'s Layout<'s>,
    amounts: &[Amount<'s>],
    rows: &[Row<'s>],
) -> Totals<'s> {
    let mut figures = figures::all(layout, amounts);
    rated_tax::recast(layout, &mut figures);
    let (sums, lines) = (Sums::of(&figures), Lines::read(rows, &figures));
    let tally = lines.tally(&figures);
    let is_summed_up =
        figures.iter().any(|it| it.role.is_total() && tally.ends_at(it.amount.value));
    let candidates = figures.iter().enumerate().filter_map(|(at, figure)| {
        let features = as_total(layout, figure)?
            .and(&sums.features(figure))
            .with(Feature::BeforeTax, opens_with_taxed_net(&figures[at..]))
            .with(Feature::SumOfNeighbours, ends_in_sum(&figures[..=at]))
            .with(Feature::LinesLeadToIt, tally.reaches(figure) && !tally.passes(figure))
            .with(Feature::LinesLeadPastIt, tally.passes(figure))
            .with(
                Feature::BeyondLines,
                is_summed_up && figure.strays() > 0 && !tally.reaches(figure),
            )
            .with(Feature::IsLine, lines.is_one_of_several(figure));
        Some(Candidate { value: figure, features })
    });
    let totals = Ranking::of(Field::Total, candidates);
    let Some(&total) = totals.leader() else {
        return Totals { contests: vec![written_out(&totals)], ..Totals::default() };
    };
    let below = Below::of(&figures, total);
    let (remainder, dues) = (below.remainder(), rank_dues(&figures, total, &sums, &tally));
    let due = remainder.or(dues.leader().map(|due| due.amount));
    let is_reduced = due.is_some_and(|due| due.value != total.amount.value);
    let is_due_sure = due.is_some_and(|due| {
        of_role(&figures, Role::Paid).any(|paid| due.value.abs() + paid.size() == total.size())
    });
    let (fitting, to_pay) = (fitting(&figures, total), due.unwrap_or(total.amount).value);
    let follows = if is_reduced { remainder.is_some() || is_due_sure } else { fitting.is_some() };
    // What the arithmetic leaves has no rivals.
    let contests = [Some(&totals), remainder.is_none().then_some(&dues)];
    let adds_up = follows || tally.ends_at(to_pay) || Tally::from_net(&figures).ends_at(to_pay);
    Totals {
        larger_sum: larger_sum(&figures, total).filter(|_| !adds_up && due.is_none()),
        total: Some(total.amount),
        is_sure: totals.is_firm(),
        due,
        is_due_sure,
        full_payment: below.full_payment().filter(|_| !is_reduced),
        loose_deduction: below.loose_end().filter(|_| !is_reduced),
        arrears: arrears_within(&figures, to_pay),
        asked: figures.iter().filter(|it| it.role.is_total()).map(Figure::size).collect(),
        net_and_tax: fitting.or_else(|| plainly_stated(&figures, total)),
        adds_up,
        contests: contests.into_iter().flatten().map(written_out).collect(),
    }
}

/// A later figure that is this one plus the net: what was taken for the total may be the tax.
fn larger_sum<'s>(figures: &[Figure<'s>], total: &Figure) -> Option<Amount<'s>> {
    let at = figures.iter().position(|it| core::ptr::eq(it, total))?;
    let is_sum = |sum: &&Figure| {
        let is_net = |net: &Figure| {
            !net.role.is_aside()
                && net.size() > total.size()
                && net.size() + total.size() == sum.size()
        };
        sum.amount.looks_like_money() && figures[..at].iter().rev().take(MAX_OF_ROLE).any(is_net)
    };
    figures[at + 1..]
        .iter()
        .take(MAX_OF_ROLE)
        .filter(|_| !total.size().is_zero())
        .find(is_sum)
        .map(|it| it.amount)
}

fn written_out(ranking: &Ranking<&Figure>) -> Contest {
    ranking.filter_map(|Figure { amount, .. }| Some(amount.snippet.cite(amount.value.to_string())))
}

/// What a figure's caption and type say. `None` where the caption rules it out.
fn as_total(layout: &Layout, figure: &Figure) -> Option<Features> {
    let named = match figure.role {
        Role::GrandTotal => Feature::NamedGrandTotal.into(),
        Role::Total => Feature::NamedTotal.into(),
        Role::Due => Feature::NamedDue.into(),
        Role::Vague => Feature::NamedAmount.into(),
        Role::Paid => Feature::NamedPayment.into(),
        Role::Net => Feature::NamedNet.into(),
        Role::Unknown => Features::default(),
        Role::Tax | Role::Adjustment | Role::Arrears => return None,
    };
    let is_under = figure.caption.is_some() && !figure.is_beside_caption();
    let (amount, is_zero) = (figure.amount, figure.amount.value.is_zero());
    let features = named
        .with(Feature::CaptionAbove, is_under)
        .with(Feature::UnderSumCaption, is_under && figure.role.is_total())
        .with(Feature::UnderTotal, is_under && figure.role == Role::Total)
        .with(Feature::Zero, is_zero)
        .with(Feature::WrittenAsCount, !is_zero && !amount.looks_like_money())
        .with(Feature::WithCurrency, !is_zero && amount.currency.is_some())
        .counting(Feature::StrayWords, figure.strays().min(4))
        .graded(Feature::Prominence, layout.prominence(amount.snippet.phrase));
    Some(features)
}

/// The amounts that are asked for, from the bottom up. This is what gets paid, so it must be cleanly
/// captioned, and one above the total (which takes in older invoices) is never used.
fn rank_dues<'f, 's>(
    figures: &'f [Figure<'s>],
    total: &Figure,
    sums: &Sums,
    tally: &Tally,
) -> Ranking<&'f Figure<'s>> {
    let is_clean = |figure: &&Figure| {
        figure.role == Role::Due
            && figure.strays() <= 2
            && (figure.size() <= total.size() || figure.amount.value.is_sign_negative())
            && figure.amount.looks_like_money()
            && figure.caption.is_some_and(|caption| caption.side != Side::Column)
            && !sums.is_before_tax(figure)
    };
    let candidates = figures.iter().rev().filter(is_clean).map(|due| Candidate {
        value: due,
        features: Features::from(Feature::Named)
            .with(Feature::BesideCaption, due.is_beside_caption())
            .with(Feature::LinesLeadToIt, tally.ends_at(due.amount.value))
            .counting(Feature::StrayWords, due.strays()),
    });
    Ranking::of(Field::AmountDue, candidates)
}
