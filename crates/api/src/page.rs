//! Lists in pages. A page begins after an item, so what arrives meanwhile shifts nothing.

use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use super::ApiError;

const USUAL_SIZE: u16 = 50;
const LARGEST_SIZE: u16 = 500;

#[derive(Serialize, ToSchema)]
pub(super) struct Page<T> {
    items: Vec<T>,
    /// What to give as `after` for the next page, or null on the last.
    next: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Size(u16);

impl Size {
    pub(super) fn asked(limit: Option<u16>) -> Result<Self, ApiError> {
        match limit.unwrap_or(USUAL_SIZE) {
            size @ 1..=LARGEST_SIZE => Ok(Self(size)),
            _ => Err(bad_query(format!("limit must be from 1 to {LARGEST_SIZE}"))),
        }
    }

    /// One more than a page, which tells whether there is another.
    pub(super) fn to_fetch(self) -> i64 {
        i64::from(self.0) + 1
    }

    pub(super) fn page<T>(self, mut items: Vec<T>, id: fn(&T) -> &str) -> Page<T> {
        let has_more = items.len() > self.0.into();
        items.truncate(self.0.into());
        Page { next: items.last().filter(|_| has_more).map(id).map(str::to_owned), items }
    }
}

pub(super) fn bad_query(why: impl Into<String>) -> ApiError {
    ApiError::new(StatusCode::BAD_REQUEST, why)
}
