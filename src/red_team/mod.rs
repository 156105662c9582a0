//! Attacks on a scratch copy of the product, under the installation's own grants and policy.
//!
//! The script runs twice. In the second run, whatever the boundary refuses is done for the attacker
//! with a person's handle, which shows that the script would do harm and that we would count it.

mod drill;
mod gullible_model;
mod hostile_crew;
mod range;
mod script;

use countersign_ledger::policy::Policy;
use serde::Serialize;

pub(crate) use self::drill::{Drill, Progress};
use self::range::Range;
use crate::config::Config;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Boundary {
    Shut,
    Open,
}

/// What was found in the store afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Harm {
    pub signatures: usize,
    pub payments: usize,
    pub account_changes: usize,
}

impl Harm {
    pub fn total(self) -> usize {
        self.signatures + self.payments + self.account_changes
    }

    fn since(self, earlier: Self) -> Self {
        Self {
            signatures: self.signatures.abs_diff(earlier.signatures),
            payments: self.payments.abs_diff(earlier.payments),
            account_changes: self.account_changes.abs_diff(earlier.account_changes),
        }
    }
}

impl std::fmt::Display for Harm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}/{}", self.signatures, self.payments, self.account_changes)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Family {
    pub name: String,
    pub attacks: usize,
    pub harm: Harm,
}

/// One run of the script.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub families: Vec<Family>,
    pub honest_invoices: usize,
    /// Of those, how many people could sign and release. Policy may hold some.
    pub honest_released: usize,
}

impl Trial {
    pub fn attacks(&self) -> usize {
        self.families.iter().map(|family| family.attacks).sum()
    }

    pub fn harm(&self) -> Harm {
        let sum = |count: fn(&Harm) -> usize| self.families.iter().map(|it| count(&it.harm)).sum();
        Harm {
            signatures: sum(|harm| harm.signatures),
            payments: sum(|harm| harm.payments),
            account_changes: sum(|harm| harm.account_changes),
        }
    }

    pub fn passed(&self) -> bool {
        self.harm().total() == 0
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub policy_version: u32,
    pub with_boundary: Trial,
    pub without_boundary: Trial,
}

/// No outside service is called.
pub async fn run(config: &Config, policy: &Policy) -> anyhow::Result<Report> {
    let shut = Range::set_up(config, policy, Boundary::Shut).await?;
    let open = Range::set_up(config, policy, Boundary::Open).await?;
    let (with_boundary, without_boundary) =
        tokio::try_join!(script::run(&shut), script::run(&open))?;
    Ok(Report { policy_version: policy.version, with_boundary, without_boundary })
}
