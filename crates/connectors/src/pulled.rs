//! What one reading of an ERP brought, in no system's words.

use std::collections::BTreeMap;

use countersign_domain::{
    invoice::{Kind, PastInvoice},
    order::Order,
};
use rust_decimal::Decimal;

#[derive(Default)]
pub struct Pulled {
    /// All of them, in our own columns.
    pub suppliers: Vec<BTreeMap<String, String>>,
    pub bills: Vec<Bill>,
    /// Each after its id.
    pub orders: Vec<(String, Order)>,
    /// The ids of bills and orders that were deleted or voided.
    pub gone: Vec<String>,
    /// These are all the bills and orders that there are, so any other is gone.
    pub is_whole: bool,
}

/// A bill or a credit note.
pub struct Bill {
    /// Unique among the bills and orders of one company's books.
    pub id: String,
    pub invoice: PastInvoice,
    /// The ERP cannot pay it yet.
    pub is_draft: bool,
}

/// Gives the bill its total, and says how much of that is settled. One that is settled in part
/// counts as paid, with the rest as its amount due.
pub(crate) fn with_sums(bill: PastInvoice, total: Decimal, left: Option<Decimal>) -> PastInvoice {
    let left = left.unwrap_or(total);
    PastInvoice {
        total: Some(if bill.kind == Kind::CreditNote { -total } else { total }),
        unpaid: left >= total,
        amount_due: Some(left).filter(|left| Decimal::ZERO < *left && *left < total),
        ..bill
    }
}

/// A supplier's row. A column with several values has them all, each once.
pub(crate) fn row<const N: usize>(cells: [(&str, Vec<String>); N]) -> BTreeMap<String, String> {
    let joined = |(column, mut values): (&str, Vec<String>)| {
        values.retain(|value| !value.trim().is_empty());
        values.dedup();
        (column.to_owned(), values.join("\n"))
    };
    cells.into_iter().map(joined).collect()
}

pub(crate) fn filled(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

pub(crate) fn yes_or_no(is_so: bool) -> Vec<String> {
    vec![if is_so { "yes" } else { "no" }.into()]
}
