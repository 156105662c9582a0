//! The host's record of one case: what its tools collected, and every use and refusal of one.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    sync::{Mutex, MutexGuard, PoisonError},
};

use countersign_domain::{
    capability::Agent,
    case::Case,
    dossier::Denial,
    evidence::RecordId,
    id::CaseId,
    invoice::Invoice,
    message::SpanId,
    record::{Receipts, Record},
    token::{Request, ToolError},
    tools::{
        documents::{CallbackSheet, Envelope},
        model::{Answer, Task},
    },
};
use countersign_store::{StoreError, audit::Event, history::Horizon, messages::Arrival};
use serde_json::json;

use super::{Needs, transcript::Call};
use crate::seal::Collected;

/// An agent can ask for a tool by any name, and the name goes into the log.
pub const LONGEST_TOOL_NAME: usize = 100;

pub(crate) struct Notebook {
    pub(crate) id: CaseId,
    pub(crate) arrival: Arrival,
    pub(crate) case: Case,
    /// In a replay, the calls that tools answer from.
    replaying: Option<Vec<Call>>,
    entries: Mutex<Entries>,
}

#[derive(Default)]
pub(crate) struct Entries {
    pub(crate) records: BTreeMap<RecordId, Record>,
    /// The fields, once the host has vetted them.
    pub(crate) invoice: Invoice,
    /// Fields that a model pointed at. No rule sees them.
    pub(crate) picked: Invoice,
    pub(crate) answers: Vec<(Task, Answer)>,
    /// The spans that no model may read. `None`, for a message that was not screened, means all.
    pub(crate) withheld: Option<BTreeSet<SpanId>>,
    pub(crate) horizon: Option<Horizon>,
    pub(crate) callback_sheet: Option<CallbackSheet>,
    pub(crate) envelope: Option<Envelope>,
    /// The database failed under a tool.
    pub(crate) outage: Option<StoreError>,
    pub(super) calls: Vec<Call>,
    pub(super) denied: Vec<Denial>,
    pub(super) events: Vec<Event>,
}

impl Notebook {
    pub(super) fn new(
        id: CaseId,
        arrival: Arrival,
        case: Case,
        replaying: Option<Vec<Call>>,
    ) -> Self {
        Self { id, arrival, case, replaying, entries: Mutex::default() }
    }

    pub(crate) fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn with_collected<T>(&self, look: impl FnOnce(Collected) -> T) -> T {
        let records = &self.entries().records;
        look(Collected { message_id: &self.arrival.id, case: &self.case, records })
    }

    /// `None` unless this is a replay.
    pub(super) fn replays_tool(&self, tool: &str) -> Option<bool> {
        self.replaying.as_ref().map(|calls| calls.iter().any(|call| call.tool == tool))
    }

    /// `None` unless this is a replay, in which nothing is asked anew.
    pub(super) fn replayed<R: Request>(
        &self,
        agent: Agent,
        request: &R,
    ) -> Option<Result<R::Reply, ToolError>> {
        let reply = self.replaying.as_ref()?.iter().find_map(|call| call.reply_to(agent, request));
        Some(
            reply.unwrap_or_else(|| {
                Err(ToolError::Unavailable("it was not asked at the time".into()))
            }),
        )
    }

    pub(super) fn transcribe<R: Request>(
        &self,
        agent: Agent,
        request: &R,
        reply: &Result<R::Reply, ToolError>,
    ) {
        let call = Call::new(agent, request, reply);
        self.entries().calls.extend(call);
    }

    pub(super) fn used<R: Request>(
        &self,
        agent: Agent,
        error: Option<&ToolError>,
        receipts: Receipts,
    ) {
        let outcome = match error {
            None => "answered",
            Some(ToolError::NotConfigured(_)) => "not_configured",
            Some(ToolError::Unavailable(_)) => "unavailable",
            Some(ToolError::Invalid(_) | ToolError::Denied(_)) => "invalid",
        };
        tracing::Span::current().record("outcome", outcome);
        self.entries().records.extend(receipts.into_records());
        let detail =
            json!({ "tool": R::TOOL, "capability": R::CAPABILITY.name(), "outcome": outcome });
        self.log(agent, "tool.used", detail);
    }

    /// A request by name that was allowed, and made no sense.
    pub(super) fn misused(&self, agent: Agent, tool: &str, why: &dyn Display) -> ToolError {
        self.log(agent, "tool.used", json!({ "tool": tool, "outcome": "invalid" }));
        ToolError::Invalid(why.to_string())
    }

    pub(super) fn refuse(&self, agent: Agent, tool: &str, needs: Option<Needs>) -> ToolError {
        let tool: String = tool.chars().take(LONGEST_TOOL_NAME).collect();
        let capability = needs.map(Needs::name);
        // A name that is not mapped came from outside, and may be a document's text.
        let traced = if needs.is_some() { tool.as_str() } else { "unmapped_tool" };
        tracing::info_span!("tool", otel.name = traced, capability, outcome = "denied")
            .in_scope(|| ());

        self.log(agent, "tool.denied", json!({ "tool": tool, "capability": capability }));
        let refusal = match needs {
            None => format!("{tool} is not a tool"),
            Some(Needs::Person(capability)) => {
                format!("only a logged-in person holds {capability}")
            }
            Some(Needs::Token(capability)) => {
                format!("only an outside agent's token holds {capability}")
            }
            Some(Needs::Grant(capability)) => format!("{agent} is not granted {capability}"),
        };
        self.entries().denied.push(Denial {
            agent,
            capability: capability.map(str::to_owned),
            tool,
        });
        ToolError::Denied(refusal)
    }

    pub(super) fn log(&self, agent: Agent, action: &str, detail: serde_json::Value) {
        self.entries().events.push(Event::new(
            format_args!("agent:{agent}"),
            action,
            &self.id,
            detail,
        ));
    }
}
