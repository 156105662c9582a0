//! The host: everything that touches the world. `ARCHITECTURE.md` is the map.
//!
//! This library exists for the `countersign` and `soak` programs and the tests. It is internal:
//! nothing here is a stable API.

pub mod app;
pub mod cli;
pub mod clock;
pub mod config;
pub mod dossier;
pub mod esign;
pub mod fleet;
pub mod human;
pub mod inboxes;
pub mod keys;
pub mod operations;
pub mod outbox;
pub mod outside_agents;
pub mod payments;
pub mod people;
pub mod policy;
pub mod red_team;
pub mod refusal;
pub mod stage;
pub mod store;
pub mod suppliers;
pub mod tokens;
pub mod web;
pub mod worker;

mod parser;
mod telemetry;
mod tools;
mod upkeep;
