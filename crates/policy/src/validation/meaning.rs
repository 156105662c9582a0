//! Follows what each part of a condition can be. CEL itself finds a mistake only on a branch that
//! it runs, and takes a comparison that can never be true for an ordinary false.

use std::collections::BTreeSet;

use cel::{
    IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators as op},
};

use super::vocabulary::Vocabulary;
use crate::condition::STANDARD;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Truth,
    Whole,
    Decimal,
    Text,
    /// Text that is written in the rule.
    Written(String),
    Word(Vocabulary),
    List(Kinds),
    Table {
        keys: Kinds,
        values: Kinds,
    },
    Other,
}

/// Everything that an expression might be. Empty when nothing is known, and then nothing is refused.
type Kinds = BTreeSet<Kind>;

const TRUTH: &str = "true or false";
const NUMBER: &str = "a number";
const TEXT: &str = "text";
const LIST: &str = "a list";
const TABLE: &str = "a table";

impl Kind {
    /// Only values of one family can be equal.
    fn family(&self) -> &'static str {
        match self {
            Self::Truth => TRUTH,
            Self::Whole | Self::Decimal => NUMBER,
            Self::Text | Self::Written(_) | Self::Word(_) => TEXT,
            Self::List(_) => LIST,
            Self::Table { .. } => TABLE,
            Self::Other => "a value of another type",
        }
    }
}

fn facts() -> [(&'static str, Kind); 12] {
    [
        ("amount", Kind::Decimal),
        ("company", Kind::Text),
        ("currency", Kind::Word(Vocabulary::Currency)),
        ("day_total", Kind::Decimal),
        ("kind", Kind::Word(Vocabulary::Kind)),
        ("level", Kind::Word(Vocabulary::Level)),
        ("order_matched", Kind::Truth),
        ("recent_amounts", Kind::List([Kind::Decimal].into())),
        ("recent_total", Kind::Decimal),
        ("signals", Kind::List([Kind::Word(Vocabulary::Signal)].into())),
        ("supplier", Kind::Text),
        ("usual_amount", Kind::Decimal),
    ]
}

pub(super) fn check(condition: &IdedExpr) -> Result<(), String> {
    let mut scope = Scope(facts().map(|(name, kind)| (name, [kind].into())).into());
    let kinds = scope.kinds(condition)?;
    expect(&kinds, &[TRUTH]).map_err(|_| "is not a condition: it must be true or false".into())
}

/// The facts, then the variables of the enclosing macros.
struct Scope<'a>(Vec<(&'a str, Kinds)>);

impl<'a> Scope<'a> {
    fn kinds(&mut self, expression: &'a IdedExpr) -> Result<Kinds, String> {
        let kind = match &expression.expr {
            Expr::Literal(LiteralValue::Boolean(_)) => Kind::Truth,
            Expr::Literal(LiteralValue::Int(_) | LiteralValue::UInt(_)) => Kind::Whole,
            Expr::Literal(LiteralValue::Double(_)) => Kind::Decimal,
            Expr::Literal(LiteralValue::String(text)) => Kind::Written(text.inner().into()),
            Expr::Literal(_) => Kind::Other,
            Expr::Ident(name) => return self.named(name),
            Expr::List(list) => {
                Kind::List(self.each(list.elements.iter())?.into_iter().flatten().collect())
            }
            Expr::Map(map) => {
                let (mut keys, mut values) = (Kinds::new(), Kinds::new());
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        keys.extend(self.kinds(&entry.key)?);
                        values.extend(self.kinds(&entry.value)?);
                    }
                }
                Kind::Table { keys, values }
            }
            Expr::Select(select) => {
                let table = self.kinds(&select.operand)?;
                expect(&table, &[TABLE]).map_err(|_| {
                    format!("asks for `.{}` of a value without parts", select.field)
                })?;
                if !select.test {
                    return look_up(&table, &Kinds::new());
                }
                Kind::Truth
            }
            Expr::Call(call) => {
                let operands = self.each(call.target.as_deref().into_iter().chain(&call.args))?;
                return result_of(call, &operands);
            }
            Expr::Comprehension(looped) => return self.comprehension(looped),
            Expr::Struct(_) | Expr::Unspecified => {
                return Err("builds a record, which a rule cannot do".into());
            }
        };
        Ok([kind].into())
    }

    fn each(&mut self, all: impl Iterator<Item = &'a IdedExpr>) -> Result<Vec<Kinds>, String> {
        all.map(|expression| self.kinds(expression)).collect()
    }

    fn named(&self, name: &str) -> Result<Kinds, String> {
        match self.0.iter().rfind(|(known, _)| *known == name) {
            Some((_, kinds)) => Ok(kinds.clone()),
            None if STANDARD.types().find_type(name).is_some() => Ok([Kind::Other].into()),
            None => Err(format!(
                "uses `{name}`, but the names that a rule can use are {}. Text goes in quotes",
                facts().map(|(name, _)| name).join(", ")
            )),
        }
    }

    fn comprehension(&mut self, looped: &'a ComprehensionExpr) -> Result<Kinds, String> {
        let item = members(&self.kinds(&looped.iter_range)?)?;
        let start = self.kinds(&looped.accu_init)?;
        let outer = self.0.len();
        self.0.extend([(looped.iter_var.as_str(), item), (looped.accu_var.as_str(), start)]);
        let gathered = self.kinds(&looped.loop_step)?;
        self.0.push((&looped.accu_var, gathered));
        let result = self.kinds(&looped.result);
        self.0.truncate(outer);
        result
    }
}

