//! The product as its users meet it: the real binary, router, agents and store.
//!
//! With `COUNTERSIGN_TEST_POSTGRES` set to a server's URL, each test's store is a new database there.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod api;
mod architecture;
mod audit;
mod boundary;
mod cli;
mod console;
mod formats;
mod inboxes;
mod ledger;
mod models;
mod operations;
mod outside_agents;
mod paying;
mod people;
mod released;
mod supplier_audit;
mod suppliers;
mod support;
mod verdicts;
