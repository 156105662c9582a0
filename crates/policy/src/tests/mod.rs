mod cost;
mod ruling;
mod validation;

use rust_decimal::Decimal;

use crate::{Facts, Rule, Rules, Ruling, parse_rules};

fn parse(source: &str) -> Result<Vec<Rule>, String> {
    parse_rules(source, &["ana".into(), "ben".into()].into())
}

/// A draft with one holding rule for each condition, named r1, r2 and so on.
fn holding(conditions: &[&str]) -> String {
    let rule = |(n, when)| format!("[[rule]]\nname = 'r{n}'\nwhen = '''{when}'''\nhold = true\n");
    (1..).zip(conditions).map(rule).collect()
}

/// Evaluates rules that no validation has seen.
fn stored(conditions: &[&str], facts: &Facts) -> Ruling {
    let rule = |when: &&str| Rule {
        name: "stored".into(),
        when: when.to_string(),
        hold: false,
        signatures: Some(1),
        approvers: None,
    };
    Rules::compile(&conditions.iter().map(rule).collect::<Vec<_>>()).rule_on(facts)
}

fn with_amounts(count: usize) -> Facts {
    Facts { recent_amounts: vec![Decimal::from(9000); count], ..Facts::specimen() }
}
