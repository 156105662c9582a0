//! How large a message may be.

use serde::Deserialize;
use validator::Validate;

/// The `[limits]` table.
#[derive(Clone, Debug, Deserialize, Validate)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    #[validate(range(min = 1, max = 500, message = "must be from 1 to 500"))]
    pub message_megabytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { message_megabytes: 50 }
    }
}

impl Limits {
    pub fn message_bytes(&self) -> usize {
        self.message_megabytes << 20
    }

    pub fn too_large(&self) -> String {
        format!("larger than the limit of {} MB (limits.message_megabytes)", self.message_megabytes)
    }
}
