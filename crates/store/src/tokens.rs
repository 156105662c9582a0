//! API tokens. Only a token's hash is stored, and no token ever yields a person's handle.

use std::collections::BTreeSet;

use countersign_domain::digest::sha256;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{ReadOnly, Result, records::Attested};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Post messages, and read their status only
    Inbox,
    /// Read dossiers, cases and suppliers
    Read,
    /// Use the MCP server
    Mcp,
    /// Put suppliers, bills and orders, under the rules of an import
    Erp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ApiToken {
    pub name: String,
    pub scopes: BTreeSet<Scope>,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub hash: String,
}

impl Attested for ApiToken {
    const KIND: &'static str = "api_token";

    fn id(&self) -> String {
        self.hash.clone()
    }

    fn at(&self) -> Timestamp {
        self.created_at
    }

    fn subject(&self) -> String {
        self.name.clone()
    }
}

impl ApiToken {
    /// `None` for a secret that is unknown, revoked or expired.
    pub async fn authenticate(store: &ReadOnly, secret: &str) -> Result<Option<Self>> {
        let token: Option<Self> = store.read().await?.get(&sha256(secret)).await?;
        Ok(token.filter(|token| token.expires_at.is_none_or(|end| store.clock().now() < end)))
    }

    pub fn actor(&self) -> String {
        format!("token:{}", self.name)
    }
}
