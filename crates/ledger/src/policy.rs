//! Payment policy: versions of a list of rules. A rule can hold a payment or ask for more
//! signatures, and there is no way to write one that releases anything.

use std::sync::{Arc, PoisonError};

use countersign_policy::{Rule, Rules, parse_rules};
use countersign_store::{
    Reader,
    audit::Event,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    ledger::{Affected, Ledger, Writer},
    people::User,
    refusal::{Refusal, Result, require},
};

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

    /// The rules of this version that the other lacks. Whether one expression is looser than
    /// another cannot be decided, so a rule that was edited counts as one gone and one added.
    pub fn rules_beyond(&self, other: &Self) -> Vec<Rule> {
        self.rules.iter().filter(|rule| !other.rules.contains(rule)).cloned().collect()
    }

    pub(crate) fn compiled(&self, ledger: &Ledger) -> Arc<Rules> {
        let mut kept = ledger.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(version, _)| *version != self.version);
        kept.get_or_insert_with(|| (self.version, Rules::compile(&self.rules).into())).1.clone()
    }

    /// Checks a draft, which can take a while and so is done before the lock is taken.
    pub(crate) async fn rules_of(reader: &mut Reader, source: &str) -> Result<Vec<Rule>> {
        let logins = User::enabled_names(reader).await?;
        parse_rules(source, &logins).map_err(Refusal::Invalid)
    }

    pub(crate) async fn draft(
        writer: &mut Writer,
        source: &str,
        rules: Vec<Rule>,
        by: &User,
    ) -> Result<Self> {
        let versions: Vec<Self> = writer.list(Listing::default()).await?;
        let draft = Self {
            version: versions.iter().map(|policy| policy.version).max().unwrap_or_default() + 1,
            rules,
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

    pub(crate) fn require_unused(&self) -> Result<()> {
        let why = "That version has been in force before. Save it as a new draft.";
        require(self.switched_on_at.is_none(), why)
    }

    pub(crate) async fn switch_on(self, writer: &mut Writer, actor: &str) -> Result<()> {
        self.require_unused()?;
        for old in writer.list::<Self>(Listing::in_state(IN_FORCE)).await? {
            writer.put(&Self { in_force: false, ..old }).await?;
        }
        writer.audit(Event::new(actor, "policy.switched_on", &self.name_in_log(), json!({})));
        // The version is part of what was signed.
        writer.affects(Affected::Signed(None));
        let switched_on_at = Some(writer.now());
        Ok(writer.put(&Self { in_force: true, switched_on_at, ..self }).await?)
    }

    fn name_in_log(&self) -> String {
        format!("policy:{}", self.version)
    }
}
