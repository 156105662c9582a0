//! Picks the total, the amount due, the net and the tax, by their captions and by what adds up.

use alloc::collections::BTreeSet;

use countersign_domain::message::Channel;
use rust_decimal::Decimal;

use super::{
    amounts::Amount,
    caption::Side,
    deductions::{Below, arrears_within},
    figures::{self, Figure, Role},
    layout::{Layout, best},
};
use crate::prelude::*;

const MIN_SCORE: f32 = 2.5;
/// A total that scores this much is firm enough to contradict another reading.
const SURE_SCORE: f32 = 9.0;
/// How many different figures of one role are tried in a sum.
const MAX_OF_ROLE: usize = 12;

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
    /// Every amount that is captioned as a total or as due, without its sign.
    pub(super) asked: Vec<Decimal>,
    pub(super) net_and_tax: Option<NetAndTax<'a>>,
}

pub(super) type NetAndTax<'a> = (Amount<'a>, Option<Amount<'a>>);

pub(super) fn read<'s>(layout: &'s Layout<'s>, amounts: &[Amount<'s>]) -> Totals<'s> {
    let figures = figures::all(layout, amounts);
    let sums = Sums::of(&figures);
    let scored = figures.iter().enumerate().filter_map(|(at, figure)| {
        let score =
            by_caption(layout, figure)? + sums.support(figure) + by_neighbours(&figures, at);
        Some((score, (score, figure)))
    });
    let Some((score, total)) = best(scored, MIN_SCORE) else { return Totals::default() };
    let below = Below::of(&figures, total);
    let due = below.remainder().or_else(|| amount_due(&figures, total, &sums));
    let is_reduced = due.is_some_and(|due| due.value != total.amount.value);
    let leaves = |due: Amount| {
        of_role(&figures, Role::Paid).any(|paid| due.value.abs() + paid.size() == total.size())
    };
    Totals {
        total: Some(total.amount),
        is_sure: score >= SURE_SCORE,
        due,
        is_due_sure: due.is_some_and(leaves),
        full_payment: below.full_payment().filter(|_| !is_reduced),
        loose_deduction: below.loose_end().filter(|_| !is_reduced),
        arrears: arrears_within(&figures, due.unwrap_or(total.amount).value),
        asked: figures.iter().filter(|it| it.role.is_total()).map(Figure::size).collect(),
        net_and_tax: fitting(&figures, total).or_else(|| plainly_stated(&figures, total)),
    }
}

/// How much a figure's caption and type make it look like the total.
fn by_caption(layout: &Layout, figure: &Figure) -> Option<f32> {
    let named = match figure.role {
        Role::GrandTotal => 7.5,
        Role::Total => 6.0,
        Role::Due => 5.5,
        Role::Vague | Role::Paid => 2.0,
        Role::Net => 1.0,
        Role::Unknown => 0.0,
        Role::Tax | Role::Adjustment | Role::Arrears => return None,
    };
    // "Total" over a figure is mostly the heading of the items' last column.
    let placed = match figure.caption.map(|caption| caption.side) {
        Some(Side::Above | Side::Column) if figure.role == Role::Total => -3.5,
        Some(Side::Above | Side::Column) if named > 2.0 => -1.5,
        Some(Side::Above | Side::Column) => -0.5,
        _ => 0.0,
    };
    let amount = figure.amount;
    let written = match (amount.value.is_zero(), amount.looks_like_money()) {
        (true, _) => -2.5,
        (_, false) => -2.0,
        _ if amount.currency.is_some() => 0.3,
        _ => 0.0,
    };
    let diluted = 0.6 * figure.strays().min(4) as f32;
    Some(named + placed + written - diluted + layout.prominence(amount.snippet.phrase))
}

/// Rewards a figure that is the sum of the two or three before it, whatever they are called.
fn by_neighbours(figures: &[Figure], at: usize) -> f32 {
    let before = figures[..at].iter().rev().take(3).map(|figure| figure.amount.value);
    let mut sums = before.filter(|value| !value.is_zero()).scan(Decimal::ZERO, |sum, value| {
        *sum += value;
        Some(*sum)
    });
    sums.next();
    if sums.any(|sum| sum == figures[at].amount.value) { 1.0 } else { 0.0 }
}

/// What the document's own arithmetic says of each value.
struct Sums {
    /// Net plus tax.
    gross: BTreeSet<Decimal>,
    /// With the tax added, these make another amount that is shown.
    before_tax: BTreeSet<Decimal>,
    /// Amount due plus what was paid.
    before_payments: BTreeSet<Decimal>,
    /// A total plus what older invoices left.
    with_arrears: BTreeSet<Decimal>,
    largest_total: Option<Decimal>,
    largest: Option<Decimal>,
}

