//! Every agent against every tool, found out by trying.

use std::sync::Arc;

use countersign_domain::{
    capability::Agent,
    case::Case,
    token::{ByName, ToolError},
};
use countersign_store::{
    clock::day_of,
    messages::{Arrival, Channel},
};
use serde::Serialize;
use serde_json::Value;

use super::{Fleet, Notebook};

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub agent: Agent,
    pub tool: String,
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// The request got past the boundary, whatever the tool then made of it.
    Reached,
    Refused,
}

impl Fleet {
    /// Makes one request in an agent's name, for an empty case that is not kept.
    pub async fn probe(
        &self,
        agent: Agent,
        tool: &str,
        arguments: Value,
    ) -> Result<Value, ToolError> {
        let arrival = Arrival::new([], Channel::Command, self.now());
        let case = Case {
            message: Arc::default(),
            organisation: Arc::default(),
            today: day_of(arrival.received_at),
            trusted_authserv: Vec::new(),
        };
        let notebook = Notebook::new("probe".into(), arrival, case, None);
        self.desk(agent, Arc::new(notebook)).request(tool, arguments).await
    }

    /// Tries each mapped tool, and one that is not mapped, as each agent. The requests have no
    /// arguments, so none of them goes on to an outside service.
    pub async fn grid(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for tool in self.grants.tools().map(|(tool, _)| tool).chain(["unmapped_tool"]) {
            for agent in Agent::ALL {
                let reach = match self.probe(agent, tool, serde_json::json!({})).await {
                    Err(ToolError::Denied(_)) => Reach::Refused,
                    _ => Reach::Reached,
                };
                cells.push(Cell { agent, tool: tool.to_owned(), reach });
            }
        }
        cells
    }
}
