//! Reads a folder of labelled invoices into the candidates for each field and the value wanted.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::Context;
use countersign_agents::extractor::{
    self,
    scoring::{Contest, Field},
};
use countersign_domain::digest::sha256;
use countersign_reader::Options;
use serde::Deserialize;
use serde_json::{Value, json};

/// A line of `labels.jsonl`.
#[derive(Deserialize)]
struct Labelled {
    file: String,
    /// Files that look alike share it, so that they are set aside together.
    layout: String,
    fields: BTreeMap<String, Value>,
    /// Labelled from embedded XML, and not on the page.
    #[serde(default)]
    xml_only_fields: Vec<String>,
}

/// One field of one invoice.
pub(super) struct Example {
    pub(super) layout: String,
    pub(super) contest: Contest,
    pub(super) wanted: String,
}

impl Example {
    /// A layout stays on its side however many others are added.
    pub(super) fn is_set_aside(&self) -> bool {
        u32::from_str_radix(&sha256(&self.layout)[..8], 16).is_ok_and(|number| number % 3 == 0)
    }

    /// Case, spacing and punctuation do not count, and nor does an amount's sign.
    pub(super) fn is_right(&self, value: &str) -> bool {
        let size = |text: &str| text.parse::<f64>().ok().map(f64::abs);
        let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        match self.contest.field {
            Field::Total | Field::AmountDue => size(value) == size(&self.wanted),
            _ => plain(value) == plain(&self.wanted),
        }
    }
}

/// A field with no candidate is left out, since no weight bears on it.
pub(super) fn read(folder: &Path, ocr: bool) -> anyhow::Result<Vec<Example>> {
    let open = |name: &str| {
        let path = folder.join(name);
        fs::read(&path).with_context(|| format!("could not read {}", path.display()))
    };
    let (labels, mut examples) = (open("labels.jsonl")?, Vec::new());
    for labelled in serde_json::Deserializer::from_slice(&labels).into_iter::<Labelled>() {
        let labelled =
            labelled.with_context(|| format!("a label in {} is not valid", folder.display()))?;
        let message = countersign_reader::read(&open(&labelled.file)?, &Options { ocr });
        let contests = message.documents.first().map(extractor::contests).unwrap_or_default();
        examples.extend(contests.into_iter().filter_map(|contest| labelled.example(contest)));
    }
    Ok(examples)
}

impl Labelled {
    fn example(&self, contest: Contest) -> Option<Example> {
        contest.candidates().next()?;
        let name = json!(contest.field).as_str()?.to_owned();
        let wanted = self.fields.get(&name).filter(|_| !self.xml_only_fields.contains(&name))?;
        Some(Example { layout: self.layout.clone(), contest, wanted: wanted.as_str()?.to_owned() })
    }
}
