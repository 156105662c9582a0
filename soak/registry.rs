//! An RDAP server (RFC 9083) that knows the corpus's domains.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::get,
};
use jiff::{ToSpan, civil::Date};
use serde_json::{Value, json};

type Registered = Arc<HashMap<String, Date>>;

pub(crate) fn router(ages: Vec<(String, u32)>, today: Date) -> Router {
    let since = ages.into_iter().map(|(name, age)| (name, today - i64::from(age).days()));
    Router::new().route("/domain/{name}", get(domain)).with_state(Arc::new(since.collect()))
}

async fn domain(
    State(registered): State<Registered>,
    Path(name): Path<String>,
) -> Result<Json<Value>, StatusCode> {
    let since = registered.get(&name).ok_or(StatusCode::NOT_FOUND)?;
    let registration =
        json!({ "eventAction": "registration", "eventDate": format!("{since}T00:00:00Z") });
    Ok(Json(json!({ "objectClassName": "domain", "ldhName": name, "events": [registration] })))
}
