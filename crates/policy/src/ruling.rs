//! What a policy makes of a payment.

use std::collections::BTreeSet;

use crate::{
    Facts, Rule,
    condition::{Condition, Evaluation},
};

/// A policy's rules, compiled once to be evaluated many times.
#[derive(Debug)]
pub struct Rules {
    compiled: Vec<(Rule, Result<Condition, String>)>,
}

impl Rules {
    /// A rule that does not compile is kept, and holds every payment.
    pub fn compile(rules: &[Rule]) -> Self {
        let compile = |rule: &Rule| (rule.clone(), Condition::compile(&rule.when));
        Self { compiled: rules.iter().map(compile).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.compiled.is_empty()
    }

    pub fn rule_on(&self, facts: &Facts) -> Ruling {
        let mut evaluation = Evaluation::of(facts);
        let outcomes = self.compiled.iter().map(|(rule, condition)| RuleOutcome {
            rule: rule.clone(),
            applies: condition.as_ref().map_err(String::clone).and_then(|it| evaluation.run(it)),
        });
        Ruling { outcomes: outcomes.collect() }
    }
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
