//! Picks the net and the tax that go with a total.

use countersign_domain::message::Channel;
use rust_decimal::Decimal;

use super::{
    amounts::Amount,
    figures::{Figure, Role, of_role},
};

pub(super) type NetAndTax<'a> = (Amount<'a>, Option<Amount<'a>>);

/// A net and a tax that make the total exactly.
pub(super) fn fitting<'s>(figures: &[Figure<'s>], total: &Figure) -> Option<NetAndTax<'s>> {
    of_role(figures, Role::Net).find_map(|net| {
        let fits = |tax: &&Figure| net.amount.value + tax.amount.value == total.amount.value;
        Some((net.amount, Some(of_role(figures, Role::Tax).find(fits)?.amount)))
    })
}

/// A net and any tax that do not make the total, where nothing else on the page could explain it:
/// they stand in a row above it, cleanly captioned, and are the only ones of their kind.
pub(super) fn plainly_stated<'s>(figures: &[Figure<'s>], total: &Figure) -> Option<NetAndTax<'s>> {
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
