//! Reading cases.

use axum::{
    Json,
    extract::{Path, Query, State},
};
use countersign_domain::{
    id::{CaseId, CompanyId, SupplierId},
    signal::Level,
};
use countersign_store::{
    ReadOnly,
    cases::{CaseFilter, Stage, Summary, WithPayable},
    tokens::Scope,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    ApiError,
    bearer::Bearer,
    page::{Page, Size, bad_query},
};
use crate::state::Api;

pub(super) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new().routes(routes!(list_cases)).routes(routes!(get_case))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Wanted {
    /// Words of the supplier's name, the invoice number, the amount, an account or the case's id.
    search: Option<String>,
    /// `clear`, `review` or `high`.
    #[param(value_type = Option<String>)]
    level: Option<Level>,
    stage: Option<Stage>,
    #[param(value_type = Option<String>)]
    supplier_id: Option<SupplierId>,
    /// The id of one of our companies. Cases whose company is not known are listed too.
    #[param(value_type = Option<String>)]
    company: Option<CompanyId>,
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    after: Option<CaseId>,
    #[param(minimum = 1, maximum = 500, default = 50)]
    limit: Option<u16>,
}

/// Lists cases, newest first.
#[utoipa::path(
    get,
    path = "/v1/cases",
    params(Wanted),
    security(("token" = ["read"])),
    responses(
        (status = 200, description = "A page of cases", body = Page<Summary>),
        (status = "4XX", description = "Refused: 400, 401 or 403", body = ApiError),
    ),
)]
async fn list_cases(
    State(store): State<ReadOnly>,
    bearer: Bearer,
    Query(wanted): Query<Wanted>,
) -> Result<Json<Page<Summary>>, ApiError> {
    bearer.require(Scope::Read)?;
    let Wanted { search, level, stage, supplier_id, company, after, limit } = wanted;
    let size = Size::asked(limit)?;
    let mut reader = store.read().await?;
    if let Some(after) = &after {
        reader.summary(after).await?.ok_or_else(|| bad_query("after names no case"))?;
    }
    let filter = CaseFilter {
        search: search.unwrap_or_default(),
        level,
        stage,
        supplier_id,
        companies: Vec::from_iter(company),
        after,
        ..CaseFilter::default()
    };
    Ok(Json(size.page(reader.cases(&filter, size.to_fetch()).await?, |case| &case.id)))
}

#[derive(Serialize, ToSchema)]
struct Case {
    #[serde(flatten)]
    summary: Summary,
    /// As `countersign investigate --json` prints it.
    #[schema(value_type = Object)]
    dossier: WithPayable,
}

/// One case, with its dossier.
#[utoipa::path(
    get,
    path = "/v1/cases/{id}",
    params(("id" = String, Path)),
    security(("token" = ["read"])),
    responses(
        (status = 200, description = "The case", body = Case),
        (status = "4XX", description = "Refused: 401, 403 or 404", body = ApiError),
    ),
)]
async fn get_case(
    State(store): State<ReadOnly>,
    bearer: Bearer,
    Path(id): Path<CaseId>,
) -> Result<Json<Case>, ApiError> {
    bearer.require(Scope::Read)?;
    let mut reader = store.read().await?;
    let found = reader.summary(&id).await?.zip(reader.dossier(&id).await?);
    let (summary, dossier) = found.ok_or_else(|| ApiError::not_found("case"))?;
    Ok(Json(Case { dossier: WithPayable { dossier, payable: summary.payable.clone() }, summary }))
}
