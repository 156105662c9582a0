//! The host: everything that touches the world. `ARCHITECTURE.md` is the map.
//!
//! This library exists for the `countersign` and `soak` programs and the tests. It is internal:
//! nothing here is a stable API.

pub mod app;
pub mod cli;
pub mod clock;
pub mod config;
pub mod dossier;
pub mod fleet;
pub mod keys;
pub mod store;
pub mod suppliers;
pub mod tokens;
pub mod web;
pub mod worker;

mod parser;
mod telemetry;
mod tools;
