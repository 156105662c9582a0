//! Purchase orders, as the ERP exports them.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    id::SupplierId,
    name::name_key,
    number::{groups, is_digits, number_index, same_number},
    prelude::*,
    supplier::Supplier,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub number: String,
    pub supplier_id: Option<SupplierId>,
    pub supplier_name: Option<String>,
    pub currency: Option<String>,
    /// `None` for an order that sets no limit.
    pub total: Option<Decimal>,
    pub excludes_tax: bool,
}

impl Order {
    pub fn is_with(&self, supplier: &Supplier) -> bool {
        let is_theirs = |name: &String| {
            let mut names = [&supplier.name].into_iter().chain(&supplier.other_names);
            names.any(|theirs| name_key(theirs) == name_key(name))
        };
        self.supplier_id.iter().any(|id| supplier.is_known_as(id))
            || self.supplier_name.iter().any(is_theirs)
    }
}

/// Suppliers drop our prefix or add one of their own: `4400` and `PO 4400` both mean `PO-4400`.
pub fn same_order(one: &str, other: &str) -> bool {
    same_number(one, other)
        || same_number(&without_prefix(one), other)
        || same_number(one, &without_prefix(other))
}

/// What the store files an order under. It is equal wherever [`same_order`] holds.
pub fn order_index(number: &str) -> String {
    number_index(&without_prefix(number))
}

fn without_prefix(number: &str) -> String {
    let groups = groups(number);
    groups[groups.iter().position(|group| is_digits(group)).unwrap_or(0)..].join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_is_known_with_or_without_its_prefix_but_not_under_another() {
        for written in ["po 4400", "PO4400", "4400", "PO-004400"] {
            assert!(same_order("PO-4400", written), "{written}");
            assert_eq!(order_index("PO-4400"), order_index(written));
        }
        for written in ["PO-440", "SO-4400", "PO-4400-2"] {
            assert!(!same_order("PO-4400", written), "{written}");
        }
    }
}
