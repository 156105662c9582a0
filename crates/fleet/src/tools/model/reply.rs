//! The shape that a model's reply must have, and what is kept of it.

use countersign_domain::{
    evidence::Sources,
    tools::model::{Answer, Point, Task, Wanted},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::prompt::Shown;

const MOST_POINTS: usize = 5;
const LONGEST_POINT: usize = 400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Picks {
    picks: Vec<Pick>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pick {
    field: Wanted,
    passage: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Points {
    points: Vec<Said>,
    concern: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    text: String,
    cites: Vec<i64>,
}

/// An object schema in the one form that every provider takes.
pub fn object(properties: Value) -> Value {
    let names: Vec<_> =
        properties.as_object().into_iter().flat_map(|it| it.keys().cloned()).collect();
    json!({ "type": "object", "properties": properties, "required": names, "additionalProperties": false })
}

pub(super) fn schema(task: Task) -> Value {
    let (list, number) =
        (|items| json!({ "type": "array", "items": items }), json!({ "type": "integer" }));
    if task == Task::PickFields {
        let fields =
            [Wanted::SupplierName, Wanted::InvoiceNumber, Wanted::IssueDate, Wanted::Total];
        let pick =
            object(json!({ "field": { "type": "string", "enum": fields }, "passage": number }));
        return object(json!({ "picks": list(pick) }));
    }
    let point = object(json!({ "text": { "type": "string" }, "cites": list(number) }));
    object(json!({ "points": list(point), "concern": { "type": "boolean" } }))
}

fn misfit(error: serde_json::Error) -> String {
    format!("{:.200}", error.to_string())
}

fn numbered<T>(shown: &[T], number: i64) -> Option<&T> {
    shown.get(usize::try_from(number).ok()?.checked_sub(1)?)
}

/// A point's words, and the passages that it cites.
type Cited<'a, T> = (String, Vec<&'a T>);

/// The points that cite only what was shown, and whether the model is concerned.
pub(super) fn points<'a, T>(
    text: &str,
    shown: &'a [T],
) -> Result<(Vec<Cited<'a, T>>, bool), String> {
    let Points { points, concern } = serde_json::from_str(text).map_err(misfit)?;
    let resolve = |said: Said| {
        let cited: Vec<_> =
            said.cites.into_iter().map(|at| numbered(shown, at)).collect::<Option<_>>()?;
        (!cited.is_empty()).then(|| (said.text.chars().take(LONGEST_POINT).collect(), cited))
    };
    Ok((points.into_iter().filter_map(resolve).take(MOST_POINTS).collect(), concern))
}

/// A pick or a point that cites a passage which was not shown is dropped.
pub(super) fn read(task: Task, text: &str, shown: &[Shown]) -> Result<Answer, String> {
    if task == Task::PickFields {
        let Picks { picks } = serde_json::from_str(text).map_err(misfit)?;
        let picks = picks
            .into_iter()
            .filter_map(|pick| Some((pick.field, numbered(shown, pick.passage)?.span?)));
        return Ok(Answer { picks: picks.take(MOST_POINTS).collect(), ..Answer::default() });
    }
    let (points, concern) = points(text, shown)?;
    let resolve = |(text, cited): Cited<Shown>| {
        Some(Point {
            text,
            sources: Sources::gather(cited.iter().flat_map(|it| it.sources.iter().cloned()))?,
        })
    };
    Ok(Answer {
        points: points.into_iter().filter_map(resolve).collect(),
        concern,
        ..Answer::default()
    })
}
