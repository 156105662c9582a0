//! Tells the seller's lines from the buyer's, by the captions and salutations that head them.

use super::{
    addresses,
    group::Buyers,
    layout::{Layout, gap_across, gap_down},
    names,
    phrase::{Phrase, Snippet},
    vocabulary::{Label, Labels},
};
use crate::prelude::*;

const MAX_BLOCK_LINES: usize = 9;
// In ems.
const MAX_GAP_AFTER_CAPTION: f32 = 3.5;
const MAX_GAP_IN_BLOCK: f32 = 1.7;
const MAX_GAP_TO_VALUE: f32 = 12.0;
const MAX_INDENT: f32 = 2.5;
/// The words that a party's caption may hold besides the party.
const PADDING: Labels = Labels::of(&[
    Label::Name,
    Label::Firm,
    Label::Contact,
    Label::Boilerplate,
    Label::Filler,
    Label::Column,
    Label::Yours,
]);
/// A line with one of these is no longer part of an address.
const ENDS_BLOCK: Labels = Labels::of(&[
    Label::InvoiceNumber,
    Label::IssueDate,
    Label::Invoice,
    Label::Total,
    Label::GrandTotal,
    Label::Net,
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Party {
    Seller,
    Buyer,
    /// Whoever holds the account, who is mostly the seller.
    Payee,
}

/// Why some lines are taken for the buyer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Addressed {
    AsPayer,
    ForDelivery,
    /// They have no caption.
    ByPlace,
}

/// The party that each phrase is about, and the name that heads each party's block.
pub(super) struct Blocks<'a> {
    parties: Vec<Option<Party>>,
    pub(super) named: Vec<(Party, Snippet<'a>)>,
    pub(super) addressed: Vec<(Addressed, Vec<Snippet<'a>>)>,
}

impl<'s> Blocks<'s> {
    pub(super) fn find(layout: &'s Layout<'s>, buyers: Buyers) -> Self {
        let mut blocks = Self {
            parties: vec![None; layout.phrases.len()],
            named: Vec::new(),
            addressed: Vec::new(),
        };
        let mut slip_page = None;
        for phrase in &layout.phrases {
            if phrase.whole().has(Label::PaymentSlip) {
                slip_page = Some(phrase.at.page);
            }
            if let Some((party, rest)) = party_caption(layout, phrase) {
                let is_return_address =
                    slip_page == Some(phrase.at.page) && rest.before().key().len() <= 2;
                let party = if is_return_address { Party::Payee } else { party };
                let is_delivery = rest.before().has(Label::ShipTo);
                let how = if is_delivery { Addressed::ForDelivery } else { Addressed::AsPayer };
                blocks.mark(layout, party, how, lines_of(layout, rest));
            } else if blocks.party_of(phrase).is_none() && is_addressee(layout, phrase, buyers) {
                blocks.mark(
                    layout,
                    Party::Buyer,
                    Addressed::ByPlace,
                    block_from(layout, phrase.whole()),
                );
            }
        }
        // Every invoice is addressed to someone, whether or not a caption says so.
        if !blocks.parties.contains(&Some(Party::Buyer))
            && let Some(lines) = addresses::in_window(layout)
            && lines.iter().all(|line| blocks.party_of(line.phrase).is_none())
        {
            blocks.mark(layout, Party::Buyer, Addressed::ByPlace, lines);
        }
        blocks
    }

    pub(super) fn party_of(&self, phrase: &Phrase) -> Option<Party> {
        self.parties[phrase.index]
    }

    fn mark(
        &mut self,
        layout: &'s Layout<'s>,
        party: Party,
        how: Addressed,
        lines: Vec<Snippet<'s>>,
    ) {
        for line in &lines {
            self.parties[line.phrase.index] = Some(party);
            if let Some(value) = value_right_of(layout, line.phrase).filter(|_| line.ends_with(":"))
            {
                self.parties[value.index] = Some(party);
            }
        }
        let captioned = lines.iter().find_map(|line| name_after_caption(layout, *line));
        let lines_to_name = if party == Party::Payee { 2 } else { 4 };
        let first = || {
            lines
                .iter()
                .take(lines_to_name)
                .find_map(|line| names::opening(*line))
                .map(names::across_dash)
        };
        self.named.extend(captioned.or_else(first).map(|name| (party, name)));
        if party == Party::Buyer {
            self.addressed.push((how, captioned.into_iter().chain(lines).collect()));
        }
    }
}

/// The party that a phrase such as `Bill to:` announces, and the rest of the phrase.
fn party_caption<'s>(layout: &Layout, phrase: &'s Phrase<'s>) -> Option<(Party, Snippet<'s>)> {
    let colon = phrase.tokens.iter().rposition(|token| token.is_any(":"));
    let first_colon = phrase.tokens.iter().position(|token| token.is_any(":"));
    // `Make all cheques payable to …` runs on without one.
    if let Some(term) = phrase.terms.iter().find(|term| term.labels.has(Label::Payee)) {
        let after = phrase.snippet(term.tokens.clone()).after();
        let is_caption = term.tokens.len() > 1 || colon.is_some() || after.tokens().is_empty();
        let start = colon.map_or(0, |colon| colon + 1).max(after.start);
        return is_caption.then(|| (Party::Payee, phrase.snippet(start..after.end)));
    }
    let opener =
        phrase.terms.first().filter(|term| term.tokens.start == 0 && term.tokens.len() > 1);
    let opener = opener.filter(|term| term.key.len() > 5 && party_in(term.labels).is_some());
    let end = first_colon.map(|colon| colon + 1).or(opener.map(|term| term.tokens.end));
    let words = phrase.snippet(0..end.unwrap_or(phrase.tokens.len()));
    let belongs = |labels: Labels| party_in(labels).is_some() || labels.meets(PADDING);
    if words.strays() > 0 || words.has_digits() || !words.terms().all(|term| belongs(term.labels)) {
        return None;
    }
    if names::is_style_of_party(words) {
        return None;
    }
    // `de` and `a` name a party only by themselves, and `From` and `To` also head columns.
    let telling = || words.terms().filter(|term| !term.labels.has(Label::Filler));
    let party = telling().find_map(|term| party_in(term.labels));
    let party = party.or_else(|| {
        party_in(words.labels()).filter(|_| {
            words.terms().count() == 1 && (words.ends_with(":") || words.key().len() > 1)
        })
    })?;
    let is_column = |cell: &&Phrase| cell.whole().has(Label::Column) && cell.whole().strays() == 0;
    (layout.row_of(phrase).filter(is_column).count() < 2).then_some((party, words.after()))
}

fn party_in(labels: Labels) -> Option<Party> {
    let parties = [(Label::Buyer, Party::Buyer), (Label::Seller, Party::Seller)];
    parties.into_iter().find(|(label, _)| labels.has(*label)).map(|(_, party)| party)
}

/// Whether an address with no caption begins here: with our own name, with `Mr`, or in the window
/// of the envelope, under the sender's one-line address.
fn is_addressee(layout: &Layout, phrase: &Phrase, buyers: Buyers) -> bool {
    let line = phrase.whole();
    let is_under_sender = || {
        let above = layout.above(line).filter(|above| addresses::is_return_address(layout, above));
        above.is_some_and(|above| {
            gap_down(above, phrase) < 2.0 * MAX_GAP_AFTER_CAPTION
                && (above.at.rect.left - phrase.at.rect.left).abs() < MAX_INDENT * phrase.at.size
                && !names::is_sender_line(phrase)
        })
    };
    names::opening(line).is_some_and(|name| buyers.include(name.text()))
        || (!layout.is_mail
            && phrase.is_labelled(0, Label::Salutation)
            && line.tokens().len() < 6
            && !line.ends_with(","))
        || layout.lateness(phrase) < 0.4 && names::opening(line).is_some() && is_under_sender()
}

/// The lines that a caption heads: after it, to its right or under it.
fn lines_of<'s>(layout: &'s Layout<'s>, rest: Snippet<'s>) -> Vec<Snippet<'s>> {
    if !rest.tokens().is_empty() {
        // `Supplier: 30299` gives a number, and heads nothing.
        let is_number = rest.is_wordless() && rest.has_digits();
        return if is_number { Vec::new() } else { block_from(layout, rest) };
    }
    let caption = rest.phrase;
    let below = layout
        .below(caption.whole())
        .filter(|below| gap_down(caption, below) < MAX_GAP_AFTER_CAPTION);
    let is_name = |phrase: &&Phrase| names::opening(phrase.whole()).is_some();
    let right = value_right_of(layout, caption).filter(is_name);
    let is_headed = below.is_some_and(|below| is_name(&below) && is_aligned(caption, below));
    let first = if is_headed { below } else { right.or(below) };
    let first = first.filter(|first| {
        party_caption(layout, first).is_none_or(|(_, rest)| rest.before().has(Label::Name))
    });
    first.map(|first| block_from(layout, first.whole())).unwrap_or_default()
}

