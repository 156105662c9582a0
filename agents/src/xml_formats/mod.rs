//! The formats of electronic invoices, each as a table of where it keeps what.
//!
//! A field lists [`Query`]s, best first. A new format is a file here and a line in [`FORMATS`].

mod query;
mod values;

use once_cell::sync::Lazy;
use serde::Deserialize;

pub(crate) use self::{
    query::Query,
    values::{Element, Values},
};
use crate::prelude::*;

/// A format that borrows another's names comes before it.
static FORMATS: Lazy<[Format; 8]> = Lazy::new(|| {
    let tables = [
        include_str!("fattura_pa.toml"),
        include_str!("ksef.toml"),
        include_str!("facturae.toml"),
        include_str!("finvoice.toml"),
        include_str!("eb_interface.toml"),
        include_str!("isdoc.toml"),
        include_str!("cii.toml"),
        include_str!("ubl.toml"),
    ];
    tables.map(|table| toml::from_str(table).expect("a built-in table is valid"))
});

type Queries = Vec<Query>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Format {
    /// The root, or the element in some envelope that would be the root without it.
    roots: Vec<String>,
    /// One of these must be there too, where another format has the same root.
    marks: Queries,
    /// The element that is repeated for each invoice in a batch, if it is not the root.
    body: Option<String>,
    /// How the names of the invoice's lines end. Nothing in a line is a field.
    lines: Vec<String>,
    decimal_comma: bool,
    pub(crate) kind: Kinds,
    pub(crate) fields: Fields,
    pub(crate) sums: Sums,
    pub(crate) terms: Terms,
    pub(crate) accounts: Accounts,
}

/// With none of these, it is an ordinary invoice.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Kinds {
    pub(crate) credit_note: Queries,
    pub(crate) reminder: Queries,
    pub(crate) no_bill: Queries,
    pub(crate) pro_forma: Queries,
    pub(crate) deposit: Queries,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fields {
    pub(crate) number: Queries,
    pub(crate) issue_date: Queries,
    pub(crate) currency: Queries,
    pub(crate) supplier: Queries,
    pub(crate) address: Queries,
    pub(crate) tax_id: Queries,
    pub(crate) buyer: Queries,
    pub(crate) order: Queries,
    pub(crate) payment_reference: Queries,
    /// The invoice that a credit note corrects, or that an invoice's prepayment was made on.
    pub(crate) preceding: Queries,
    /// The advance invoice that this one completes, where the format says no less.
    pub(crate) paid_ahead: Queries,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sums {
    pub(crate) net: Queries,
    pub(crate) tax: Queries,
    pub(crate) total: Queries,
    pub(crate) due: Queries,
    pub(crate) due_currency: Queries,
    /// Shows a profile in which net and tax must make the total. Others mean other things by them.
    pub(crate) strict_profile: Queries,
    pub(crate) rounding: Queries,
    pub(crate) prepaid: Queries,
    /// Payments that `due` does not allow for.
    pub(crate) part_paid: Queries,
    /// Sums outside the total, such as a deposit on packaging, that `due` includes.
    pub(crate) surcharges: Queries,
    /// Tax that the buyer pays to the state instead. It comes off an amount that is still `gross`.
    pub(crate) withheld: Queries,
    pub(crate) gross: Queries,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Terms {
    pub(crate) due_date: Queries,
    pub(crate) days_to_pay: Queries,
    /// What days are counted from, if not the issue date.
    pub(crate) start_date: Queries,
    /// Each way to pay that is offered.
    pub(crate) means: Queries,
    /// The means by which the supplier takes the money.
    pub(crate) collected: Queries,
    pub(crate) paid: Queries,
    pub(crate) instalment: Queries,
    /// This and the discount's further values are looked for beside the first.
    pub(crate) instalment_date: Queries,
    pub(crate) discount: Queries,
    pub(crate) discount_percent: Queries,
    pub(crate) discount_base: Queries,
    pub(crate) discount_until: Queries,
    pub(crate) discount_days: Queries,
    /// Where XRechnung writes `#SKONTO#TAGE=14#PROZENT=2.00#`.
    pub(crate) discount_note: Queries,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Accounts {
    /// An IBAN or a domestic number.
    pub(crate) payee: Queries,
    /// Looked for beside a domestic number.
    pub(crate) bank_code: Queries,
    /// Whose notation a domestic number is in.
    pub(crate) country: Option<String>,
    /// What may look like the payee's account and is not: the buyer's, or a routing address.
    pub(crate) others: Queries,
}
