//! The invented company whose inbox this is.

use countersign_domain::account::Account;

pub(crate) const NAME: &str = "Harbourline Foods Ltd";
pub(crate) const STREET: &str = "3 Albert Quay";
pub(crate) const TOWN: &str = "Hull HU1 2DS";
pub(crate) const DOMAIN: &str = "harbourlinefoods.example";
pub(crate) const MAIL_SERVER: &str = "mx.harbourlinefoods.example";
pub(crate) const INBOX: &str = "invoices@harbourlinefoods.example";
pub(crate) const COLLEAGUE: &str = "Dana Whitlock";
pub(crate) const EXECUTIVE: &str = "Robert Ashby";

pub(crate) fn account() -> Account {
    Account::Iban("DE89370400440532013000".into())
}
