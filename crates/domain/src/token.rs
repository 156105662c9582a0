//! Tokens. A token is the reference to its tool: there is no tool box to reach without one.

use alloc::sync::Arc;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{capability::Capability, prelude::*};

/// What an agent can ask of one tool.
pub trait Request: Serialize + DeserializeOwned + Send + Sync + 'static {
    type Reply: Serialize + DeserializeOwned + Send + 'static;

    /// The tool's name in `capabilities.toml` and in the audit log.
    const TOOL: &'static str;
    const CAPABILITY: Capability;
}

/// The host's side of a [`Token`].
pub trait Tool<R: Request>: Send + Sync {
    fn call(&self, request: R) -> BoxFuture<'_, Result<R::Reply, ToolError>>;
}

/// The authority to use one tool for one case.
///
/// Anyone can wrap a [`Tool`] of their own, and gains nothing by it: only the host's tools reach a
/// resource, and only what they return can be cited.
pub struct Token<R>(Arc<dyn Tool<R>>);

impl<R: Request> Token<R> {
    pub fn new(tool: impl Tool<R> + 'static) -> Self {
        Self(Arc::new(tool))
    }

    pub async fn call(&self, request: R) -> Result<R::Reply, ToolError> {
        self.0.call(request).await
    }
}

/// Asks for a tool by its name. The host resolves the name, and refuses what is not granted.
pub trait ByName: Send + Sync {
    fn request<'a>(
        &'a self,
        tool: &'a str,
        arguments: serde_json::Value,
    ) -> BoxFuture<'a, Result<serde_json::Value, ToolError>>;
}

/// Why a tool gave no answer. None of these says anything about the invoice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ToolError {
    /// The boundary held.
    #[error("{0}")]
    Denied(String),
    /// The configuration does not name the service, which is named here as in "RDAP".
    #[error("no {0} look-up is configured")]
    NotConfigured(String),
    /// The request made no sense to the tool.
    #[error("{0}")]
    Invalid(String),
    /// An outage, a time-out, a spent budget or a reply that could not be understood.
    #[error("{0}")]
    Unavailable(String),
}
