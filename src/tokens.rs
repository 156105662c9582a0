//! API tokens. Only a token's hash is stored, and no token ever yields a person's handle.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    keys,
    store::{
        Result, Store,
        audit::{COMMAND_LINE, Event},
        records::{Attested, Listing},
    },
};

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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ApiToken {
    pub name: String,
    pub scopes: BTreeSet<Scope>,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    hash: String,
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
    /// Returns the token's secret, which is not kept.
    pub async fn create(
        store: &Store,
        name: &str,
        scopes: &[Scope],
        lifetime: Option<SignedDuration>,
    ) -> Result<String> {
        let secret = format!("cs_{}", hex::encode(keys::random::<32>()));
        let mut writer = store.write().await?;
        let token = Self {
            name: name.to_owned(),
            scopes: scopes.iter().copied().collect(),
            created_at: writer.now(),
            expires_at: lifetime.map(|lifetime| writer.now() + lifetime),
            hash: keys::sha256(&secret),
        };
        writer.put(&token).await?;
        let detail = json!({ "scopes": token.scopes, "expires_at": token.expires_at });
        writer.audit(Event::new(COMMAND_LINE, "token.created", &token.actor(), detail));
        writer.commit().await?;
        Ok(secret)
    }

    /// Revokes every token of this name, and returns how many there were.
    pub async fn revoke(store: &Store, name: &str) -> Result<usize> {
        let mut writer = store.write().await?;
        let tokens: Vec<Self> = writer.list(Listing::about(name)).await?;
        for token in &tokens {
            writer.remove::<Self>(&token.hash).await?;
            writer.audit(Event::new(COMMAND_LINE, "token.revoked", &token.actor(), json!({})));
        }
        writer.commit().await?;
        Ok(tokens.len())
    }

    /// `None` for a secret that is unknown, revoked or expired.
    pub async fn authenticate(store: &Store, secret: &str) -> Result<Option<Self>> {
        let token: Option<Self> = store.read().await?.get(&keys::sha256(secret)).await?;
        Ok(token.filter(|token| token.expires_at.is_none_or(|end| store.clock().now() < end)))
    }

    pub fn actor(&self) -> String {
        format!("token:{}", self.name)
    }
}
