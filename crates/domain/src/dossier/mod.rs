//! The dossier. One exists only if it passed the same checks, when it was sealed or when it was
//! loaded: every citation resolves, and the level is the one that its claims give.

mod evidence;
mod fields;

use alloc::{collections::BTreeMap, sync::Arc};
use core::ops::Deref;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::{
    evidence::Evidence,
    fields::{Field, Fields},
};
use crate::{
    capability::Agent,
    claim::NotChecked,
    digest::sha256,
    id::{CaseId, MessageId, SupplierId},
    invoice::{Kind, PastInvoice},
    message::{DocumentId, Format, PageSize, Part, Portion},
    prelude::*,
    record::Record,
    signal::{Level, Signal, Weight},
    tools::{
        documents::{CallbackSheet, Envelope},
        model::{Task, Usage},
    },
};

/// How the evidence names the service that holds a draft envelope.
pub const ESIGN_SERVICE: &str = "Foxit eSign";

#[derive(Clone, Debug)]
pub struct Dossier {
    contents: Arc<Contents>,
    /// As it was sealed. The digest is of these bytes, so it outlives changes to our types.
    json: Arc<String>,
    digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contents {
    pub id: CaseId,
    pub message_id: MessageId,
    pub received_at: Timestamp,
    pub level: Level,
    pub reason: String,
    pub next_step: String,
    /// The address that the mail claims to be from, past colleagues and billing platforms.
    pub sender: Option<String>,
    /// The supplier on file that the case claims to be from.
    pub supplier: Option<MatchedSupplier>,
    pub fields: Fields,
    /// Weightiest first.
    pub claims: Vec<SealedClaim>,
    /// What a model said, if one was asked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opinions: Vec<Opinion>,
    pub evidence: BTreeMap<String, Evidence>,
    pub not_checked: Vec<NotChecked>,
    pub denied: Vec<Denial>,
    pub documents: Vec<DocumentInfo>,
    pub callback_sheet: Option<CallbackSheet>,
    pub envelope: Option<Envelope>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatchedSupplier {
    pub id: SupplierId,
    pub name: String,
    pub version: u32,
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SealedClaim {
    pub signal: String,
    pub weight: Weight,
    pub agent: Agent,
    pub text: String,
    /// Keys of the dossier's evidence.
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opinion {
    pub task: Task,
    /// Each is a model's sentence, with the evidence that it cites.
    pub points: Vec<SealedPoint>,
    pub usage: Usage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SealedPoint {
    pub text: String,
    pub sources: Vec<String>,
}

/// A request that the boundary refused.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Denial {
    pub agent: Agent,
    /// `None` for a tool that maps to no capability.
    pub capability: Option<String>,
    pub tool: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DocumentInfo {
    /// Its place among the message's documents, which is how evidence names it.
    pub index: u32,
    pub name: Option<String>,
    pub format: Format,
    pub sha256: String,
    /// Which part of the file the case is about, unless it is the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
    /// Those of the whole file.
    pub pages: Vec<PageSize>,
}

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("it is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("{0} cites nothing")]
    Uncited(String),
    #[error("{0} cites evidence that this case did not collect")]
    Unresolved(String),
    #[error("{0} is not what its source says")]
    Misquoted(String),
    #[error("its level is {stated}, but its claims give {supported}")]
    Unsupported { stated: Level, supported: Level },
}

impl Dossier {
    pub fn load(json: String) -> Result<Self, Flaw> {
        Self::checked(serde_json::from_str(&json)?, json)
    }

    pub fn seal(contents: Contents) -> Result<Self, Flaw> {
        let json = serde_json::to_string(&contents)?;
        Self::checked(contents, json)
    }

    fn checked(contents: Contents, json: String) -> Result<Self, Flaw> {
        for (what, sources) in contents.citations() {
            if sources.is_empty() {
                return Err(Flaw::Uncited(what.to_owned()));
            }
            if !sources.iter().all(|source| contents.evidence.contains_key(source)) {
                return Err(Flaw::Unresolved(what.to_owned()));
            }
        }
        let supported = Level::of(contents.claims.iter().map(|claim| claim.weight));
        if contents.level != supported {
            return Err(Flaw::Unsupported { stated: contents.level, supported });
        }
        Ok(Self { contents: contents.into(), digest: sha256(&json), json: json.into() })
    }

    pub fn json(&self) -> &str {
        &self.json
    }

    pub fn digest(&self) -> &str {
        &self.digest
    }
}

impl Deref for Dossier {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.contents
    }
}

/// As scripts see it: the contents, and the digest.
impl Serialize for Dossier {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown<'a> {
            #[serde(flatten)]
            contents: &'a Contents,
            digest: &'a str,
        }
        Shown { contents: &self.contents, digest: &self.digest }.serialize(serializer)
    }
}

impl Contents {
    pub fn kind(&self) -> Kind {
        self.fields.kind.as_ref().map_or(Kind::Other, |kind| kind.value)
    }

    /// What of its message the case is about.
    pub fn portions(&self) -> Vec<Portion> {
        let portion = |it: &DocumentInfo| Portion::new(DocumentId(it.index), it.part.clone());
        self.documents.iter().map(portion).collect()
    }

    /// The name on file, or else the name on the document.
    pub fn supplier_name(&self) -> Option<&str> {
        let on_file = self.supplier.as_ref().map(|supplier| supplier.name.as_str());
        on_file.or(self.fields.supplier_name.as_ref().map(|name| name.value.as_str()))
    }

    /// The earlier bill that a finding of this kind rests on.
    pub fn bill_cited_by(&self, signal: &Signal) -> Option<&PastInvoice> {
        let claims = self.claims.iter().filter(|claim| claim.signal == signal.name);
        claims.flat_map(|claim| &claim.sources).find_map(|key| match self.evidence.get(key)? {
            Evidence::Record(Record::PastInvoice { invoice }) => Some(&**invoice),
            _ => None,
        })
    }

    /// An oddity is only a note, until it helps to make a case `high`.
    pub fn is_raised_by(&self, claim: &SealedClaim) -> bool {
        claim.weight >= if self.level == Level::High { Weight::Oddity } else { Weight::Hold }
    }

    /// The signals that took the level above `clear`, each once.
    pub fn raising_signals(&self) -> Vec<&str> {
        let raising = self.claims.iter().filter(|claim| self.is_raised_by(claim));
        let mut signals: Vec<_> = raising.map(|claim| claim.signal.as_str()).collect();
        signals.sort_unstable();
        signals.dedup();
        signals
    }

    /// Everything that cites evidence, by name, with the keys that it cites.
    pub fn citations(&self) -> impl Iterator<Item = (&str, &[String])> {
        let claims = self.claims.iter().map(|claim| (claim.signal.as_str(), &claim.sources[..]));
        let supplier = self.supplier.iter().map(|supplier| ("supplier", &supplier.sources[..]));
        let points = self.opinions.iter().flat_map(|opinion| &opinion.points);
        let points = points.map(|point| ("a model's point", &point.sources[..]));
        self.fields.citations().into_iter().chain(claims).chain(supplier).chain(points)
    }

    /// The id of the draft that was left with the eSign service.
    pub fn esign_draft(&self) -> Option<u64> {
        self.evidence.values().find_map(|evidence| match evidence {
            Evidence::Record(Record::Lookup(it)) if it.service == ESIGN_SERVICE => {
                it.reply.parse().ok()
            }
            _ => None,
        })
    }
}
