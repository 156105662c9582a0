//! Rules, written in CEL, and what they make of a payment. The strictest wins.

use std::{collections::BTreeSet, panic::catch_unwind};

use cel::{Context, Program, Value};
use countersign_agents::signal::Level;
use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde::{Deserialize, Serialize};

const MOST_RULES: usize = 100;
/// Short enough that no expression can exhaust the parser's stack.
const LONGEST_CONDITION: usize = 500;
const MOST_BRACKETS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: String,
    pub when: String,
    #[serde(default)]
    pub hold: bool,
    /// How many people must sign.
    pub signatures: Option<u8>,
    /// The only logins that may sign.
    pub approvers: Option<BTreeSet<String>>,
}

/// What a condition can ask about. Totals include this payment, and are in its currency.
#[derive(Clone, Debug)]
pub struct Facts {
    pub amount: Decimal,
    pub currency: String,
    pub level: Level,
    pub supplier: String,
    pub signals: Vec<String>,
    /// Released today, to anyone.
    pub day_total: Decimal,
    /// This supplier's invoices that were received within a week of this one.
    pub recent_amounts: Vec<Decimal>,
}

#[derive(Clone, Debug, Default)]
pub struct Ruling {
    pub outcomes: Vec<RuleOutcome>,
}

#[derive(Clone, Debug)]
pub struct RuleOutcome {
    pub rule: Rule,
    /// Whether the condition was true, or why it could not be worked out.
    pub applies: Result<bool, String>,
}

impl RuleOutcome {
    /// A rule that errors holds: skipping it could only ever loosen the policy.
    pub fn holds(&self) -> bool {
        self.applies.as_ref().map_or(true, |applies| *applies && self.rule.hold)
    }
}

impl Ruling {
    pub fn of(rules: &[Rule], facts: &Facts) -> Self {
        let outcome =
            |rule: &Rule| RuleOutcome { rule: rule.clone(), applies: evaluate(&rule.when, facts) };
        Self { outcomes: rules.iter().map(outcome).collect() }
    }

    pub fn holds(&self) -> bool {
        self.outcomes.iter().any(RuleOutcome::holds)
    }

    pub fn signatures(&self) -> usize {
        self.applying().filter_map(|rule| rule.signatures).max().map_or(1, usize::from).max(1)
    }

    pub fn admits(&self, signer: &str) -> bool {
        let named =
            |logins: &BTreeSet<String>| logins.iter().any(|it| it.eq_ignore_ascii_case(signer));
        self.applying().filter_map(|rule| rule.approvers.as_ref()).all(named)
    }

    pub fn applying(&self) -> impl Iterator<Item = &Rule> {
        self.outcomes.iter().filter(|it| it.applies != Ok(false)).map(|it| &it.rule)
    }
}

/// Reads a policy's source. The error names the rule and the fault.
pub fn parse_rules(source: &str) -> Result<Vec<Rule>, String> {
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
    for rule in &rules {
        check(rule).map_err(|why| format!("The rule \"{}\" {why}.", rule.name))?;
    }
    Ok(rules)
}

fn check(rule: &Rule) -> Result<(), String> {
    if !rule.hold && rule.signatures.is_none() && rule.approvers.is_none() {
        return Err("does nothing: give it hold, signatures or approvers".into());
    }
    let brackets = rule.when.matches(['(', '[', '{']).count();
    if rule.when.len() > LONGEST_CONDITION || brackets > MOST_BRACKETS {
        return Err(format!("has over {LONGEST_CONDITION} characters or {MOST_BRACKETS} brackets"));
    }
    let facts = Facts::specimen();
    // CEL finds a misspelt name only if evaluation reaches it.
    let (program, packed) = (compile(&rule.when)?, rule.when.replace(' ', ""));
    let is_known = |name: &str| {
        let bound_by_macro = name.starts_with('@') || packed.contains(&format!("({name},"));
        bound_by_macro || facts.variables().iter().any(|(known, _)| *known == name)
    };
    match program.references().variables().into_iter().find(|name| !is_known(name)) {
        Some(name) => Err(format!("uses `{name}`, which is not a fact")),
        None => evaluate(&rule.when, &facts).map(drop),
    }
}

