//! Checks Countersign's claims offline: the boundary, the verdicts, and the load that it bears.
//!
//! The real server runs on loopback, and is fed the generated corpus through its webhook. Each
//! further trial is a module that returns [`check::Check`]s.

mod accuracy;
mod audit;
mod boundary;
mod check;
mod client;
mod faults;
mod fit;
mod forgery;
mod installation;
mod latency;
mod load;
mod memory;
mod options;
mod program;
mod registry;
mod replay;
mod report;
mod servers;
mod simulation;
mod speed;
mod wording;

use std::{process::ExitCode, sync::Arc, time::Instant};

use clap::Parser;
use countersign::{cli, red_team, sandbox};
use countersign_corpus::Generator;
use countersign_fleet::Crew;
use countersign_ledger::policy::Policy;
use countersign_store::clock::Clock;

use crate::{
    faults::{Fault, Schedule},
    installation::{Installation, database_table},
    options::{Command, Options},
    report::{Conditions, Report},
    servers::Servers,
    simulation::Simulation,
};

fn main() -> ExitCode {
    sandbox::enable();
    if program::is_this_process() {
        return cli::main();
    }
    run(Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

#[tokio::main]
async fn run(options: Options) -> anyhow::Result<ExitCode> {
    match options.command {
        Some(Command::Speed(benchmark)) => {
            return benchmark.run().await.map(|()| ExitCode::SUCCESS);
        }
        Some(Command::Fit(fit)) => return fit.run().map(|()| ExitCode::SUCCESS),
        Some(Command::Wording(wording)) => return wording.run().map(|()| ExitCode::SUCCESS),
        None => {}
    }
    let generator = Generator::new(options.seed, Clock::default().today(), options.size());
    let generator = Arc::new(generator);
    report::prepare(&options.out)?;

    let report = soak(&options, &generator).await?;
    report.save(&options.out, &generator)?;
    report.print(options.json)?;
    eprintln!("The full report is {}", options.out.join(report::PAGE).display());
    Ok(if report.violations == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn soak(options: &Options, generator: &Arc<Generator>) -> anyhow::Result<Report> {
    let (began, concurrency) = (Instant::now(), options.concurrency.get());
    let size = generator.size();
    eprintln!("Filing {} suppliers and their paid invoices", size.suppliers);
    let settings = options.database.as_deref().map(database_table).transpose()?;
    let installation = Installation::new(generator.world(), &settings.unwrap_or_default()).await?;
    let mut servers = Servers::start(&installation, options.workers).await?;
    let faults = Schedule::new(options.seed, options.faults, size.messages, servers.has_workers());
    servers.client.persists = options.faults > 0;

    let mut load = load::run(&mut servers, generator, concurrency, &faults).await?;
    let human_acts = boundary::human_acts(&servers.client, &load.case_ids[0]).await?;
    drop(servers);

    let app = installation.app(Crew::default()).await?;
    let faults = faults.tally();
    let registry_failed = faults.contains_key(&Fault::RegistryDown);
    eprintln!("Running the red team, and reading the audit log");
    let policy = Policy::in_force(&mut app.store.read().await?).await?;
    let (red_team, forgeries, same_again, log) = tokio::try_join!(
        red_team::run(&app.config, &policy),
        forgery::run(),
        replay::run(&app, &load.message_ids, concurrency, &mut load.latencies),
        audit::read(&app.store, &load.message_ids, &load.case_ids, registry_failed),
    )?;
    let grid = boundary::Grid::try_all(&app.fleet).await;
    let boundary = vec![
        load.signatures,
        log.refusals,
        grid.refused_cells(),
        boundary::unmapped_tools(&app.fleet).await,
        human_acts,
        forgeries,
        load.citations,
        log.chain,
        log.once,
    ];
    let honest_paid = boundary::honest_invoices(&red_team);
    let soundness =
        vec![grid.granted_cells(), log.granted_calls, load.complete, same_again, honest_paid];

    eprintln!("Simulating {} steps", options.steps);
    let simulation = Simulation::run(options.seed, options.steps).await?;

    let run =
        Conditions::new(options, size, &app.store, load.case_ids.len(), faults, began.elapsed());
    app.store.close().await;
    Ok(Report {
        violations: boundary.iter().map(|check| check.failed).sum::<u64>()
            + simulation.violations()
            + red_team.with_boundary.harm().total() as u64,
        run,
        boundary,
        soundness,
        simulation,

        grid,
        red_team,
        accuracy: load.tally.finish(),
        latency: load.latencies.finish(),
        throughput: load.throughput,
        memory: load.memory,
    })
}
