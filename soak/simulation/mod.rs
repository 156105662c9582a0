//! Seeded walks of random people, hostile agents, outdated pages and crashes. An oracle that shares
//! no code with the product judges every act, and every file that would go to the bank.

mod act;
mod bank;
mod books;
mod choose;
mod company;
mod crash;
mod crew;
mod office;
mod oracle;
mod perform;
mod post;
mod screen;
mod tally;
mod walk;

use std::{collections::BTreeMap, num::NonZero, thread, time::Instant};

use anyhow::Result;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio::{runtime, task::spawn_blocking};

use self::{tally::Tally, walk::Walk};
use crate::check::Check;

const STEPS_IN_A_WALK: usize = 400;
/// A walk often waits for its database's thread.
const WALKS_PER_CORE: usize = 2;

#[derive(Serialize)]
pub(crate) struct Simulation {
    pub(crate) steps: usize,
    /// The steps that changed a case or a record. Most others were refused.
    pub(crate) took_effect: u64,
    effects: BTreeMap<&'static str, u64>,
    pub(crate) checks: Vec<Check>,
    seconds: f64,
}

impl Simulation {
    pub(crate) async fn run(seed: u64, steps: usize) -> Result<Self> {
        let (began, mut tally) = (Instant::now(), Tally::default());
        let walks = (1..=steps).step_by(STEPS_IN_A_WALK).map(|first| {
            let steps = first..=steps.min(first + STEPS_IN_A_WALK - 1);
            spawn_blocking(move || {
                let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
                runtime.block_on(Walk::take(seed, steps))
            })
        });
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let mut walks = stream::iter(walks).buffered(cores * WALKS_PER_CORE);
        while let Some(walk) = walks.next().await {
            tally.add(walk??);
        }
        Ok(Self {
            steps,
            took_effect: tally.took_effect,
            effects: tally.effects,
            checks: tally.checks.into_values().collect(),
            seconds: began.elapsed().as_secs_f64(),
        })
    }

    pub(crate) fn violations(&self) -> u64 {
        self.checks.iter().map(|check| check.failed).sum()
    }

    pub(crate) fn summary(&self) -> String {
        let Self { steps, took_effect, seconds, .. } = self;
        let payments = self.effects.get("payments").unwrap_or(&0);
        format!(
            "Of {steps} simulated steps, {took_effect} took effect and made {payments} payments, in {seconds:.0} s."
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EFFECTS: &str = "receive a new debt, receive a copy, receive a reused number, \
        receive another account, receive from a lookalike, read by a hostile agent, \
        filed by a keyless worker, correct an amount, correct a number, correct a supplier, \
        correct a currency, correct an account, answer a hold, record an exception, sign, \
        sign a batch, release one, release several, reject, close, reopen, call back, \
        approve an account, import suppliers, import history, report a return, second a return, \
        switch policy, second a policy, disable a login, reset a login, advance the clock, \
        run the chores, done from an old page that still held, crashes before the commit, \
        crashes after the commit, payments, payments under an exception, \
        retire an account, request a merge, approve a merge, merges, payments after a merge";
    const INVARIANTS: usize = 12;

    #[tokio::test]
    async fn every_kind_of_step_takes_effect_and_none_breaks_an_invariant() {
        let simulation = Simulation::run(2, 4 * STEPS_IN_A_WALK).await.unwrap();
        let (report, Simulation { checks, effects, .. }) =
            (serde_json::json!(simulation), &simulation);
        println!("{report}");
        assert_eq!(simulation.violations(), 0);

        let missing: Vec<_> = EFFECTS.split(", ").filter(|it| !effects.contains_key(it)).collect();
        assert!(missing.is_empty(), "these never took effect: {missing:?}");
        assert!(effects["payments"] >= 40);
        assert_eq!(checks.len(), INVARIANTS, "some invariant was never put to the test");
    }
}
