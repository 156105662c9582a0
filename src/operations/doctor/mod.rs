//! What works and what is missing. It changes nothing, and calls outside services only if asked.

mod machine;
mod online;
mod settings;
mod store;

use std::{fmt::Display, path::Path};

use countersign_store::Location;
use serde::Serialize;

use crate::config::Config;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Health {
    Ok,
    /// Countersign runs without it, and does less.
    Missing,
    /// The answer does not show whether it works.
    Unsure,
    /// Something that is set up does not work, or is unsafe.
    Fault,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) check: &'static str,
    pub(crate) health: Health,
    pub(crate) detail: String,
}

#[derive(Default)]
struct Report(Vec<Finding>);

impl Report {
    fn note(&mut self, check: &'static str, health: Health, detail: impl Display) {
        self.0.push(Finding { check, health, detail: format!("{detail:#}") });
    }

    /// A check that cannot be carried out is a fault.
    fn check(&mut self, check: &'static str, outcome: anyhow::Result<(Health, String)>) {
        match outcome {
            Ok((health, detail)) => self.note(check, health, detail),
            Err(error) => self.note(check, Health::Fault, error),
        }
    }
}

pub(crate) struct Installation<'a> {
    pub(crate) config: &'a Config,
    pub(crate) config_file: Option<&'a Path>,
    pub(crate) location: &'a Location,
    /// It runs `worker`, and so has no key.
    pub(crate) is_worker: bool,
    /// Whether its outside services are to be called.
    pub(crate) online: bool,
}

pub(crate) async fn examine(installation: &Installation<'_>) -> Vec<Finding> {
    let mut report = Report::default();
    settings::examine(installation, &mut report).await;
    store::examine(installation, &mut report).await;
    machine::examine(installation.config, &mut report);
    if installation.online {
        online::examine(installation, &mut report).await;
    }
    report.0
}
