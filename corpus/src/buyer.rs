//! The invented company whose inbox this is.

use countersign_domain::{account::Account, case::Company};

pub(crate) const NAME: &str = "Harbourline Foods Ltd";
const SISTER: &str = "Harbourline Vis B.V.";
pub(crate) const DOMAIN: &str = "harbourlinefoods.example";
pub(crate) const MAIL_SERVER: &str = "mx.harbourlinefoods.example";
pub(crate) const INBOX: &str = "invoices@harbourlinefoods.example";
pub(crate) const COLLEAGUE: &str = "Dana Whitlock";
pub(crate) const EXECUTIVE: &str = "Robert Ashby";

pub(crate) fn account() -> Account {
    Account::Iban("DE89370400440532013000".into())
}

/// The demo's second company.
pub(crate) fn sister() -> Company {
    let accounts = vec![Account::Iban("NL91ABNA0417164300".into())];
    Company { id: "nl".into(), names: vec![SISTER.into()], accounts, ..Company::default() }
}

/// Whom an invoice is made out to.
#[derive(Clone)]
pub(crate) struct Addressee {
    pub(crate) name: String,
    pub(crate) address: [&'static str; 3],
}

impl Addressee {
    pub(crate) fn main() -> Self {
        Self { name: NAME.into(), address: ["3 Albert Quay", "Hull HU1 2DS", "United Kingdom"] }
    }

    pub(crate) fn sister() -> Self {
        Self { name: SISTER.into(), address: ["Visafslag 12", "1976 AB IJmuiden", "Nederland"] }
    }
}