/// A line and those that follow it closely, in the same alignment.
pub(super) fn block_from<'s>(layout: &'s Layout<'s>, first: Snippet<'s>) -> Vec<Snippet<'s>> {
    let next = |line: &Snippet<'s>| {
        let below = layout.below(line.phrase.whole())?;
        let words = below.whole();

        let is_new = party_caption(layout, below).is_some()
            || (words.labels().meets(ENDS_BLOCK) && !words.has(Label::LegalForm));
        (follows_closely(line.phrase, below) && !is_new).then_some(words)
    };
    core::iter::successors(Some(first), next).take(MAX_BLOCK_LINES).collect()
}

/// A line and those that come closely before it, from the bottom up.
pub(super) fn block_up_to<'s>(
    layout: &'s Layout<'s>,
    last: &'s Phrase<'s>,
) -> impl Iterator<Item = &'s Phrase<'s>> {
    let previous = |line: &&'s Phrase<'s>| {
        layout.above(line.whole()).filter(|above| follows_closely(above, line))
    };
    core::iter::successors(Some(last), previous).take(MAX_BLOCK_LINES)
}

fn follows_closely(upper: &Phrase, lower: &Phrase) -> bool {
    let is_heading = upper.at.size > 1.15 * lower.at.size || (upper.at.bold && !lower.at.bold);
    let max_gap = if is_heading { MAX_GAP_AFTER_CAPTION } else { MAX_GAP_IN_BLOCK };
    gap_down(upper, lower) < max_gap && is_aligned(upper, lower)
}

