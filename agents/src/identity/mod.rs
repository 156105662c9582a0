//! Who is this? Matches a case to a supplier on file.

pub mod signals;

use serde::{Deserialize, Serialize};

use crate::{
    case::Case, claim::Findings, evidence::Cited, invoice::Invoice, prelude::*, supplier::Supplier,
    token::Token, tools::records::FindSuppliers,
};

#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// The supplier that the case claims to be from, which is no proof that it is.
    pub supplier: Option<Cited<Supplier>>,
    /// The other suppliers that something in the case points at, such as an account's holder.
    pub others: Vec<Cited<Supplier>>,
}

pub async fn identify(
    _case: &Case,
    _invoice: &Invoice,
    _find_suppliers: &Token<FindSuppliers>,
    _findings: &mut Findings,
) -> Identity {
    Identity::default()
}

/// Something that a supplier can be found by. The store indexes these, and never looks inside.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SupplierKey(String);

impl SupplierKey {
    /// Every key that a supplier is filed under.
    pub fn all_of(supplier: &Supplier) -> Vec<Self> {
        let accounts = supplier.accounts.iter().map(|account| format!("account:{}", account.key()));
        accounts.chain([format!("name:{}", name_key(&supplier.name))]).map(Self).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Equal for two spellings of one company's name.
pub fn name_key(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Equal for two spellings of one invoice number.
pub fn number_key(number: &str) -> String {
    name_key(number)
}