fn compile(condition: &str) -> Result<Program, String> {
    let compiled = catch_unwind(|| Program::compile(condition).map_err(|error| error.to_string()));
    let compiled = compiled.unwrap_or_else(|_| Err("it cannot be parsed".into()));
    compiled.map_err(|error| format!("is not valid CEL: {error}"))
}

fn evaluate(condition: &str, facts: &Facts) -> Result<bool, String> {
    let mut context = Context::default();
    for (name, value) in facts.variables() {
        context.add_variable_from_value(name, value);
    }
    match compile(condition)?.execute(&context) {
        Ok(Value::Bool(applies)) => Ok(applies),
        Ok(_) => Err("is not a condition: it must be true or false".into()),
        Err(error) => Err(format!("failed: {error}")),
    }
}

impl Facts {
    /// CEL has no decimals. Sums are exact, and become doubles only to be compared with a limit.
    fn variables(&self) -> [(&'static str, Value); 8] {
        let number = |amount: &Decimal| Value::from(amount.to_f64().unwrap_or(f64::INFINITY));
        let recent_total =
            self.recent_amounts.iter().fold(Decimal::ZERO, |sum, it| sum.saturating_add(*it));
        [
            ("amount", number(&self.amount)),
            ("currency", self.currency.as_str().into()),
            ("level", self.level.name().into()),
            ("supplier", self.supplier.as_str().into()),
            ("signals", self.signals.clone().into()),
            ("day_total", number(&self.day_total)),
            ("recent_amounts", self.recent_amounts.iter().map(number).collect::<Vec<_>>().into()),
            ("recent_total", number(&recent_total)),
        ]
    }

    fn specimen() -> Self {
        Self {
            amount: Decimal::ONE,
            currency: "EUR".into(),
            level: Level::Clear,
            supplier: "V1".into(),
            signals: Vec::new(),
            day_total: Decimal::ONE,
            recent_amounts: vec![Decimal::ONE],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::EXAMPLE;

    fn ruling(source: &str, recent: &[&str]) -> Ruling {
        let recent_amounts: Vec<Decimal> = recent.iter().map(|it| it.parse().unwrap()).collect();
        let amount = recent_amounts[0];
        let facts = Facts { amount, day_total: amount, recent_amounts, ..Facts::specimen() };
        Ruling::of(&parse_rules(source).unwrap(), &facts)
    }

    fn holding(when: &str) -> String {
        format!("[[rule]]\nname = 'r'\nwhen = '''{when}'''\nhold = true")
    }

    #[test]
    fn a_limit_is_exact_to_the_cent() {
        assert_eq!(ruling(EXAMPLE, &["10000.00"]).signatures(), 1);
        assert_eq!(ruling(EXAMPLE, &["10000.01"]).signatures(), 2);
        assert!(!ruling(EXAMPLE, &["250000.00"]).holds());
        assert!(ruling(EXAMPLE, &["250000.01"]).holds());
    }

    #[test]
    fn invoices_just_under_a_limit_count_together() {
        assert_eq!(ruling(EXAMPLE, &["9900", "120"]).signatures(), 1);
        assert_eq!(ruling(EXAMPLE, &["9900", "9850"]).signatures(), 2);
    }

    #[test]
    fn a_rule_that_errors_holds() {
        let source =
            "[[rule]]\nname = 'r'\nwhen = 'amount > 5 && recent_amounts[3] > 1'\nsignatures = 1";
        assert!(ruling(source, &["6"]).holds());
    }

    #[test]
    fn a_faulty_rule_is_refused_with_its_fault() {
        let fault = |source: &str| parse_rules(source).unwrap_err();
        assert!(fault(&holding("false && amuont > 5")).contains("`amuont`"));
        assert!(fault(&holding("amount >")).contains("not valid CEL"));
        assert!(fault(&holding("amount")).contains("not a condition"));
        assert!(fault(&holding(&"(".repeat(400))).contains("brackets"));
        assert!(fault("[[rule]]\nname = 'r'\nwhen = 'true'\nrelease = true").contains("release"));
    }
}
