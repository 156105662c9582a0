//! The clients behind the `model.ask` token.

/// The `[models]` table.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {}