fn result_of(call: &CallExpr, operands: &[Kinds]) -> Result<Kinds, String> {
    let (function, is_method) = (call.func_name.as_str(), call.target.is_some());
    let kind = match (function, operands) {
        (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT, _) => {
            operands.iter().try_for_each(|it| expect(it, &[TRUTH]))?;
            Kind::Truth
        }
        (op::CONDITIONAL, [test, then, otherwise]) => {
            expect(test, &[TRUTH])?;
            return Ok(then | otherwise);
        }
        (op::EQUALS | op::NOT_EQUALS, [left, right]) => {
            equate(left, right).map(|()| Kind::Truth)?
        }
        (op::IN, [item, list]) => equate(item, &members(list)?).map(|()| Kind::Truth)?,
        (op::LESS | op::LESS_EQUALS | op::GREATER | op::GREATER_EQUALS, [left, right]) => {
            order(left, right).map(|()| Kind::Truth)?
        }
        (op::ADD | op::SUBSTRACT | op::MULTIPLY | op::DIVIDE | op::MODULO | op::NEGATE, _) => {
            return calculate(function, operands);
        }
        (op::INDEX, [collection, key]) => return look_up(collection, key),
        ("size", [sized]) => expect(sized, &[LIST, TEXT, TABLE]).map(|()| Kind::Whole)?,
        ("contains" | "startsWith" | "endsWith", [text, part]) if is_method => {
            search(function, text, part).map(|()| Kind::Truth)?
        }
        ("int" | "uint", [_]) if !is_method => Kind::Whole,
        ("double", [_]) if !is_method => Kind::Decimal,
        ("string", [_]) if !is_method => Kind::Text,
        ("bool", [_]) if !is_method => Kind::Truth,
        ("type", [_]) if !is_method => Kind::Other,
        ("dyn", [value]) if !is_method => return Ok(value.clone()),
        _ => {
            return Err(format!(
                "calls `{function}`, which does not exist in that form. A rule can use size(x), \
                 int(x), double(x) and string(x); on text, .contains(t), .startsWith(t) and \
                 .endsWith(t); and on a list, .all(x, …), .exists(x, …), .exists_one(x, …), \
                 .filter(x, …) and .map(x, …)"
            ));
        }
    };
    Ok([kind].into())
}

fn expect(kinds: &Kinds, families: &[&str]) -> Result<(), String> {
    match kinds.first() {
        Some(found) if !kinds.iter().any(|it| families.contains(&it.family())) => {
            Err(format!("has {} where it needs {}", found.family(), families.join(" or ")))
        }
        _ => Ok(()),
    }
}

/// What `in` and the macros go through.
fn members(collection: &Kinds) -> Result<Kinds, String> {
    expect(collection, &[LIST, TABLE])?;
    let members = collection.iter().filter_map(|kind| match kind {
        Kind::List(members) | Kind::Table { keys: members, .. } => Some(members),
        _ => None,
    });
    Ok(members.flatten().cloned().collect())
}

