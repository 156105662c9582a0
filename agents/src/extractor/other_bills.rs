//! Reads the other bills that a document names: the lines of a statement, the invoice that a credit
//! note is for, the pro forma that a final invoice follows.

use countersign_domain::{
    evidence::Cited,
    invoice::{Invoice, Kind},
    number::same_number,
};
use jiff::civil;
use rust_decimal::Decimal;

use super::{
    calendar::DateOrder,
    caption::{Caption, Side},
    codes::{codes_in, may_be_a_bills_number},
    layout::Layout,
    phrase::Snippet,
    rows::Row,
    vocabulary::{Label::*, Labels},
};
use crate::prelude::*;

const BILLS: Labels = Labels::of(&[Invoice, InvoiceNumber, ProForma, Deposit, Replaces]);
const OF_SOMETHING_ELSE: Labels = Labels::of(&[
    Order,
    OtherNumber,
    CreditNote,
    CreditNumber,
    Date,
    IssueDate,
    Total,
    Amount,
    Contact,
]);
/// A statement's line with one of these asks for nothing.
const NO_DEBT: Labels =
    Labels::of(&[Paid, Payment, CreditNote, CreditNumber, CreditMark, Earlier, Bank]);
const MOST_CODES_IN_ROW: usize = 24;
const MOST_BILLS: usize = 200;

#[derive(Clone, Debug)]
pub struct OtherBill {
    /// In a table with no plain headings, every code of the line.
    pub(crate) numbers: Vec<Cited<String>>,
    pub(crate) link: Link,
    /// The first sum in its line.
    pub(crate) sum: Option<Decimal>,
    /// Its line takes it off what is asked for, or shows it as paid.
    pub(crate) is_deducted: bool,
    /// The first date in its line.
    pub(crate) date: Option<civil::Date>,
    /// The document is a late reminder, or makes a threat.
    pub(crate) is_escalated: bool,
}

impl OtherBill {
    pub(super) fn replaced(number: Cited<String>) -> Self {
        let (numbers, link) = (vec![number], Link::Replaced);
        Self { numbers, link, sum: None, is_deducted: false, date: None, is_escalated: false }
    }
}

/// What the document calls it, from the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// It is only a line of a table.
    Listed,
    Invoice,
    Replaced,
    Deposit,
    ProForma,
}

pub(super) fn read(
    layout: &Layout,
    rows: &[Row],
    invoice: &Invoice,
    order: Option<DateOrder>,
) -> Vec<OtherBill> {
    // A table with no title may be the statement that its covering mail announces.
    let is_list = invoice.invoice_number.is_none()
        || matches!(invoice.kind(), Kind::Statement | Kind::Reminder);
    let own = invoice.invoice_number.as_ref().filter(|_| !is_list);
    let is_other = |code: &Snippet| {
        let mut known = own.into_iter().chain(&invoice.order_number);
        may_be_a_bills_number(code) && !known.any(|it| same_number(&it.value, code.text()))
    };
    // On an invoice, the "previous" one is only last month's.
    let is_credit_note = invoice.kind() == Kind::CreditNote;
    let captions = if is_credit_note { BILLS.and(Labels::of(&[Earlier])) } else { BILLS };
    let is_escalated = rows.iter().any(|row| row.labels().has(Escalation));
    let mut bills = Vec::new();
    for row in rows {
        let is_sum = |code: &Snippet| row.sums().any(|sum| sum.snippet.overlaps(*code));
        let codes = row.cells.iter().flat_map(|cell| codes_in(cell)).take(MOST_CODES_IN_ROW);
        let codes: Vec<_> = codes.filter(|code| !is_sum(code) && is_other(code)).collect();
        let bill = |codes: &[Snippet], link| OtherBill {
            numbers: codes.iter().map(|code| code.cite_text()).collect(),
            link,
            sum: row.sums().next().map(|sum| sum.value.abs()),
            is_deducted: is_deducted(row, is_list),
            date: row.dates.first().and_then(|date| date.read(order)),
            is_escalated,
        };
        let before = bills.len();
        bills.extend(
            codes.iter().filter_map(|code| Some(bill(&[*code], link(layout, *code, captions)?))),
        );
        if is_list && bills.len() == before && !codes.is_empty() && is_item(row) {
            bills.push(bill(&codes, Link::Listed));
        }
    }
    bills.truncate(MOST_BILLS);
    bills
}

/// The bill that a credit note is for, or that an invoice follows or replaces.
pub(super) fn referred_to(bills: &[OtherBill], invoice: &Invoice) -> Option<Cited<String>> {
    let counts = |bill: &&OtherBill| match invoice.kind() {
        _ if bill.link == Link::Listed => false,
        Kind::CreditNote => true,
        Kind::Invoice => bill.link > Link::Invoice || bill.is_deducted,
        _ => false,
    };
    bills.iter().rev().filter(counts).max_by_key(|bill| bill.link)?.numbers.first().cloned()
}

fn link(layout: &Layout, code: Snippet, captions: Labels) -> Option<Link> {
    let Caption { words, side } = layout.caption(code, captions.and(OF_SOMETHING_ELSE))?;
    let last = words.terms().rfind(|term| term.labels.meets(captions))?;
    let between = words.phrase.snippet(last.tokens.end..words.end);
    let is_alone = code.before().tokens().is_empty() && code.after().strays() == 0;
    let is_plain = match side {
        Side::Inline => between.strays() <= 1,
        // A large title stands over and beside all sorts of things.
        Side::Left | Side::Above => {
            is_alone
                && between.strays() == 0
                && (words.has(Number)
                    || words.has(Reference)
                    || words.has(InvoiceNumber)
                    || words.has(Earlier)
                    || words.ends_with(":"))
        }
        Side::Opening | Side::Column => false,
    };
    let links = [(ProForma, Link::ProForma), (Deposit, Link::Deposit), (Replaces, Link::Replaced)];
    let link = links.into_iter().find(|(label, _)| words.has(*label)).map(|(_, link)| link);
    let is_rate = code.after().tokens().first().is_some_and(|next| next.is_any("%"));
    (is_plain && !is_rate && !between.labels().meets(OF_SOMETHING_ELSE))
        .then(|| link.unwrap_or(Link::Invoice))
}

/// A spreadsheet writes `7313.5`, and may leave a date as a number.
fn is_item(row: &Row) -> bool {
    let is_table = row.cells.len() > 2 && !row.amounts.is_empty() && !row.dates.is_empty();
    (row.sums().next().is_some() || is_table)
        && !row.labels().meets(Labels::of(&[Total, GrandTotal]))
}

fn is_deducted(row: &Row, is_list: bool) -> bool {
    let is_negative = row.sums().any(|sum| sum.value.is_sign_negative());
    if !is_list {
        let has_sum = row.sums().next().is_some();
        return is_negative || row.labels().has(Less) || (has_sum && row.labels().has(Paid));
    }
    // In a sentence, "payment" and "paid" are as likely to ask for it.
    let is_marked = row.cells.len() > 2 && row.labels().meets(NO_DEBT);
    is_negative || is_marked || row.sums().next_back().is_some_and(|open| open.value.is_zero())
}
