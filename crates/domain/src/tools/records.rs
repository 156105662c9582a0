//! Our own records: the supplier file, habits, past invoices, purchase orders and watches.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::tool;
use crate::{
    account::Account,
    evidence::Cited,
    habits::Habits,
    id::SupplierId,
    invoice::PastInvoice,
    order::Order,
    prelude::*,
    supplier::{Supplier, SupplierKey},
    watch::{Traces, Watch},
};

/// The suppliers filed under any of these keys, in order of id. A key that more than
/// [`FindSuppliers::PER_KEY`] suppliers share yields only that many of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindSuppliers {
    pub keys: Vec<SupplierKey>,
}

impl FindSuppliers {
    pub const PER_KEY: usize = 12;
}

tool!("find_suppliers" needs SupplierRead: FindSuppliers => Vec<Cited<Supplier>>);

/// The reply is `None` if nothing has been learned of this supplier.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadHabits {
    pub supplier_id: SupplierId,
}

tool!("read_habits" needs SupplierRead: ReadHabits => Option<Cited<Habits>>);

/// The past invoices that bear on the one in hand: the supplier's latest, its latest with this
/// number and its latest with this total, anyone's that the ERP has with both, and anyone's that
/// showed one of these accounts. At most [`ReadHistory::PER_QUESTION`] of each, and each invoice once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadHistory {
    pub supplier_id: Option<SupplierId>,
    /// Finds the invoices that were filed under a name, for want of an id.
    pub supplier_name: Option<String>,
    /// Finds the invoices with its [`crate::number::number_index`].
    pub number: Option<String>,
    pub total: Option<Decimal>,
    pub accounts: Vec<Account>,
    /// The numbers of other bills that the document names. Finds those of the first
    /// [`ReadHistory::MOST_NAMED`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<String>,
}

impl ReadHistory {
    pub const PER_QUESTION: usize = 16;
    pub const MOST_NAMED: usize = 400;
}

tool!("read_history" needs HistoryRead: ReadHistory => Vec<Cited<PastInvoice>>);

/// The purchase orders with this number, and what this supplier has billed under it. The reply is
/// `None` if no orders are loaded at all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadOrder {
    pub number: String,
    pub supplier_id: SupplierId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ordered {
    pub orders: Vec<Cited<Order>>,
    pub billed: Vec<Cited<PastInvoice>>,
}

tool!("read_order" needs HistoryRead: ReadOrder => Option<Ordered>);

/// The watches that share any of these traces, ended or not, newest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadWatches {
    pub traces: Traces,
}

tool!("read_watches" needs HistoryRead: ReadWatches => Vec<Cited<Watch>>);
