//! The routes by which any ERP puts its suppliers, bills and orders.

use std::collections::BTreeMap;

use axum::{
    Json,
    body::Body,
    extract::{FromRef, Path, Query, State},
    http::{HeaderMap, StatusCode, header::CONTENT_TYPE},
};
use countersign_api::{ApiError, Bearer, receive};
use countersign_domain::id::CompanyId;
use countersign_erp::{Extract, ExtractKind, Options, spreadsheet::tabulate};
use countersign_inboxes::Intake;
use countersign_ledger::{
    Refusal,
    erp::{Imports, Taken},
};
use countersign_store::{ReadOnly, tokens::Scope};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

#[derive(Clone)]
pub(crate) struct Services {
    pub(crate) store: ReadOnly,
    pub(crate) intake: Intake,
    pub(crate) imports: Imports,
}

impl FromRef<Services> for ReadOnly {
    fn from_ref(services: &Services) -> Self {
        services.store.clone()
    }
}

pub(crate) fn routes(services: Services) -> OpenApiRouter<()> {
    OpenApiRouter::new().routes(routes!(put_records)).with_state(services)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Whose {
    /// Whose ERP it is from, if not the main company's.
    #[param(value_type = Option<String>)]
    company: Option<CompanyId>,
    /// Report, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Default, Serialize, ToSchema)]
struct Imported {
    read: usize,
    /// New suppliers, or new and changed bills or orders.
    added: u64,
    /// The store was empty, so these suppliers count as verified.
    baseline: bool,
    /// The ids of the changes that wait for a callback.
    changes: Vec<String>,
    notes: Vec<String>,
    /// What was left out, and why. The first record is row 2.
    problems: Vec<String>,
    unknown_columns: Vec<String>,
}

/// Imports suppliers, bills or orders, under the same rules as a file.
#[utoipa::path(
    put,
    path = "/v1/erp/{kind}",
    params(("kind" = String, Path, description = "`suppliers`, `bills` or `orders`"), Whose),
    security(("token" = ["erp"])),
    request_body(
        description = "A JSON array of objects in our own columns, or an export as CSV or xlsx",
        content((Vec<Object> = "application/json"), (String = "text/csv")),
    ),
    responses(
        (status = 200, description = "What the import did", body = Imported),
        (status = "4XX", description = "Refused: 400, 401, 403 or 413", body = ApiError),
    ),
)]
async fn put_records(
    State(Services { intake, imports, .. }): State<Services>,
    bearer: Bearer,
    Path(kind): Path<ExtractKind>,
    Query(Whose { company, dry_run }): Query<Whose>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Imported>, ApiError> {
    bearer.require(Scope::Erp)?;
    let limits = intake.limits();
    let received = receive(body, limits.message_bytes(), limits, &intake.gate().known).await?;
    let is_json =
        headers.get(CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"application/json"));
    let reading = tokio::task::spawn_blocking(move || read(kind, &received.bytes, is_json));
    let extract = reading.await.map_err(bad_request)?.map_err(bad_request)?;

    let company = company.unwrap_or_else(CompanyId::main);
    let taken =
        imports.put(&extract, &company, &bearer.0, dry_run).await.map_err(
            |refusal| match refusal {
                Refusal::Store(error) => error.into(),
                refusal => bad_request(refusal),
            },
        )?;
    let read = Imported {
        read: extract.count(),
        problems: extract.problems().iter().map(ToString::to_string).collect(),
        unknown_columns: extract.unknown_columns().to_vec(),
        ..Imported::default()
    };
    Ok(Json(match taken {
        Taken::Rows { new_or_changed: added, caution } => {
            Imported { added, notes: Vec::from_iter(caution), ..read }
        }
        Taken::Suppliers(report) => Imported {
            added: report.added as u64,
            baseline: report.baseline,
            changes: report.changes.iter().map(|change| change.id.to_string()).collect(),
            notes: report.notes,
            ..read
        },
    }))
}

fn read(kind: ExtractKind, body: &[u8], is_json: bool) -> anyhow::Result<Extract> {
    if !is_json {
        return Ok(kind.read(&[body], &Options::default())?);
    }
    let records: Vec<BTreeMap<String, Value>> = serde_json::from_slice(body)?;
    let in_text = |record: BTreeMap<_, _>| {
        record.into_iter().map(|(column, value)| (column, cell(&value))).collect()
    };
    let table = tabulate(&Vec::from_iter(records.into_iter().map(in_text)));
    Ok(kind.read(&[&table], &Options::from_a_program())?)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(values) => Vec::from_iter(values.iter().map(cell)).join("\n"),
        other => other.to_string(),
    }
}

fn bad_request(why: impl ToString) -> ApiError {
    ApiError::new(StatusCode::BAD_REQUEST, why.to_string())
}
