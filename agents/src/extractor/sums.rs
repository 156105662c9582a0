//! What a document's own arithmetic says of each figure that could be its total.

use alloc::collections::BTreeSet;

use rust_decimal::Decimal;

use super::{
    figures::{Figure, MAX_OF_ROLE, Role},
    scoring::{Feature, Features},
};

pub(super) struct Sums {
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
    pub(super) fn of(figures: &[Figure]) -> Self {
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
        let mut arrears = sizes(&[Role::Arrears]);
        if arrears.len() > 1 {
            arrears.insert(arrears.iter().sum());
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
            with_arrears: added(&sizes(&[Role::GrandTotal, Role::Total]), &arrears),
            largest_total: money().filter(|figure| figure.role.is_total()).map(Figure::size).max(),
            largest: money().filter(|figure| !figure.role.is_aside()).map(Figure::size).max(),
        }
    }

    pub(super) fn is_before_tax(&self, figure: &Figure) -> bool {
        self.before_tax.contains(&figure.size())
    }

    pub(super) fn features(&self, figure: &Figure) -> Features {
        let size = figure.size();
        let is_with_arrears = figure.role == Role::Due && self.with_arrears.contains(&size);
        Features::default()
            .with(Feature::NetPlusTax, self.gross.contains(&size))
            .with(Feature::BeforeTax, self.is_before_tax(figure))
            .with(Feature::BeforePayments, self.before_payments.contains(&size))
            .with(Feature::IncludesArrears, is_with_arrears)
            .with(Feature::LargestTotal, self.largest_total == Some(size))
            .with(Feature::Largest, self.largest == Some(size))
    }
}

/// Whether the last figure is the sum of the two or three before it.
pub(super) fn ends_in_sum(figures: &[Figure]) -> bool {
    let Some((last, before)) = figures.split_last() else { return false };
    let before = before.iter().rev().take(3).map(|figure| figure.amount.value);
    let sums = before.filter(|value| !value.is_zero()).scan(Decimal::ZERO, |sum, value| {
        *sum += value;
        Some(*sum)
    });
    sums.skip(1).any(|sum| sum == last.amount.value)
}

/// A net with a tax under it is not the total, even where no total can be read.
pub(super) fn opens_with_taxed_net(figures: &[Figure]) -> bool {
    matches!(figures, [net, tax, ..]
        if net.role == Role::Net && tax.role == Role::Tax && !tax.size().is_zero() && !tax.is_inclusive())
}
