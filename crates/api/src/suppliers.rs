//! Reading the supplier file.

use axum::{
    Json,
    extract::{Path, Query, State},
};
use countersign_domain::{id::SupplierId, supplier};
use countersign_store::{ReadOnly, tokens::Scope};
use jiff::civil::Date;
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
    OpenApiRouter::new().routes(routes!(list_suppliers)).routes(routes!(get_supplier))
}

/// The current version of a supplier. Its domains, contacts and accounts are the verified ones.
#[derive(Serialize, ToSchema)]
struct Supplier {
    id: String,
    /// Its ids in other ERPs, as `COMPANY:ID`, and those of records that were merged into it.
    other_ids: Vec<String>,
    version: u32,
    #[schema(value_type = Option<String>, format = Date)]
    effective_from: Option<Date>,
    name: String,
    other_names: Vec<String>,
    country: Option<String>,
    tax_ids: Vec<String>,
    domains: Vec<String>,
    emails: Vec<String>,
    phones: Vec<String>,
    accounts: Vec<String>,
    /// Those that were verified once, and must not be paid now.
    retired_accounts: Vec<String>,
    blocked: bool,
    /// `transfer`, `direct_debit`, `card` or `cheque`.
    #[schema(value_type = Option<String>)]
    payment_method: Option<supplier::PaymentMethod>,
    terms_days: Option<u16>,
}

impl From<supplier::Supplier> for Supplier {
    fn from(on_file: supplier::Supplier) -> Self {
        Self {
            id: on_file.id.to_string(),
            other_ids: on_file.other_ids.iter().map(ToString::to_string).collect(),
            version: on_file.version,
            effective_from: on_file.effective_from,
            name: on_file.name,
            other_names: on_file.other_names,
            country: on_file.country,
            tax_ids: on_file.tax_ids,
            domains: on_file.domains,
            emails: on_file.emails,
            phones: on_file.phones,
            accounts: on_file.accounts.iter().map(ToString::to_string).collect(),
            retired_accounts: on_file.retired.iter().map(|it| it.account.to_string()).collect(),
            blocked: on_file.blocked,
            payment_method: on_file.payment_method,
            terms_days: on_file.terms_days,
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Wanted {
    /// Words of the name, the id, a domain or an account.
    search: Option<String>,
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    after: Option<SupplierId>,
    #[param(minimum = 1, maximum = 500, default = 50)]
    limit: Option<u16>,
}

/// Lists suppliers by name.
#[utoipa::path(
    get,
    path = "/v1/suppliers",
    params(Wanted),
    security(("token" = ["read"])),
    responses(
        (status = 200, description = "A page of suppliers", body = Page<Supplier>),
        (status = "4XX", description = "Refused: 400, 401 or 403", body = ApiError),
    ),
)]
async fn list_suppliers(
    State(store): State<ReadOnly>,
    bearer: Bearer,
    Query(Wanted { search, after, limit }): Query<Wanted>,
) -> Result<Json<Page<Supplier>>, ApiError> {
    bearer.require(Scope::Read)?;
    let (size, search) = (Size::asked(limit)?, search.unwrap_or_default());
    let mut reader = store.read().await?;
    if let Some(after) = &after {
        reader.supplier(after).await?.ok_or_else(|| bad_query("after names no supplier"))?;
    }
    let found = reader.suppliers(&search, after.as_ref(), size.to_fetch()).await?;
    Ok(Json(size.page(found.into_iter().map(Supplier::from).collect(), |supplier| &supplier.id)))
}

/// One supplier, by any of its ids.
#[utoipa::path(
    get,
    path = "/v1/suppliers/{id}",
    params(("id" = String, Path)),
    security(("token" = ["read"])),
    responses(
        (status = 200, description = "The supplier", body = Supplier),
        (status = "4XX", description = "Refused: 401, 403 or 404", body = ApiError),
    ),
)]
async fn get_supplier(
    State(store): State<ReadOnly>,
    bearer: Bearer,
    Path(id): Path<SupplierId>,
) -> Result<Json<Supplier>, ApiError> {
    bearer.require(Scope::Read)?;
    let supplier = store.read().await?.supplier(&id).await?;
    Ok(Json(supplier.ok_or_else(|| ApiError::not_found("supplier"))?.into()))
}
