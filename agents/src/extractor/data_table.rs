//! Tells a spreadsheet of data, such as a list of open invoices or of hours, from a bill.

use countersign_domain::message::Place;

use super::{
    layout::Layout,
    phrase::Phrase,
    vocabulary::{Label, Labels},
};

const FEWEST_COLUMNS: usize = 3;
/// One row under headings may be a bill's own particulars.
const FEWEST_ENTRIES: usize = 2;
const HEADINGS: Labels = Labels::of(&[Label::Amount, Label::Total, Label::Due, Label::Column]);

/// It opens with a row of headings, where a bill has its issuer and its title. A heading such as
/// `Invoice` is then no title, and the figures under it belong to the first row alone.
pub(super) fn is_one(layout: &Layout) -> bool {
    let mut rows = layout.phrases.chunk_by(|a, b| a.span.id == b.span.id);
    let Some(headings) = rows.next() else { return false };
    let has_digits = |cell: &Phrase| cell.whole().has_digits();
    let is_entry = |row: &&[Phrase]| row.len() >= FEWEST_COLUMNS && row.iter().any(has_digits);
    !layout.is_mail
        && matches!(headings[0].span.place, Place::Body { .. })
        && headings.len() >= FEWEST_COLUMNS
        && !headings.iter().any(has_digits)
        && headings.iter().any(|cell| cell.whole().labels().meets(HEADINGS))
        && rows.take(FEWEST_ENTRIES).filter(is_entry).count() == FEWEST_ENTRIES
}
