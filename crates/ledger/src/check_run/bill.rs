//! What a line of a payment file can be made up of.

use std::sync::Arc;

use countersign_domain::{
    id::{CaseId, SupplierId},
    invoice::PastInvoice,
};
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::cases::Terms;

/// An invoice that may be paid, or a credit or discount that may be taken off one.
#[derive(Clone)]
pub(super) struct Bill {
    pub(super) supplier_id: SupplierId,
    /// Its place in its book.
    pub(super) place: usize,
    pub(super) number: String,
    /// Below zero for what comes off.
    pub(super) amount: Decimal,
    pub(super) currency: Option<String>,
    pub(super) issued: Option<Date>,
    pub(super) ground: Ground,
    /// The position of the line of this file that pays it.
    pub(super) paid_by: Option<String>,
}

/// Whose word we have for a bill.
#[derive(Clone)]
pub(super) enum Ground {
    Signed(Box<Signed>),
    /// The ERP's history lists it as unpaid, and it never came here.
    UnpaidInErp(Arc<PastInvoice>),
    /// What comes off the signed invoice of this number, since it is paid early.
    Discount {
        on: String,
    },
    Credit {
        case_id: Option<CaseId>,
        /// Nobody has accepted it, or the ERP has set it against some bill, which may be this one.
        only_if_named: bool,
    },
}

#[derive(Clone)]
pub(super) struct Signed {
    pub(super) terms: Terms,
    pub(super) signers: Vec<String>,
}
