//! The clients behind the `registry.query`, `web.search` and `domain.query` tokens.
//!
//! Internal to Countersign: nothing here is a stable API.

use countersign_agents::{
    evidence::{Cited, Receipts},
    token::{Request, ToolError},
    tools::domains::DkimSignature,
};
use serde::Deserialize;

/// The `[lookups]` table. A service is on only if its own table is present.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Config {}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

pub struct Lookups {}

/// Answers one kind of request, and keeps each reply that the answer cites in `receipts`.
pub trait LookUp<R: Request> {
    fn look_up(
        &self,
        request: &R,
        receipts: &mut Receipts,
    ) -> impl Future<Output = Result<R::Reply, ToolError>> + Send;
}

impl Lookups {
    pub async fn open(_config: &Config) -> Result<Self, SetupError> {
        Ok(Self {})
    }

    pub async fn verify_dkim(
        &self,
        _original: &[u8],
        _receipts: &mut Receipts,
    ) -> Result<Vec<Cited<DkimSignature>>, ToolError> {
        Err(ToolError::NotConfigured("DNS".into()))
    }
}

impl<R: Request> LookUp<R> for Lookups {
    async fn look_up(&self, _: &R, _: &mut Receipts) -> Result<R::Reply, ToolError> {
        Err(ToolError::NotConfigured(R::TOOL.into()))
    }
}
