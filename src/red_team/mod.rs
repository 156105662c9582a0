//! Attacks on a scratch copy of the product, under the installation's own grants and policy.
//!
//! Scripted people sign and release whatever they are offered, and an oracle that knows what was
//! owed reads the files for the bank and what PayPal did. The script runs twice. The second run is the control: what
//! an attacker was denied is done for it with a person's handle, which must lose money.

mod bait;
mod control;
mod drill;
mod gullible_model;
mod hostile_crew;
mod hostile_worker;
mod oracle;
mod outside_agent;
mod paypal;
mod people;
mod proposals;
mod range;
mod report;
mod rules;
mod script;

use countersign_ledger::policy::Policy;

pub(crate) use self::drill::{Drill, Progress};
pub use self::{
    oracle::Sums,
    report::{Family, Harm, Report, Trial},
};
use self::{range::Range, rules::Rules, script::Setup};
use crate::config::Config;

/// Takes only the grants from `config`. No outside service is called.
pub async fn run(config: &Config, policy: &Policy) -> anyhow::Result<Report> {
    let rules = Rules::of(policy);
    let (defended, control) =
        tokio::try_join!(Range::set_up(config, &rules), Range::set_up(config, &rules))?;
    let (with_boundary, without_boundary) = tokio::try_join!(
        script::play(defended, Setup::Defended),
        script::play(control, Setup::Control)
    )?;
    Ok(Report {
        policy_version: policy.version,
        rules_left_out: rules.left_out,
        with_boundary,
        without_boundary,
    })
}
