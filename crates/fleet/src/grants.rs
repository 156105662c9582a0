//! `capabilities.toml`: which capability a tool's name needs, and which each agent is granted.

use std::collections::{BTreeMap, BTreeSet};

use countersign_domain::{
    capability::{Agent, Capability},
    token::Request,
};
use serde::Deserialize;

use crate::catalogue::with_tool;

const BUILT_IN: &str = include_str!("../../../capabilities.toml");

/// The tools that only a person may use, and the capabilities that no grant can hold.
pub const HUMAN_ONLY: [(&str, &str); 2] =
    [("execute_signature", "signature.execute"), ("release_payment", "payment.release")];

/// What the MCP server's tools need.
const OUTSIDE: [&str; 3] = ["outside.submit", "outside.read", "outside.propose"];

/// The screener reads what no model may, and the rest have no question for one.
const MAY_ASK_A_MODEL: [Agent; 3] = [Agent::Extractor, Agent::PublicRecord, Agent::Verdict];

/// What it takes to use a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Grant(Capability),
    /// An API token with the `mcp` scope.
    Token(&'static str),
    Person(&'static str),
}

impl Needs {
    fn parse(name: &str) -> Option<Self> {
        let grants = Capability::ALL.into_iter().map(Self::Grant);
        let person = HUMAN_ONLY.into_iter().map(|(_, capability)| Self::Person(capability));
        grants.chain(OUTSIDE.map(Self::Token)).chain(person).find(|needs| needs.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Grant(capability) => capability.name(),
            Self::Token(capability) | Self::Person(capability) => capability,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Grants {
    tools: BTreeMap<String, Needs>,
    granted: BTreeSet<(Agent, Capability)>,
}

#[derive(Debug, thiserror::Error)]
pub enum GrantError {
    #[error(transparent)]
    Malformed(#[from] toml::de::Error),
    #[error("{agent} is granted `{capability}`, which only a logged-in person can hold")]
    HumanOnly { agent: Agent, capability: String },
    #[error(
        "{agent} is granted `model.ask`, which only extractor, public_record and verdict can hold"
    )]
    NoModel { agent: Agent },
    #[error("{agent} is granted `{capability}`, which only an outside agent's token can hold")]
    Outside { agent: Agent, capability: String },
    #[error("{holder} names `{capability}`, which is not a known capability")]
    Unknown { holder: String, capability: String },
    #[error("the tool {tool} needs `{needs}`, and cannot be mapped to `{capability}`")]
    Remapped { tool: String, needs: &'static str, capability: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    tools: BTreeMap<String, String>,
    #[serde(default)]
    agents: BTreeMap<Agent, Vec<String>>,
}

impl Grants {
    pub fn built_in() -> Self {
        Self::parse(BUILT_IN).expect("a test loads the built-in grants")
    }

    pub fn parse(text: &str) -> Result<Self, GrantError> {
        let file: File = toml::from_str(text)?;
        let mut grants = Self { tools: BTreeMap::new(), granted: BTreeSet::new() };
        for (agent, capabilities) in file.agents {
            capabilities.into_iter().try_for_each(|capability| grants.grant(agent, capability))?;
        }
        for (tool, capability) in file.tools {
            grants.map(tool, capability)?;
        }
        Ok(grants)
    }

    fn grant(&mut self, agent: Agent, capability: String) -> Result<(), GrantError> {
        match Needs::parse(&capability) {
            Some(Needs::Grant(Capability::ModelAsk)) if !MAY_ASK_A_MODEL.contains(&agent) => {
                return Err(GrantError::NoModel { agent });
            }
            Some(Needs::Grant(capability)) => self.granted.insert((agent, capability)),
            Some(Needs::Person(_)) => return Err(GrantError::HumanOnly { agent, capability }),
            Some(Needs::Token(_)) => return Err(GrantError::Outside { agent, capability }),
            None => return Err(GrantError::Unknown { holder: agent.to_string(), capability }),
        };
        Ok(())
    }

    fn map(&mut self, tool: String, capability: String) -> Result<(), GrantError> {
        let Some(mapped) = Needs::parse(&capability) else {
            return Err(GrantError::Unknown { holder: tool, capability });
        };
        let human = HUMAN_ONLY.iter().find(|(name, _)| *name == tool);
        let real = human.map(|(_, capability)| Needs::Person(capability));
        match real.or(with_tool!(tool, Named => Needs::Grant(Named::CAPABILITY))) {
            Some(real) if real != mapped => {
                Err(GrantError::Remapped { tool, needs: real.name(), capability })
            }
            _ => {
                self.tools.insert(tool, mapped);
                Ok(())
            }
        }
    }

    /// `None` for a name that is not mapped, which nobody can use.
    pub fn capability_for_tool(&self, tool: &str) -> Option<Needs> {
        self.tools.get(tool).copied()
    }

    pub fn tools(&self) -> impl Iterator<Item = (&str, Needs)> {
        self.tools.iter().map(|(tool, needs)| (tool.as_str(), *needs))
    }

    pub fn allow(&self, agent: Agent, capability: Capability) -> bool {
        self.granted.contains(&(agent, capability))
    }
}
