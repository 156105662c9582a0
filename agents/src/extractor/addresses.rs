//! Recognises postal addresses, and whose they are by where a letter puts them.

use core::ops::Range;

use super::{
    layout::{Layout, gap_down},
    names,
    parties::block_from,
    phrase::{Phrase, Snippet, web_addresses},
    vocabulary::{Label, Labels},
};
use crate::prelude::*;

/// How far down the page an address begins that shows in the window of an envelope.
const WINDOW: Range<f32> = 0.11..0.3;
/// How far down the page a footer begins.
pub(super) const FOOTER: f32 = 0.85;
/// A name with this much prominence is set as a logo.
const LOGO_PROMINENCE: f32 = 0.4;
/// In ems. Lines further apart than this are not one address.
const LINE_GAP: f32 = 1.2;
const REGISTRATIONS: Labels =
    Labels::of(&[Label::VatId, Label::TaxNumber, Label::CompanyNumber, Label::Contact]);

pub(super) fn is_address_line(line: Snippet) -> bool {
    const OTHER_FACTS: Labels =
        Labels::of(&[Label::Bank, Label::Date, Label::Number, Label::Currency, Label::IssueDate]);
    let has_place = line.has(Label::Street)
        || line.has(Label::Country)
        || (line.has_digits() && line.strays() > 0);
    let is_other = line.labels().meets(REGISTRATIONS.and(OTHER_FACTS))
        || line.tokens().iter().any(|token| token.is_any(":@"));
    has_place && !is_other
}

/// Whether an address follows the first of these lines.
pub(super) fn is_address(block: &[Snippet]) -> bool {
    block.iter().skip(1).take(3).any(|line| is_address_line(*line))
}

/// Whether these lines say how a firm is registered or reached.
pub(super) fn has_particulars(block: &[Snippet]) -> bool {
    block.iter().any(|line| line.labels().meets(REGISTRATIONS)) || has_contacts(block)
}

fn has_contacts(block: &[Snippet]) -> bool {
    block.iter().any(|line| line.has(Label::Contact) || web_addresses(line.phrase).next().is_some())
}

/// Whether the name and its block are the particulars that company law has put in the footer.
pub(super) fn is_imprint(layout: &Layout, name: Snippet, block: &[Snippet]) -> bool {
    let is_registered = block.iter().any(|line| line.has(Label::VatId));
    !layout.is_mail
        && name.phrase.depth() > FOOTER
        && names::has_legal_form(name)
        && (is_address(block) || is_registered)
}

/// The lines in the window of the envelope: the only bare address there, on another's stationery.
pub(super) fn in_window<'s>(layout: &'s Layout<'s>) -> Option<Vec<Snippet<'s>>> {
    let headed = || {
        let names = layout.phrases.iter().filter_map(|phrase| names::opening(phrase.whole()));
        names.filter(|name| !layout.is_mail && !name.has(Label::Bank))
    };
    let block = |name: Snippet<'s>| block_from(layout, name.phrase.whole());
    let owner = headed().find(|name| match layout.lateness(name.phrase) {
        lateness if lateness < WINDOW.start => {
            layout.prominence(name.phrase) >= LOGO_PROMINENCE || is_address(&block(*name))
        }
        lateness => lateness > FOOTER && is_imprint(layout, *name, &block(*name)),
    })?;
    let is_within =
        |name: &Snippet, lines: &[Snippet]| lines.iter().any(|line| line.overlaps(*name));
    let owners_lines = block(owner);
    let mut addressed = headed().filter(|name| {
        WINDOW.contains(&layout.lateness(name.phrase))
            && name.tokens()[0].key != owner.tokens()[0].key
            && !is_within(name, &owners_lines)
            && is_address(&block(*name))
    });
    let lines = block(addressed.next()?);
    (addressed.all(|other| is_within(&other, &lines)) && !has_contacts(&lines)).then_some(lines)
}

/// Whether it is a sender's name and address on one line. Right under a firm's name, a line such as
/// `Windsor Tower, 12th Floor, Mill Road` is only that firm's address.
pub(super) fn is_return_address(layout: &Layout, phrase: &Phrase) -> bool {
    let is_street = |name: Snippet| {
        let above = layout.above(phrase.whole()).filter(|above| gap_down(above, phrase) < LINE_GAP);
        let firm = above
            .and_then(|above| names::opening(above.whole()))
            .filter(|it| names::has_legal_form(*it));
        !names::has_legal_form(name)
            && firm.is_some_and(|firm| firm.tokens()[0].key != name.tokens()[0].key)
    };
    names::is_sender_line(phrase) && !names::opening(phrase.whole()).is_some_and(is_street)
}
