//! The clients behind the `registry.query`, `web.search` and `domain.query` tokens.
//!
//! Internal to Countersign: nothing here is a stable API.

mod domain;
mod http;
mod rdap;
mod service;
#[cfg(test)]
mod testing;

use std::sync::Arc;

use countersign_agents::{
    evidence::{Cited, Receipts},
    token::{Request, ToolError},
    tools::{
        domains::{DkimSignature, LookUpDomain, Registration, SweepLookalikes},
        registries::{CheckVat, ScreenSanctions, SearchCompaniesHouse, SearchGleif, SearchWeb},
    },
};
use serde::Deserialize;

use crate::{domain::Domain, rdap::Rdap};

/// The `[lookups]` table. A service is on only if its own table is present.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    rdap: Option<rdap::Config>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

pub struct Lookups {
    rdap: Option<Rdap>,
}

/// Answers one kind of request, and keeps each reply that the answer cites in `receipts`.
pub trait LookUp<R: Request> {
    fn look_up(
        &self,
        request: &R,
        receipts: &mut Receipts,
    ) -> impl Future<Output = Result<R::Reply, ToolError>> + Send;
}

impl Lookups {
    pub async fn open(config: &Config) -> Result<Self, SetupError> {
        let clients = Arc::default();
        Ok(Self { rdap: config.rdap.as_ref().map(|config| Rdap::new(config, &clients)) })
    }

    pub async fn verify_dkim(
        &self,
        _original: &[u8],
        _receipts: &mut Receipts,
    ) -> Result<Vec<Cited<DkimSignature>>, ToolError> {
        Err(ToolError::NotConfigured("DNS".into()))
    }
}

impl LookUp<LookUpDomain> for Lookups {
    async fn look_up(
        &self,
        request: &LookUpDomain,
        receipts: &mut Receipts,
    ) -> Result<Cited<Registration>, ToolError> {
        let rdap = self.rdap.as_ref().ok_or_else(|| ToolError::NotConfigured("RDAP".into()))?;
        rdap.registration(&Domain::of(&request.domain)?, receipts).await
    }
}

macro_rules! not_configured {
    ($($request:ty),*) => {$(
        impl LookUp<$request> for Lookups {
            async fn look_up(&self, _: &$request, _: &mut Receipts) -> Result<<$request as Request>::Reply, ToolError> {
                Err(ToolError::NotConfigured(<$request>::TOOL.into()))
            }
        }
    )*};
}
not_configured!(
    SweepLookalikes,
    SearchGleif,
    CheckVat,
    SearchCompaniesHouse,
    ScreenSanctions,
    SearchWeb
);
