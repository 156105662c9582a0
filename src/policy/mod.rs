//! Payment policy: versions of a list of rules. A rule can hold a payment or ask for more
//! signatures, and there is no way to write one that releases anything.

mod compile;
mod replay;
mod rules;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::{
    compile::compile,
    replay::{Replayed, replay},
    rules::{Facts, Rule, RuleOutcome, Ruling, parse_rules},
};
use crate::{
    people::User,
    refusal::{Refusal, Result, require},
    store::{
        Reader, Writer,
        audit::Event,
        records::{Attested, Listing},
    },
};

/// A starting point for the editor, with each kind of rule.
pub const EXAMPLE: &str = include_str!("example.toml");

const IN_FORCE: &str = "in_force";

/// The default is version 0, which has no rules and is in force until another is switched on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    pub version: u32,
    /// As it was written, comments and all.
    pub source: String,
    pub rules: Vec<Rule>,
    pub drafted_by: String,
    pub drafted_at: Timestamp,
    pub in_force: bool,
    /// A version is switched on at most once, so a signature that a change voided stays void.
    pub switched_on_at: Option<Timestamp>,
}

impl Attested for Policy {
    const KIND: &'static str = "policy";

    fn id(&self) -> String {
        self.version.to_string()
    }

    fn at(&self) -> Timestamp {
        self.drafted_at
    }

    fn state(&self) -> &'static str {
        if self.in_force { IN_FORCE } else { "" }
    }
}

impl Policy {
    pub async fn in_force(reader: &mut Reader) -> Result<Self> {
        Ok(reader.list(Listing::in_state(IN_FORCE)).await?.pop().unwrap_or_default())
    }

    pub async fn numbered(reader: &mut Reader, version: u32) -> Result<Self> {
        reader.get(&version.to_string()).await?.ok_or(Refusal::NotFound("policy version"))
    }

    /// Whether one expression is looser than another cannot be decided, so any edit counts as looser.
    pub fn keeps_all_of(&self, other: &Self) -> bool {
        other.rules.iter().all(|rule| self.rules.contains(rule))
    }

    pub(crate) async fn draft(writer: &mut Writer, source: &str, by: &User) -> Result<Self> {
        let versions: Vec<Self> = writer.list(Listing::default()).await?;
        let draft = Self {
            version: versions.iter().map(|policy| policy.version).max().unwrap_or_default() + 1,
            rules: parse_rules(source).map_err(Refusal::Invalid)?,
            source: source.to_owned(),
            drafted_by: by.name.clone(),
            drafted_at: writer.now(),
            in_force: false,
            switched_on_at: None,
        };
        writer.put(&draft).await?;
        writer.audit(Event::new(
            by.actor(),
            "policy.drafted",
            &draft.name_in_log(),
            json!({ "rules": draft.rules }),
        ));
        Ok(draft)
    }

    pub(crate) async fn switch_on(self, writer: &mut Writer, actor: &str) -> Result<()> {
        let why = "That version has been in force before. Save it as a new draft.";
        require(self.switched_on_at.is_none(), why)?;
        for old in writer.list::<Self>(Listing::in_state(IN_FORCE)).await? {
            writer.put(&Self { in_force: false, ..old }).await?;
        }
        writer.audit(Event::new(actor, "policy.switched_on", &self.name_in_log(), json!({})));
        // The version is part of what was signed.
        writer.reopen_signed_cases().await?;
        let switched_on_at = Some(writer.now());
        Ok(writer.put(&Self { in_force: true, switched_on_at, ..self }).await?)
    }

    fn name_in_log(&self) -> String {
        format!("policy:{}", self.version)
    }
}
