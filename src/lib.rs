//! The program: the crates wired together, the console and the command line.
//! `ARCHITECTURE.md` is the map.
//!
//! This library exists for the `countersign` and `soak` programs and the tests. It is internal:
//! nothing here is a stable API.

pub mod app;
pub mod cli;
pub mod config;
pub mod investigator;
pub mod outside_agents;
pub mod red_team;
pub mod sandbox;
pub mod server;
pub mod worker;
pub mod world;

mod console;
mod erp_api;
mod operations;
mod parser;
mod serving;
mod supplier_audit;
mod telemetry;
mod upkeep;
