//! Who the agents are, and what can be granted to one.

use core::fmt;

use serde::{Deserialize, Serialize};

/// The seven agents, in the order that a case meets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Agent {
    Screener,
    Extractor,
    PublicRecord,
    DomainSentinel,
    Verdict,
    VerificationDocs,
    EnvelopePreparer,
}

impl Agent {
    pub const ALL: [Self; 7] = [
        Self::Screener,
        Self::Extractor,
        Self::PublicRecord,
        Self::DomainSentinel,
        Self::Verdict,
        Self::VerificationDocs,
        Self::EnvelopePreparer,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Screener => "screener",
            Self::Extractor => "extractor",
            Self::PublicRecord => "public_record",
            Self::DomainSentinel => "domain_sentinel",
            Self::Verdict => "verdict",
            Self::VerificationDocs => "verification_docs",
            Self::EnvelopePreparer => "envelope_preparer",
        }
    }
}

/// Everything that an agent can be granted. Signing and paying are not variants, so no grant,
/// however it is made, can express them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Capability {
    DocumentRead,
    SupplierRead,
    HistoryRead,
    RegistryQuery,
    WebSearch,
    DomainQuery,
    DocumentGenerate,
    EnvelopePrepare,
    ModelAsk,
}

impl Capability {
    pub const ALL: [Self; 9] = [
        Self::DocumentRead,
        Self::SupplierRead,
        Self::HistoryRead,
        Self::RegistryQuery,
        Self::WebSearch,
        Self::DomainQuery,
        Self::DocumentGenerate,
        Self::EnvelopePrepare,
        Self::ModelAsk,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::DocumentRead => "document.read",
            Self::SupplierRead => "supplier.read",
            Self::HistoryRead => "history.read",
            Self::RegistryQuery => "registry.query",
            Self::WebSearch => "web.search",
            Self::DomainQuery => "domain.query",
            Self::DocumentGenerate => "document.generate",
            Self::EnvelopePrepare => "envelope.prepare",
            Self::ModelAsk => "model.ask",
        }
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
