//! How a team's exports are read, remembered by their headers.

use countersign_domain::{digest::sha256, id::CompanyId};
use countersign_erp::{ExtractKind, Options};
use countersign_store::{Reader, Result, records::Attested};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mapping {
    key: String,
    columns: Vec<(String, String)>,
    day_first: Option<bool>,
    decimal_comma: Option<bool>,
}

impl Mapping {
    /// Two companies may write dates in two ways under the same headers.
    pub fn key(kind: ExtractKind, company: &CompanyId, headers: &[String]) -> String {
        sha256(json!([kind, company, headers]).to_string())
    }

    pub fn of(key: String, options: &Options) -> Self {
        let Options { mapping: columns, day_first, decimal_comma, .. } = options.clone();
        Self { key, columns, day_first, decimal_comma }
    }

    pub async fn recall(reader: &mut Reader, key: &str) -> Result<Option<Options>> {
        Ok(reader.get(key).await?.map(|Self { columns, day_first, decimal_comma, .. }| Options {
            mapping: columns,
            day_first,
            decimal_comma,
            ..Options::default()
        }))
    }

    pub fn digest(&self) -> String {
        sha256(json!(self).to_string())
    }
}

impl Attested for Mapping {
    const KIND: &'static str = "mapping";

    fn id(&self) -> String {
        self.key.clone()
    }

    /// These are read by id alone.
    fn at(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }
}