fn look_up(collection: &Kinds, key: &Kinds) -> Result<Kinds, String> {
    expect(collection, &[LIST, TABLE])?;
    let mut found = Kinds::new();
    for kind in collection {
        match kind {
            Kind::List(items) => expect(key, &[NUMBER]).map(|()| found.extend(items.clone()))?,
            Kind::Table { keys, values } => {
                equate(key, keys).map(|()| found.extend(values.clone()))?;
            }
            _ => {}
        }
    }
    // A fixed key picks one field of a record, and says nothing of what the others hold.
    let is_fixed = key.iter().all(|it| matches!(it, Kind::Whole | Kind::Written(_)));
    Ok(if is_fixed && found.len() > 1 { Kinds::new() } else { found })
}

fn pairs<'k>(left: &'k Kinds, right: &'k Kinds) -> impl Iterator<Item = (&'k Kind, &'k Kind)> {
    left.iter().flat_map(move |one| right.iter().map(move |other| (one, other)))
}

fn comparable(left: &Kinds, right: &Kinds) -> Result<(), String> {
    match pairs(left, right).next() {
        Some((one, other)) if pairs(left, right).all(|(a, b)| a.family() != b.family()) => {
            Err(format!(
                "compares {} with {}, which never match: write text in quotes and numbers without, \
                 and look in a list with `in`",
                one.family(),
                other.family()
            ))
        }
        _ => Ok(()),
    }
}

fn equate(left: &Kinds, right: &Kinds) -> Result<(), String> {
    comparable(left, right)?;
    pairs(left, right).try_for_each(|pair| match pair {
        (Kind::Word(vocabulary), Kind::Written(word))
        | (Kind::Written(word), Kind::Word(vocabulary)) => vocabulary.check(word),
        (Kind::List(left), Kind::List(right)) => equate(left, right),
        _ => Ok(()),
    })
}

fn order(left: &Kinds, right: &Kinds) -> Result<(), String> {
    comparable(left, right)?;
    expect(left, &[NUMBER, TEXT, TRUTH])?;
    // Text is ordered by the alphabet, which has only "clear" in its right place.
    let either = left | right;
    if either.contains(&Kind::Word(Vocabulary::Level))
        && !either.contains(&Kind::Written("clear".into()))
    {
        return Err(
            "puts levels in order, but the alphabet has \"high\" before \"review\": write \
                    `level in [\"review\", \"high\"]` or `level == \"high\"`"
                .into(),
        );
    }
    Ok(())
}

fn calculate(operator: &str, operands: &[Kinds]) -> Result<Kinds, String> {
    let families: &[&str] = if operator == op::ADD { &[NUMBER, TEXT, LIST] } else { &[NUMBER] };
    operands.iter().try_for_each(|it| expect(it, families))?;
    let [left, right] = operands else { return Ok(operands.iter().flatten().cloned().collect()) };
    if operator == op::MODULO && (left | right).contains(&Kind::Decimal) {
        return Err("uses % on an amount, but it works on whole numbers only: write \
                    `int(amount) % 1000`"
            .into());
    }
    let results = pairs(left, right).map(|pair| match pair {
        (Kind::Whole, Kind::Whole) | (Kind::Decimal, Kind::Decimal) => Ok(pair.0.clone()),
        (Kind::Whole, Kind::Decimal) | (Kind::Decimal, Kind::Whole) => {
            Err("calculates with an amount and a whole number: write 2.0 for 2, and \
                 double(size(…)) for a count"
                .into())
        }
        (Kind::List(_), Kind::List(_)) => Ok(Kind::List(&members(left)? | &members(right)?)),
        (one, other) if one.family() == TEXT && other.family() == TEXT => Ok(Kind::Text),
        (one, other) => Err(format!("adds {} to {}", other.family(), one.family())),
    });
    results.collect()
}

fn search(function: &str, text: &Kinds, part: &Kinds) -> Result<(), String> {
    if function == "contains" && text.iter().any(|it| it.family() == LIST) {
        equate(part, &members(text)?)?;
        return Err("uses `contains` on a list, but it works on text only: write \
                    `\"name\" in signals`, with the value first"
            .into());
    }
    expect(text, &[TEXT])?;
    expect(part, &[TEXT])?;
    pairs(text, part).try_for_each(|pair| match pair {
        (Kind::Word(vocabulary), Kind::Written(part)) => vocabulary.check_part(function, part),
        _ => Ok(()),
    })
}
