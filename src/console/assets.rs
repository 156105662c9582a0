//! The style sheet, script and icon, which are built into the program.

use std::sync::LazyLock;

use axum::{Router, http::header, routing::get};
use countersign_domain::digest::sha256;

use super::Routes;

const STYLES: &str = concat!(
    include_str!("assets/base.css"),
    include_str!("assets/parts.css"),
    include_str!("assets/case.css"),
);
const SCRIPT: &str = include_str!("assets/console.js");
const ICON: &str = include_str!("assets/icon.svg");

pub(super) fn routes() -> Routes {
    let asset = |content_type: &'static str, text: &'static str| {
        let for_good = "public, max-age=31536000, immutable";
        get(([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, for_good)], text))
    };
    Router::new()
        .route("/assets/console.css", asset("text/css; charset=utf-8", STYLES))
        .route("/assets/console.js", asset("text/javascript; charset=utf-8", SCRIPT))
        .route("/assets/icon.svg", asset("image/svg+xml", ICON))
}

/// Goes in each asset's address, so that a browser fetches them again after an upgrade.
pub(super) fn fingerprint() -> &'static str {
    static DIGEST: LazyLock<String> = LazyLock::new(|| sha256([STYLES, SCRIPT, ICON].concat()));
    &DIGEST[..12]
}
