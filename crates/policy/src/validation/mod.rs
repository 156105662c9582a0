//! Refuses a draft that would not do what it says. A limit that can never apply looks like a
//! control, and is none.

mod meaning;
mod vocabulary;

use std::collections::BTreeSet;

use countersign_domain::signal;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::{
    Facts, Rule,
    condition::{Condition, Evaluation},
    cost::{Budget, MANY_AMOUNTS, MANY_SIGNALS},
};

const MOST_RULES: usize = 100;
const LONG_SUPPLIER_ID: usize = 64;

/// Reads a policy's source. The error names the rule and the fault.
///
/// `logins` are the lower-case names of the logins that exist and are not disabled.
pub fn parse_rules(source: &str, logins: &BTreeSet<String>) -> Result<Vec<Rule>, String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        #[serde(default)]
        rule: Vec<Rule>,
    }
    let rules = toml::from_str::<File>(source).map_err(|error| error.to_string())?.rule;
    if rules.len() > MOST_RULES {
        return Err(format!("A policy has at most {MOST_RULES} rules."));
    }
    check_names(&rules)?;
    let (mut budgets, mut trial) = (extreme_budgets(), Evaluation::of(&Facts::specimen()));
    let mut check = |rule: &Rule| {
        check_effects(rule, logins)?;
        let condition = Condition::compile(&rule.when)?;
        meaning::check(condition.expression())?;
        budgets.iter_mut().try_for_each(|budget| budget.spend(condition.expression()))?;
        trial.run(&condition)
    };
    for rule in &rules {
        check(rule).map_err(|why| format!("The rule \"{}\" {why}.", rule.name))?;
    }
    Ok(rules)
}

/// A held payment is explained by its rule's name alone.
fn check_names(rules: &[Rule]) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    for (number, rule) in (1..).zip(rules) {
        let name = rule.name.trim();
        if name.is_empty() {
            return Err(format!("Rule {number} has no name: give it one that says what it does."));
        }
        if !seen.insert(name.to_lowercase()) {
            return Err(format!("Two rules are named \"{name}\": give each its own name."));
        }
    }
    Ok(())
}

fn check_effects(rule: &Rule, logins: &BTreeSet<String>) -> Result<(), String> {
    if !rule.hold && rule.signatures.is_none() && rule.approvers.is_none() {
        return Err("does nothing: give it hold, signatures or approvers".into());
    }
    if rule.signatures == Some(0) {
        return Err("asks for 0 signatures, but every payment is signed: write 1 or more".into());
    }
    let Some(approvers) = &rule.approvers else { return Ok(()) };
    if approvers.is_empty() {
        return Err(
            "names no approvers, so nobody could sign: name a login, or write hold = true \
                    to stop the payment"
                .into(),
        );
    }
    if let Some(stranger) = approvers.iter().find(|it| !logins.contains(&it.to_ascii_lowercase())) {
        return Err(format!(
            "names the approver \"{stranger}\", whose login does not exist or is disabled: correct \
             the name, or add the login first"
        ));
    }
    let people = approvers.iter().map(|it| it.to_ascii_lowercase()).collect::<BTreeSet<_>>().len();
    match rule.signatures {
        Some(signatures) if usize::from(signatures) > people => Err(format!(
            "asks for {signatures} signatures but lets only {people} sign: name more approvers, or \
             ask for fewer signatures"
        )),
        _ => Ok(()),
    }
}

/// A policy that fits with the shortest and the longest lists fits with every length in between.
fn extreme_budgets() -> [Budget; 4] {
    let longest_signal = signal::catalogue().map(|it| it.name).max_by_key(|name| name.len());
    let lengths = [(1, 0), (1, MANY_SIGNALS), (MANY_AMOUNTS, 0), (MANY_AMOUNTS, MANY_SIGNALS)];
    lengths.map(|(amounts, signals)| {
        let facts = Facts {
            supplier: "1".repeat(LONG_SUPPLIER_ID),
            signals: vec![longest_signal.unwrap_or_default().to_owned(); signals],
            recent_amounts: vec![Decimal::ONE; amounts],
            ..Facts::specimen()
        };
        Budget::for_facts(&facts.variables())
    })
}
