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

    /// Says so if a disk has no room for the longest message, which SQLite writes twice.
    pub fn check_disk(&self, free_bytes: u64) -> Result<(), String> {
        let (free, needed) = (free_bytes >> 20, 2 * self.message_megabytes as u64);
        if free >= needed {
            return Ok(());
        }
        Err(format!(
            "the store's disk is nearly full: {free} MB are free, and one message may take {needed} MB"
        ))
    }

    pub fn too_large(&self) -> String {
        format!("larger than the limit of {} MB (limits.message_megabytes)", self.message_megabytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_needs_room_for_twice_the_longest_message() {
        assert_eq!(Limits::default().check_disk(100 << 20), Ok(()));
        assert!(Limits::default().check_disk(99 << 20).unwrap_err().contains("99 MB are free"));
    }
}
