//! `expected.json`: what the version that wrote a store answered about it.

use std::{collections::BTreeMap, fs};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
pub(super) struct Expected {
    pub(super) passwords: BTreeMap<String, String>,
    pub(super) token: String,
    pub(super) public_key: String,
    pub(super) queued_message: String,
    pub(super) cases: Vec<Case>,
    pub(super) runs: Vec<Run>,
    pub(super) changes: Vec<Change>,
}

#[derive(Deserialize)]
pub(super) struct Case {
    pub(super) label: String,
    pub(super) id: String,
    pub(super) dossier_digest: String,
    pub(super) stage: String,
    pub(super) signed_by: Value,
    pub(super) terms: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
pub(super) struct Run {
    pub(super) id: String,
    pub(super) file_sha256: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Change {
    pub(super) label: String,
    pub(super) id: String,
    pub(super) state: String,
    pub(super) supplier_id: String,
    pub(super) case_id: String,
    pub(super) phone: String,
    pub(super) account: String,
    pub(super) effective_at: Option<Timestamp>,
}

impl Expected {
    pub(super) fn of(store: &str) -> Self {
        let file = super::stores().join(store).join("expected.json");
        serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
    }

    pub(super) fn case(&self, label: &str) -> &Case {
        self.cases.iter().find(|case| case.label == label).unwrap()
    }

    pub(super) fn change(&self, label: &str) -> &Change {
        self.changes.iter().find(|change| change.label == label).unwrap()
    }
}

impl Case {
    pub(super) fn term(&self, name: &str) -> &str {
        self.terms.as_ref().unwrap()[name].as_str().unwrap()
    }

    /// A later version may add terms, but must change none.
    #[track_caller]
    pub(super) fn assert_same_terms(&self, review: &Value) {
        for (name, value) in self.terms.iter().flatten() {
            assert_eq!(&review["terms"][name], value, "the {name} of {}", self.label);
        }
    }
}
