//! Writes weights as the extractor's `weights.toml` has them.

use std::fmt::{self, Write};

use countersign_agents::extractor::scoring::{Scale, Weights};
use serde::Serialize;
use serde_json::json;

const HEADING: &str =
    "# What each feature is worth. `features.rs` says what they mean, and `soak fit` fits them.\n";

pub(super) fn of(weights: &Weights) -> Result<String, fmt::Error> {
    let mut text = HEADING.to_owned();
    for (field, Scale { floor, margin, firm, weights }) in weights {
        let field = key(field);
        writeln!(text, "\n[{field}]\nfloor = {floor:?}\nmargin = {margin:?}")?;
        if let Some(firm) = firm {
            writeln!(text, "firm = {firm:?}")?;
        }
        writeln!(text, "\n[{field}.weights]")?;
        for (feature, weight) in weights {
            writeln!(text, "{} = {weight:?}", key(feature))?;
        }
    }
    Ok(text)
}

fn key(name: impl Serialize) -> String {
    json!(name).as_str().unwrap_or_default().to_owned()
}
