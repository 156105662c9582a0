//! The ledger: it alone holds the key, and it trusts neither the agents nor the worker that ran
//! them. It admits a dossier, assesses it against today's records, takes people's answers and
//! signatures, and releases what is open on a payable.
//!
//! A [`Ledger`] reads and does chores, a [`Human`] acts as a logged-in person, and an [`Operator`]
//! acts as whoever has the server's shell. Narrower handles hand in dossiers, proposals and an
//! ERP's records. None of them gives up the key or a transaction.
//!
//! Internal to Countersign: nothing here is a stable API.

pub mod bank_replies;
pub mod case_file;
pub mod cases;
pub mod check_run;
pub mod envelopes;
pub mod erp;
pub mod history;
pub mod human;
pub mod key_file;
pub mod payables;
pub mod payments;
pub mod people;
pub mod policy;
pub mod proposals;
pub mod refusal;
pub mod replay;
pub mod reports;
pub mod requests;
pub mod returns;
pub mod suppliers;

mod admission;
mod callback_sheet;
mod carry_over;
mod chores;
mod habits;
mod key;
mod ledger;
mod motions;
mod open;
mod operator;
mod past_mail;
mod remittance;
mod restage;
pub mod retention;
mod role;
mod rotation;
mod settings;
mod upgrade;

pub use self::{
    admission::Admissions,
    human::Human,
    ledger::{Ledger, Originals},
    open::inspect,
    operator::Operator,
    past_mail::{PassedOver, PastMail},
    refusal::Refusal,
    settings::{People, Rail, Rails, Retention, Settings},
};
