//! Counts for the console.