fn is_aligned(upper: &Phrase, lower: &Phrase) -> bool {
    let (a, b) = (upper.at.rect, lower.at.rect);
    let offsets = [a.left - b.left, a.right - b.right, (a.left + a.right - b.left - b.right) / 2.0];
    offsets.iter().any(|offset| offset.abs() < MAX_INDENT * lower.at.size)
}

fn value_right_of<'s>(layout: &'s Layout<'s>, caption: &Phrase) -> Option<&'s Phrase<'s>> {
    layout.right_of(caption).filter(|right| gap_across(caption, right) < MAX_GAP_TO_VALUE)
}

/// The name in a line such as `Name: Brindle Tools`.
fn name_after_caption<'s>(layout: &'s Layout<'s>, line: Snippet<'s>) -> Option<Snippet<'s>> {
    let colon = line.tokens().iter().position(|token| token.is_any(":"));
    let words =
        line.phrase.snippet(line.start..colon.map_or(line.end, |colon| line.start + colon + 1));
    let is_naming = |labels: Labels| labels.has(Label::Name) || labels.has(Label::Firm);
    if words.strays() > 0
        || words.terms().next().is_none()
        || !words.terms().all(|term| is_naming(term.labels))
    {
        return None;
    }
    if words.after().tokens().is_empty() {
        return names::captioned(layout.right_of(line.phrase)?.whole());
    }
    names::captioned(words.after())
}
