//! An upper bound on a condition's work, known before it runs: CEL cannot be stopped halfway.
//!
//! Every value is charged for as it is built, so the limit on work is a limit on memory too.

mod shape;

use std::num::Saturating;

use cel::{
    IdedExpr, Value,
    common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators},
};

use self::shape::Shape;

/// Counted in copies of one number.
type Work = Saturating<usize>;

/// The work of one name, literal or operator.
const STEP: Work = Saturating(5);
/// What any policy may take. The rest is earned by long lists, so that a rule cannot spend on
/// every payment what was meant for a very busy supplier.
const BASE_STEPS: usize = 5_000;
const STEPS_PER_ITEM: usize = 120;
/// Longer lists earn no more steps, and a draft must fit with lists of these lengths.
pub(crate) const MANY_AMOUNTS: usize = 1_000;
pub(crate) const MANY_SIGNALS: usize = 30;
/// The interpreter recurses, with a large stack frame.
const DEEPEST: usize = 32;
/// A double is written out in full.
const LONGEST_NUMBER: usize = 330;

/// The work that a policy may still do for one payment.
pub(crate) struct Budget {
    left: Work,
    /// The facts, then the variables of the macros that are being measured.
    scope: Vec<(String, Shape)>,
}

struct Cost {
    work: Work,
    value: Shape,
}

impl Budget {
    pub(crate) fn for_facts(variables: &[(&str, Value)]) -> Self {
        let scope: Vec<_> =
            variables.iter().map(|(name, value)| (name.to_string(), Shape::of(value))).collect();
        let items: usize = scope.iter().map(|(_, shape)| shape.length().0).sum();
        let steps = BASE_STEPS + STEPS_PER_ITEM * items.min(MANY_AMOUNTS + MANY_SIGNALS);
        Self { left: Saturating(steps) * STEP, scope }
    }

    /// Takes the most that the condition could cost, or refuses it and takes nothing.
    pub(crate) fn spend(&mut self, condition: &IdedExpr) -> Result<(), String> {
        let Cost { work, value } = self.cost(condition, 0);
        let work = work + value.size();
        if work > self.left {
            return Err("makes the policy too much work to check: avoid going through one list \
                        inside another, shorten long calculations, or use fewer rules that go \
                        through a list"
                .into());
        }
        self.left -= work;
        Ok(())
    }

    fn cost(&mut self, expression: &IdedExpr, depth: usize) -> Cost {
        let unbounded = Cost { work: Saturating(usize::MAX), value: Shape::default() };
        if depth > DEEPEST {
            return unbounded;
        }
        let depth = depth + 1;
        let free = |value| Cost { work: Saturating(0), value };
        let Cost { work, value } = match &expression.expr {
            Expr::Literal(LiteralValue::String(text)) => free(Shape::text(text.inner().len())),
            Expr::Literal(LiteralValue::Bytes(bytes)) => free(Shape::text(bytes.inner().len())),
            Expr::Literal(_) => free(Shape::default()),
            // A leading dot is a second way to spell a name, and would be measured as another.
            Expr::Ident(name) | Expr::Call(CallExpr { func_name: name, .. })
                if name.starts_with('.') =>
            {
                unbounded
            }
            Expr::Ident(name) => {
                let bound = self.scope.iter().rfind(|(known, _)| known == name);
                free(bound.map(|(_, shape)| shape.clone()).unwrap_or_default())
            }
            Expr::Select(select) => {
                let Cost { work, value } = self.cost(&select.operand, depth);
                Cost { work: work + value.size(), value: value.item() }
            }
            Expr::List(list) => self.collection(list.elements.iter(), depth),
            Expr::Map(map) => {
                let parts = map.entries.iter().flat_map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                    EntryExpr::StructField(field) => vec![&field.value],
                });
                self.collection(parts, depth)
            }
            Expr::Call(call) => self.call(call, depth),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension, depth),
            Expr::Struct(_) | Expr::Unspecified => unbounded,
        };
        Cost { work: work + STEP, value }
    }

    fn each<'a>(
        &mut self,
        expressions: impl Iterator<Item = &'a IdedExpr>,
        depth: usize,
    ) -> (Work, Vec<Shape>) {
        let (mut work, mut values) = (Saturating(0), Vec::new());
        for expression in expressions {
            let cost = self.cost(expression, depth);
            work += cost.work;
            values.push(cost.value);
        }
        (work, values)
    }

    fn collection<'a>(&mut self, parts: impl Iterator<Item = &'a IdedExpr>, depth: usize) -> Cost {
        let (work, parts) = self.each(parts, depth);
        let value = Shape::list(&parts);
        Cost { work: work + value.size(), value }
    }

    fn call(&mut self, call: &CallExpr, depth: usize) -> Cost {
        let (work, operands) =
            self.each(call.target.as_deref().into_iter().chain(&call.args), depth);
        let reading = operands.iter().fold(Saturating(0), |sum, it| sum + it.size());
        let (own, value) = match (call.func_name.as_str(), &operands[..]) {
            (operators::ADD, [left, right]) => (reading, left.joined_to(right)),
            (operators::INDEX, [list, key]) => (key.size() + list.item().size(), list.item()),
            (operators::CONDITIONAL, _) => (Saturating(0), Shape::any_of(&operands)),
            ("size", [operand]) => (operand.text_size(), Shape::default()),
            ("string", [operand]) => (reading, operand.joined_to(&Shape::text(LONGEST_NUMBER))),
            (
                operators::EQUALS
                | operators::NOT_EQUALS
                | operators::IN
                | "contains"
                | "startsWith"
                | "endsWith",
                _,
            ) => (reading, Shape::default()),
            // No other standard function returns more than it was given.
            _ => (reading, Shape::any_of(&operands)),
        };
        Cost { work: work + own, value }
    }

    /// `all`, `exists`, `exists_one`, `filter` and `map`. Each keeps a truth or a count, or appends
    /// in place to a list that starts empty, so one round shows what every round adds.
    fn comprehension(&mut self, looped: &ComprehensionExpr, depth: usize) -> Cost {
        let range = self.cost(&looped.iter_range, depth);
        let (rounds, item) = (range.value.length(), range.value.item());
        let (ends, _) = self.each([&looped.accu_init, &looped.result].into_iter(), depth);
        let binding = STEP + item.size();
        self.scope.push((looped.iter_var.clone(), item));
        let (test, step) =
            (self.cost(&looped.loop_cond, depth), self.cost(&looped.loop_step, depth));
        self.scope.pop();
        let work = range.work + ends + rounds * (binding + test.work + step.work);
        Cost { work, value: step.value.repeated(rounds) }
    }
}
