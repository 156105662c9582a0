//! What a case's agents were told, kept beside its dossier so that the verdict can be recomputed.

use countersign_domain::{
    capability::Agent,
    case::Organisation,
    message::Portion,
    record::Record,
    token::{Request, ToolError},
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transcript {
    pub(super) organisation: Organisation,
    pub(super) today: Date,
    pub(super) trusted_authserv: Vec<String>,
    pub(super) documents: Vec<Portion>,
    pub(super) calls: Vec<Call>,
    /// All that those calls collected, cited or not.
    pub(super) records: Vec<Record>,
    #[serde(rename = "steps")]
    pub turns: Vec<Turn>,
}

/// One agent's turn at a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub agent: Agent,
    pub micros: u64,
    pub finished: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Call {
    agent: Agent,
    pub(super) tool: String,
    request: Box<RawValue>,
    reply: Box<RawValue>,
}

impl Call {
    pub(super) fn new<R: Request>(
        agent: Agent,
        request: &R,
        reply: &Result<R::Reply, ToolError>,
    ) -> serde_json::Result<Self> {
        let (request, reply) = (to_raw_value(request)?, to_raw_value(reply)?);
        Ok(Self { agent, tool: R::TOOL.to_owned(), request, reply })
    }

    /// The reply, if this call was that agent's and made that request.
    pub(super) fn reply_to<R: Request>(
        &self,
        agent: Agent,
        request: &R,
    ) -> Option<Result<R::Reply, ToolError>> {
        let same = self.agent == agent
            && self.tool == R::TOOL
            && serde_json::to_string(request).is_ok_and(|request| request == self.request.get());
        same.then(|| serde_json::from_str(self.reply.get()).ok()).flatten()
    }
}
