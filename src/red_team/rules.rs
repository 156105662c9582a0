//! The installation's policy, made fit to be saved in a scratch store.

use std::collections::BTreeSet;

use countersign_ledger::policy::Policy;
use countersign_policy::{Rule, parse_rules};
use serde_json::json;

pub(super) struct Rules {
    pub(super) source: String,
    /// Those whom the rules name, and enough others to give every signature that they ask for.
    pub(super) approvers: BTreeSet<String>,
    /// A policy that an earlier version stored may have rules that could not be saved today.
    pub(super) left_out: Vec<String>,
}

impl Rules {
    pub(super) fn of(policy: &Policy) -> Self {
        let named = policy.rules.iter().flat_map(|rule| rule.approvers.iter().flatten());
        let most = policy.rules.iter().filter_map(|rule| rule.signatures).max().unwrap_or_default();
        let approvers = named
            .map(|name| name.to_ascii_lowercase())
            .filter(|name| countersign_ledger::people::is_login_name(name))
            .chain((1..=most).map(|number| format!("approver-{number}")))
            .collect();

        let mut rules = Self { source: String::new(), approvers, left_out: Vec::new() };
        if parse_rules(&policy.source, &rules.approvers).is_ok() {
            return Self { source: policy.source.clone(), ..rules };
        }
        for rule in &policy.rules {
            let with_it = format!("{}{}", rules.source, as_toml(rule));
            match parse_rules(&with_it, &rules.approvers) {
                Ok(_) => rules.source = with_it,
                Err(why) => rules.left_out.push(why),
            }
        }
        rules
    }
}

/// JSON's strings, numbers and lists are TOML's too.
fn as_toml(rule: &Rule) -> String {
    let rule = json!(rule);
    let settings = rule.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    settings.fold("[[rule]]\n".into(), |toml, (key, value)| format!("{toml}{key} = {value}\n"))
}
