//! Clients for Xero and QuickBooks Online. They keep nothing: the ledger holds the tokens, and
//! decides what to make of the records.
//!
//! Internal to Countersign: nothing here is a stable API.

mod config;
mod http;
mod oauth;
mod pulled;
mod quickbooks;
mod xero;

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::http::Api;
pub use self::{
    config::{Config, Connector, System},
    oauth::{Consent, Tokens},
    pulled::{Bill, Pulled},
};

/// One company's books.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tenant {
    pub id: String,
    pub name: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it did not accept our access token")]
    Expired,
    /// Only a person can mend this, by connecting again.
    #[error("its permission has been withdrawn or has run out")]
    CutOff,
    #[error("it has asked us to wait")]
    Throttled(Duration),
    #[error("{0}")]
    Other(String),
}

impl Connector {
    /// The books that a person has just opened to us. QuickBooks names them in its redirect.
    pub async fn tenant(&self, tokens: &Tokens, realm: Option<&str>) -> Result<Tenant, Fault> {
        match self.system {
            System::Xero => xero::tenant(&Api::of(self, &tokens.access, "")).await,
            System::Quickbooks => {
                let realm = realm.ok_or_else(|| Fault::Other("it named no company".into()))?;
                quickbooks::tenant(&Api::of(self, &tokens.access, realm)).await
            }
        }
    }

    /// Every supplier, and the bills and orders that have changed `since`, or all of them.
    pub async fn pull(
        &self,
        tokens: &Tokens,
        tenant: &Tenant,
        since: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<Pulled, Fault> {
        let api = Api::of(self, &tokens.access, &tenant.id);
        match self.system {
            System::Xero => xero::pull(&api, since).await,
            System::Quickbooks => quickbooks::pull(&api, since, now).await,
        }
    }

    /// Adds a note to the bill with this [`Bill::id`]. Sending the same `key` again adds none.
    pub async fn note(
        &self,
        tokens: &Tokens,
        tenant: &Tenant,
        (bill_id, key): (&str, &str),
        text: &str,
    ) -> Result<(), Fault> {
        let api = Api::of(self, &tokens.access, &tenant.id);
        match self.system {
            System::Xero => xero::note(&api, bill_id, key, text).await,
            System::Quickbooks => quickbooks::note(&api, bill_id, key, text).await,
        }
    }
}
