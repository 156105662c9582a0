//! Our own records: the supplier file and past invoices.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::tool;
use crate::{
    account::Account,
    evidence::Cited,
    id::SupplierId,
    invoice::PastInvoice,
    prelude::*,
    supplier::{Supplier, SupplierKey},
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

/// The past invoices that bear on the one in hand: the supplier's latest, its latest with this
/// number and its latest with this total, and anyone's that showed one of these accounts. At most
/// [`ReadHistory::PER_QUESTION`] of each, and each invoice once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadHistory {
    pub supplier_id: Option<SupplierId>,
    /// Finds the invoices that were filed under a name, for want of an id.
    pub supplier_name: Option<String>,
    /// Finds the invoices with its [`crate::number::number_index`].
    pub number: Option<String>,
    pub total: Option<Decimal>,
    pub accounts: Vec<Account>,
}

impl ReadHistory {
    pub const PER_QUESTION: usize = 16;
}

tool!("read_history" needs HistoryRead: ReadHistory => Vec<Cited<PastInvoice>>);
