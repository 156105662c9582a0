//! PostgreSQL, one stage at a time: taking mail in, investigating it in workers, and signing their
//! audit events. The first and the last do not grow with the fleet, so they are its ceiling.

use std::time::Instant;

use anyhow::Context;
use futures_util::future::try_join_all;

use super::{figure::Figure, inbox, inbox::MESSAGES, turn_about};
use crate::{
    client::Client,
    installation::{Installation, database_table},
    servers,
};

pub(super) async fn stage_by_stage(
    url: Option<&str>,
    rounds: usize,
) -> anyhow::Result<Vec<Figure>> {
    let url =
        url.context("to measure a fleet, name an empty PostgreSQL database with --database")?;
    let generator = inbox::of_messages(2 * rounds * MESSAGES);
    let settings = database_table(url)? + inbox::SETTINGS;
    let installation = Installation::new(generator.world(), &settings).await?;
    let mails = inbox::mails(&generator);

    let rates = turn_about(rounds, async |round| {
        let (first, second) = mails[2 * round * MESSAGES..][..2 * MESSAGES].split_at(MESSAGES);
        let [intake, one_worker, signing] = rates(&installation, first, 1).await?;
        let [_, two_workers, _] = rates(&installation, second, 2).await?;
        Ok([intake, one_worker, two_workers, signing])
    });
    let names = [
        "On PostgreSQL, taking mail in",
        "  investigating it in one worker",
        "  in two workers",
        "  signing the workers' audit events",
    ];
    let figure = |(name, rate)| Figure::new(name, rate, None, "messages a second".into());
    Ok(names.into_iter().zip(rates.await?).map(figure).collect())
}

async fn rates(
    installation: &Installation,
    mails: &[Vec<u8>],
    workers: usize,
) -> anyhow::Result<[f64; 3]> {
    let per_second = |began: Instant| mails.len() as f64 / began.elapsed().as_secs_f64();

    let (mut server, address) = servers::serve(installation, servers::ANY_PORT, false).await?;
    let began = Instant::now();
    inbox::post(&Client::new(address, &installation.token)?, mails).await?;
    let intake = per_second(began);
    server.kill().await?;

    let began = Instant::now();
    let workers = try_join_all((0..workers).map(|_| servers::work(installation))).await?;
    inbox::await_empty_queue(installation).await?;
    let investigating = per_second(began);
    drop(workers);

    let began = Instant::now();
    installation.store.chain_pending().await?;
    Ok([intake, investigating, per_second(began)])
}
