//! How a table names a value.

use serde::Deserialize;

use crate::prelude::*;

/// The end of a path, without positions, in which `^` stands for the root.
///
/// | Written | Means |
/// |---|---|
/// | `Seller/{First,Last}` | All of these: texts are joined, and amounts are added up |
/// | `Code=49\|59` | Only with one of these values, in which `*` is anything |
/// | `Tax/Amount if Rate=0` | Only where its sibling, its `@attribute` or the `^/path` is so |
/// | `../Bank/Code` | Beside another value: one level further out than its siblings |
#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) struct Query {
    pub(super) endings: Vec<String>,
    pub(super) is_group: bool,
    pub(super) levels_out: usize,
    pub(super) allowed: Allowed,
    pub(super) condition: Option<(String, Allowed)>,
}

/// Empty if any value will do.
pub(super) struct Allowed(Vec<String>);

impl From<String> for Query {
    fn from(written: String) -> Self {
        let (own, condition) = written.split_once(" if ").unzip();
        let (path, allowed) = with_values(own.unwrap_or(&written));
        let (levels_out, path) = (path.matches("../").count(), path.trim_start_matches("../"));
        let group = path.strip_suffix('}').and_then(|path| path.split_once('{'));
        let (stem, names) = group.unwrap_or((path, ""));
        Self {
            endings: names.split(',').map(|name| format!("{stem}{name}")).collect(),
            is_group: group.is_some(),
            levels_out,
            allowed,
            condition: condition.map(with_values).map(|(path, allowed)| (path.into(), allowed)),
        }
    }
}

fn with_values(written: &str) -> (&str, Allowed) {
    let (path, values) = written.split_once('=').unwrap_or((written, ""));
    (path, Allowed(values.split_terminator('|').map(Into::into).collect()))
}

impl Allowed {
    pub(super) fn has(&self, value: &str) -> bool {
        let fits = |pattern: &String| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(_), Some(_)) => value.contains(pattern.trim_matches('*')),
            (Some(end), None) => value.ends_with(end),
            (None, Some(start)) => value.starts_with(start),
            (None, None) => value == pattern,
        };
        self.0.is_empty() || self.0.iter().any(fits)
    }
}
