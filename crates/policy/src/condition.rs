//! Compiles and runs CEL. This is the only place that runs it, and it pays the cost first.

use std::{
    panic::catch_unwind,
    sync::{Arc, LazyLock},
};

use cel::{Context, Env, IdedExpr, Program, Value};

use crate::{Facts, cost::Budget};

/// Short enough that no expression can exhaust the parser's stack.
const LONGEST_CONDITION: usize = 500;
const MOST_BRACKETS: usize = 20;

pub(crate) static STANDARD: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(Env::stdlib()));

/// A rule's `when`. Its errors continue a sentence that starts with the rule's name.
#[derive(Debug)]
pub(crate) struct Condition(Program);

impl Condition {
    pub(crate) fn compile(source: &str) -> Result<Self, String> {
        let brackets = source.matches(['(', '[', '{']).count();
        if source.chars().count() > LONGEST_CONDITION || brackets > MOST_BRACKETS {
            return Err(format!(
                "has over {LONGEST_CONDITION} characters or {MOST_BRACKETS} brackets: split it \
                 into several rules"
            ));
        }
        let compiled = catch_unwind(|| Program::compile(source).map_err(|error| error.to_string()));
        let compiled = compiled.unwrap_or_else(|_| Err("it cannot be parsed".into()));
        compiled.map(Self).map_err(|error| format!("is not valid CEL: {error}"))
    }

    pub(crate) fn expression(&self) -> &IdedExpr {
        self.0.expression()
    }
}

/// One payment's facts, and the budget that a policy's conditions share.
pub(crate) struct Evaluation {
    context: Context<'static, 'static>,
    budget: Budget,
}

impl Evaluation {
    pub(crate) fn of(facts: &Facts) -> Self {
        let variables = facts.variables();
        let budget = Budget::for_facts(&variables);
        let mut context = Context::with_env(Arc::clone(&STANDARD));
        for (name, value) in variables {
            context.add_variable_from_value(name, value);
        }
        Self { context, budget }
    }

    pub(crate) fn run(&mut self, condition: &Condition) -> Result<bool, String> {
        self.budget.spend(condition.expression())?;
        match condition.0.execute(&self.context) {
            Ok(Value::Bool(applies)) => Ok(applies),
            Ok(_) => Err("is not a condition: it must be true or false".into()),
            Err(error) => Err(format!("failed: {error}")),
        }
    }
}
