//! Reads a field from where a reviewer pointed on an earlier invoice of the same layout.

use countersign_domain::{
    claim::{Claim, Findings},
    evidence::Cited,
    habits::{Habits, Landmarks, Lesson, Spot, Teachable},
    invoice::{Invoice, Kind},
    message::{Channel, Document, Message},
    signal::habits::READ_AS_TAUGHT,
};
use rust_decimal::Decimal;

use super::{
    bill_document,
    choices::{Choice, Value, choices},
    landmarks::landmarks,
    scoring::{Contest, Field},
};
use crate::prelude::*;

/// A value is in its place if an edge is within this many points of where it was.
const SLACK: i32 = 12;

/// A scan can be taught too, though its layout is too unsteady to be a habit.
pub fn layout_to_teach(document: &Document) -> Landmarks {
    landmarks(document, &[Channel::Page, Channel::Ocr, Channel::TextLayer])
}

/// Returns the fields that it read. An electronic invoice says for itself what each value is.
pub(super) fn apply(
    message: &Message,
    habits: &Cited<Habits>,
    invoice: &mut Invoice,
    findings: &mut Findings,
) -> Vec<Teachable> {
    let lessons = &habits.value.lessons;
    let has_xml = || message.spans().any(|span| span.channel == Channel::Xml);
    if lessons.is_empty() || !matches!(invoice.kind(), Kind::Invoice) || has_xml() {
        return Vec::new();
    }
    let Some(document) = bill_document(message, invoice) else { return Vec::new() };
    let page = layout_to_teach(document);
    let mut read = |field| {
        let lesson = lessons.iter().find(|it| it.field == field && it.layout.fit_loosely(&page))?;
        let Choice { value, source, .. } = find(lesson, choices(document, field))?;
        let text = format!(
            "The {} was read as {value}, {}, as {} showed on an earlier invoice.",
            field.label(),
            lesson.spot.place(),
            lesson.by
        );
        findings.claim(Claim::new(&READ_AS_TAUGHT, text, source.clone()).citing(habits));
        enter(field, Cited::new(value, source), invoice);
        Some(field)
    };
    Teachable::ALL.into_iter().filter_map(&mut read).collect()
}

/// Whether a value that was read as taught ends this close call.
pub(super) fn settles(taught: Teachable, contest: &Contest) -> bool {
    matches!(
        (taught, contest.field),
        (Teachable::InvoiceNumber, Field::InvoiceNumber)
            | (Teachable::IssueDate, Field::IssueDate)
            | (Teachable::DueDate, Field::DueDate)
            | (Teachable::Amount, Field::Total | Field::AmountDue)
    )
}

/// The one value that is most like the one that was pointed at. If two are, the rules decide.
fn find(Lesson { spot, .. }: &Lesson, mut choices: Vec<Choice>) -> Option<Choice> {
    choices.retain(|it| !it.has_twin || it.spot.is_month_first == spot.is_month_first);
    let best = choices.iter().filter_map(|it| likeness(spot, &it.spot)).max()?;
    choices.retain(|it| likeness(spot, &it.spot) == Some(best));
    let choice = choices.pop()?;
    choices.iter().all(|other| other.value == choice.value).then_some(choice)
}

/// A caption counts for more than a place, since totals move down with the lines above them.
fn likeness(taught: &Spot, found: &Spot) -> Option<impl Ord + Copy + use<>> {
    let is_near = |edge: usize| (taught.edges[edge] - found.edges[edge]).abs() <= SLACK;
    let is_in_column = is_near(0) || is_near(2);
    let is_in_place =
        is_in_column && is_near(1) && taught.is_on_first_page == found.is_on_first_page;
    let has = |caption| found.captions.contains(caption);
    let is_captioned = taught.captions.first().is_some_and(has);
    // Another caption in its place says that the value there is something else.
    let is_a_match = if taught.captions.is_empty() { is_in_place } else { is_captioned };
    let captions = taught.captions.iter().filter(|it| has(it)).count();
    is_a_match.then_some((is_in_column, captions, is_in_place))
}

fn enter(field: Teachable, Cited { value, sources }: Cited<Value>, invoice: &mut Invoice) {
    match (field, value) {
        (Teachable::InvoiceNumber, Value::Text(it)) => {
            invoice.invoice_number = Some(Cited::new(it, sources))
        }
        (_, Value::Text(it)) => invoice.payment_reference = Some(Cited::new(it, sources)),
        (Teachable::IssueDate, Value::Date(it)) => {
            invoice.issue_date = Some(Cited::new(it, sources))
        }
        (_, Value::Date(it)) => invoice.due_date = Some(Cited::new(it, sources)),
        (_, Value::Amount(it)) => enter_amount(Cited::new(it, sources), invoice),
    }
}

/// A total that its net and tax bear out stays, and the amount is what is left of it.
fn enter_amount(amount: Cited<Decimal>, invoice: &mut Invoice) {
    let value = |field: &Option<Cited<Decimal>>| field.as_ref().map(|it| it.value);
    if invoice.payable().map(|it| it.value) == Some(amount.value) {
        return;
    }
    (invoice.discount, invoice.instalments) = (None, None);
    let sum = value(&invoice.net).zip(value(&invoice.tax)).map(|(net, tax)| net + tax);
    if sum == value(&invoice.total) && Some(amount.value) < sum {
        invoice.amount_due = Some(amount);
    } else {
        (invoice.total, invoice.amount_due) = (Some(amount), None);
    }
}