impl Sums {
    fn of(figures: &[Figure]) -> Self {
        let sizes = |roles: &[Role]| -> BTreeSet<Decimal> {
            let of_role = figures.iter().rev().filter(|figure| roles.contains(&figure.role));
            of_role.map(Figure::size).filter(|size| !size.is_zero()).take(MAX_OF_ROLE).collect()
        };
        let added = |these: &BTreeSet<Decimal>, those: &BTreeSet<Decimal>| -> BTreeSet<Decimal> {
            these.iter().flat_map(|this| those.iter().map(move |that| this + that)).collect()
        };
        let totals = sizes(&[Role::GrandTotal, Role::Total, Role::Due]);
        let mut taxes = sizes(&[Role::Tax]);
        if taxes.len() > 1 {
            taxes.insert(taxes.iter().sum());
        }
        let money = || figures.iter().filter(|figure| figure.amount.looks_like_money());
        let shown: BTreeSet<Decimal> = money().map(Figure::size).collect();
        let is_taxed =
            |base: &Decimal| taxes.iter().any(|tax| tax < base && shown.contains(&(base + tax)));
        let before_tax: BTreeSet<_> = totals.iter().copied().filter(is_taxed).collect();
        let nets = sizes(&[Role::Net]).union(&before_tax).copied().collect();

        Self {
            gross: added(&nets, &taxes),
            before_tax,
            before_payments: added(&sizes(&[Role::Due]), &sizes(&[Role::Paid])),
            with_arrears: added(&sizes(&[Role::GrandTotal, Role::Total]), &sizes(&[Role::Arrears])),
            largest_total: money().filter(|figure| figure.role.is_total()).map(Figure::size).max(),
            largest: money().filter(|figure| !figure.role.is_aside()).map(Figure::size).max(),
        }
    }

    fn support(&self, figure: &Figure) -> f32 {
        let size = figure.size();
        let signs = [
            (self.gross.contains(&size), 3.0),
            (self.before_tax.contains(&size), -4.5),
            (self.before_payments.contains(&size), 1.5),
            (figure.role == Role::Due && self.with_arrears.contains(&size), -4.5),
            (self.largest_total == Some(size), 1.2),
            (self.largest == Some(size), 1.2),
        ];
        signs.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum()
    }
}

/// The amount that is asked for. This is what gets paid, so it must be cleanly captioned, and one
/// above the total (which takes in older invoices) is never used.
fn amount_due<'s>(figures: &[Figure<'s>], total: &Figure, sums: &Sums) -> Option<Amount<'s>> {
    let is_clean = |figure: &&Figure| {
        figure.role == Role::Due
            && figure.strays() <= 2
            && (figure.size() <= total.size() || figure.amount.value.is_sign_negative())
            && figure.amount.looks_like_money()
            && figure.caption.is_some_and(|caption| caption.side != Side::Column)
            && !sums.before_tax.contains(&figure.size())
    };
    let clean = figures.iter().rev().filter(is_clean);
    let scored =
        clean.map(|due| (f32::from(due.is_beside_caption()) - due.strays() as f32, due.amount));
    best(scored, f32::MIN)
}

fn of_role<'f, 's>(figures: &'f [Figure<'s>], role: Role) -> impl Iterator<Item = &'f Figure<'s>> {
    figures.iter().rev().filter(move |figure| figure.role == role).take(MAX_OF_ROLE)
}

/// A net and a tax that make the total exactly.
fn fitting<'s>(figures: &[Figure<'s>], total: &Figure) -> Option<NetAndTax<'s>> {
    of_role(figures, Role::Net).find_map(|net| {
        let fits = |tax: &&Figure| net.amount.value + tax.amount.value == total.amount.value;
        Some((net.amount, Some(of_role(figures, Role::Tax).find(fits)?.amount)))
    })
}

/// A net and any tax that do not make the total, where nothing else on the page could explain it:
/// they stand in a row above it, cleanly captioned, and are the only ones of their kind.
fn plainly_stated<'s>(figures: &[Figure<'s>], total: &Figure) -> Option<NetAndTax<'s>> {
    let is_plain = |figure: &Figure| {
        figure.is_beside_caption()
            && figure.strays() == 0
            && figure.amount.looks_like_money()
            && figure.amount.snippet.phrase.span.channel != Channel::Ocr
    };
    // The items under a column heading such as "Net" are no rivals of the sum below them.
    let rivals = |role| of_role(figures, role).filter(|figure| figure.is_beside_caption()).count();
    let is_only = |figure: &Figure, role| {
        figure.role == role && rivals(role) == 1 && is_plain(figure) && !figure.is_inclusive()
    };
    let at =
        figures.iter().position(|figure| figure.amount.snippet.overlaps(total.amount.snippet))?;
    let is_taxed = of_role(figures, Role::Tax).next().is_some() || total.is_inclusive();
    let (net, tax) = match &figures[..at] {
        [.., net, tax] if is_only(tax, Role::Tax) => (net, Some(tax.amount)),
        [.., net] if !is_taxed => (net, None),
        _ => return None,
    };
    // Charges listed above the subtotal are already in it, unless they are just what is missing.
    let stated = net.amount.value + tax.map_or(Decimal::ZERO, |tax| tax.value);
    let missing = (total.amount.value - stated).abs();
    let charges: Decimal = [Role::Adjustment, Role::Arrears]
        .into_iter()
        .flat_map(|role| of_role(figures, role))
        .map(|it| it.amount.value)
        .sum();
    let is_explained = net.size() == total.size()
        || charges.abs() == missing
        || figures.iter().any(|figure| figure.size() == missing);
    (is_only(net, Role::Net) && is_plain(total) && !is_explained).then_some((net.amount, tax))
}
