//! Reads to whom a page is addressed, and which of our companies issued one that names two.

use countersign_domain::{case::Company, evidence::Cited};

use super::{
    addresses::{self, FOOTER},
    group::{Buyers, Group},
    layout::{Layout, best},
    names,
    parties::{Addressed, Blocks, Party, block_from},
    phrase::Snippet,
    supplier,
    supplier::Supplier,
    vocabulary::Label,
};
use crate::{accounts::is_written_in, prelude::*};

/// How far down the first page an address with no caption can be the buyer's.
const HEAD_OF_PAGE: f32 = 0.45;

/// The buyer's name. A name of ours comes first, unless it is only where the goods went.
pub(super) fn read<'s>(
    layout: &'s Layout<'s>,
    blocks: &Blocks<'s>,
    buyers: Buyers,
    supplier: Option<&Supplier>,
) -> Option<Cited<String>> {
    let is_suppliers = |name: &Snippet| {
        supplier.is_some_and(|it| it.key == names::key(*name)) && !buyers.include(name.text())
    };
    let names_in = |how: Addressed| {
        let lines = blocks.addressed.iter().filter(move |(it, _)| *it == how);
        lines.flat_map(|(_, lines)| lines).filter_map(|line| name_in(*line))
    };
    let is_ours = |name: &Snippet| buyers.may_include(name.text()) && !is_suppliers(name);
    let is_firm = |name: &Snippet| names::has_legal_form(*name) && !is_suppliers(name);
    let ours = |how| names_in(how).find(is_ours);
    let free = || unclaimed_addresses(layout, blocks).filter(|name| !is_suppliers(name));
    let is_named_at_all = || {
        let mut lines = layout.phrases.iter().map(|phrase| phrase.whole().text());
        buyers.group.is_some_and(|group| lines.any(|line| group.is_any_spelled_in(line)))
    };
    let only_firm = || {
        let is_namesake = |name: &Snippet| {
            supplier.is_some_and(|it| it.key.starts_with(name.tokens()[0].key.as_str()))
        };
        let firms = names_in(Addressed::ByPlace).chain(free());
        let mut firms = firms.filter(|name| is_firm(name) && !is_namesake(name));
        let first = firms.next().filter(|_| supplier.is_some() && !is_named_at_all())?;
        firms.all(|other| names::key(other) == names::key(first)).then_some(first)
    };
    let name = ours(Addressed::AsPayer)
        .or_else(|| ours(Addressed::ByPlace))
        .or_else(|| free().find(is_ours))
        .or_else(|| names_in(Addressed::AsPayer).find(is_firm))
        .or_else(|| ours(Addressed::ForDelivery))
        .or_else(only_firm)
        .or_else(|| names_in(Addressed::AsPayer).next());
    name.map(Snippet::cite_text)
}

/// The name in a line of an address, which may follow a caption or a person's name.
fn name_in(line: Snippet<'_>) -> Option<Snippet<'_>> {
    let further = names::further(line.phrase).find(|name| name.start >= line.start);
    let opening = names::opening(line);
    opening.filter(|name| names::has_legal_form(*name)).or(further).or(opening)
}

/// The names that head an address near the top, and that no caption gives to the seller.
fn unclaimed_addresses<'s>(
    layout: &'s Layout<'s>,
    blocks: &Blocks<'s>,
) -> impl Iterator<Item = Snippet<'s>> {
    let high = layout.phrases.iter().take_while(|it| layout.lateness(it) < HEAD_OF_PAGE);
    let lines = high.filter(|phrase| !layout.is_mail && blocks.party_of(phrase).is_none());
    lines.filter_map(|phrase| names::opening(phrase.whole())).filter(|name| {
        !name.has(Label::Bank) && addresses::is_address(&block_from(layout, name.phrase.whole()))
    })
}

/// The company of ours that bills another. `None` unless two are named, and no outside firm is the
/// likelier issuer.
pub(super) fn issuer<'g>(layout: &Layout, group: &'g Group) -> Option<&'g Company> {
    group.companies().nth(1)?;
    let names = layout.phrases.iter().flat_map(|phrase| {
        names::opening(phrase.whole()).into_iter().chain(names::further(phrase))
    });
    let blocks = Blocks::find(layout, Buyers::default());
    let ours = names.chain(blocks.named.iter().map(|(_, name)| *name)).filter_map(|name| {
        let [company] = group.called(name.text())[..] else { return None };
        Some((company, name))
    });
    let ours: Vec<_> = ours.collect();
    let (first, _) = *ours.first()?;
    ours.iter().find(|(company, _)| *company != first)?;

    let buyers = Buyers { group: Some(group), issuer: None };
    let (outsider, _) = supplier::read(layout, &Blocks::find(layout, buyers), buyers);
    if outsider.as_ref().is_some_and(|it| it.has_legal_form) {
        return None;
    }
    let text: String = layout.spans.iter().map(|span| span.text.as_str()).collect();
    let score = |company: &Company| {
        let mentions = ours.iter().filter(|(it, _)| *it == company);
        let placed =
            mentions.map(|(_, name)| as_issuer(layout, &blocks, *name)).reduce(f32::max)?;
        let signs = [
            (company.accounts.iter().any(|account| is_written_in(account, &text)), 5.0),
            (group.sender() == Some(company), 5.0),
            (company == first, 1.5),
        ];
        Some(signs.iter().filter(|(holds, _)| *holds).fold(placed, |sum, (_, more)| sum + more))
    };
    // A sole trader may bill one of ours and deliver to another.
    let floor = if outsider.is_some() { 4.0 } else { -1.0 };
    best(group.companies().filter_map(|company| Some((score(company)?, company))), floor)
}

fn as_issuer(layout: &Layout, blocks: &Blocks, name: Snippet) -> f32 {
    let is_captioned = |(how, lines): &(Addressed, Vec<Snippet>)| {
        *how != Addressed::ByPlace && lines.iter().any(|line| line.overlaps(name))
    };
    match blocks.party_of(name.phrase) {
        Some(Party::Seller | Party::Payee) => 9.0,
        Some(Party::Buyer) if blocks.addressed.iter().any(is_captioned) => -9.0,
        Some(Party::Buyer) => -1.0,
        None if names::is_sender_line(name.phrase) || name.phrase.depth() > FOOTER => 4.0,
        None => 2.0 * layout.prominence(name.phrase),
    }
}
