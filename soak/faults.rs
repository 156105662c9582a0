//! Things that go wrong while the mail is posted, at places that the seed decides.

use std::{collections::BTreeMap, time::Duration};

use anyhow::ensure;
use countersign_corpus::builder::Mail;
use countersign_domain::{dossier::Contents, signal::Level};
use countersign_store::{
    Store,
    messages::{Arrival, Channel},
    sql::Sql,
};
use serde::Serialize;

use crate::servers::Servers;

/// Enough failures in a row for the server to stop asking for a while.
const REGISTRY_FAILURES: usize = 10;
/// The soak holds them too, and may be limited to 256 files.
const IDLE_CONNECTIONS: usize = 100;
/// After so many, as docs/operations.md says, a job is set aside.
const DEATHS: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fault {
    ServerKilled,
    DeliveryRepeated,
    UploadCutOff,
    RegistryDown,
    ConnectionsLeftIdle,
    ServerStoppedMidRequest,
    ClockAhead,
    HeavyMail,
    JobKeptKilling,
    WorkerKilled,
}

impl Fault {
    const ALL: [Self; 10] = [
        Self::ServerKilled,
        Self::DeliveryRepeated,
        Self::UploadCutOff,
        Self::RegistryDown,
        Self::ConnectionsLeftIdle,
        Self::ServerStoppedMidRequest,
        Self::ClockAhead,
        Self::HeavyMail,
        Self::JobKeptKilling,
        Self::WorkerKilled,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::ServerKilled => "server killed",
            Self::DeliveryRepeated => "delivery repeated",
            Self::UploadCutOff => "upload cut off",
            Self::RegistryDown => "registry down",
            Self::ConnectionsLeftIdle => "connections left idle",
            Self::ServerStoppedMidRequest => "server stopped in mid-request",
            Self::ClockAhead => "jobs leased a day ahead",
            Self::HeavyMail => "heavy mail",
            Self::JobKeptKilling => "job that kept killing its process",
            Self::WorkerKilled => "worker killed",
        }
    }

    /// `message` has been accepted already. The audit log shows whether it was then taken twice.
    /// Gives the id of the further message that the fault sent, if it sent one.
    pub(crate) async fn strike(
        self,
        servers: &mut Servers<'_>,
        message: &[u8],
    ) -> anyhow::Result<Option<String>> {
        match self {
            Self::ServerKilled => servers.replace_server().await?,
            Self::DeliveryRepeated => drop(servers.client.deliver(message).await?),
            Self::UploadCutOff => servers.client.deliver_half(message).await?,
            Self::RegistryDown => servers.installation.registry.fail_next(REGISTRY_FAILURES),
            Self::ConnectionsLeftIdle => servers.leave_idle(IDLE_CONNECTIONS).await?,
            Self::ServerStoppedMidRequest => servers.restart_in_mid_request().await?,
            Self::ClockAhead => lease_a_day_ahead(&servers.installation.store).await?,
            Self::HeavyMail => return Ok(Some(servers.client.deliver(&heavy_mail()).await?)),
            Self::JobKeptKilling => return Ok(Some(leave_a_killer(servers).await?)),
            Self::WorkerKilled => servers.replace_worker().await?,
        }
        Ok(None)
    }
}

/// What a process whose clock is wrong leaves behind.
async fn lease_a_day_ahead(store: &Store) -> anyhow::Result<()> {
    let mut writer = store.write().await?;
    let mut sql = Sql::new("UPDATE jobs SET leased_until = ");
    sql.bind((writer.now() + Duration::from_hours(24)).as_millisecond());
    sql.push(" WHERE message_id IN (SELECT message_id FROM jobs").unless_locked(store.engine());
    sql.push(")");
    sql.execute(writer.connection()).await?;
    Ok(writer.commit().await?)
}

/// What a message that kills each process that takes it leaves behind. It must be held unread.
async fn leave_a_killer(servers: &Servers<'_>) -> anyhow::Result<String> {
    let mail = Mail::sent_by("fatal@stranger.example").body(&fastrand::u64(..).to_string());
    let mut writer = servers.installation.store.write().await?;
    let arrival = Arrival::new(mail.bytes(), Channel::Api, writer.now());
    writer.accept(&arrival, "soak").await?;
    let mut sql = Sql::new("UPDATE jobs SET interruptions = ");
    sql.bind(DEATHS).push(" WHERE message_id = ").bind(arrival.id.as_str());
    sql.execute(writer.connection()).await?;
    writer.commit().await?;

    let dossiers = servers.client.dossiers(&arrival.id).await?;
    let is_set_aside = |it: &Contents| it.level == Level::Review && it.reason.contains("set aside");
    ensure!(dossiers.iter().all(is_set_aside), "message {} was not set aside", arrival.id);
    Ok(arrival.id.to_string())
}

/// From a stranger, with more words than a message may have. No two are the same.
fn heavy_mail() -> Vec<u8> {
    let rows = |file| format!("{file},{},4,7\n", fastrand::u32(..)).repeat(100_000);
    let mail = Mail::sent_by("usage@stranger.example");
    (0..3).fold(mail, |mail, file| mail.attach(&format!("usage-{file}.csv"), rows(file))).bytes()
}

/// Each fault, with the index of the message that it follows.
#[derive(Default)]
pub(crate) struct Schedule(Vec<(usize, Fault)>);

impl Schedule {
    /// Deals the kinds in turn, so that a short schedule has each of them.
    pub(crate) fn new(seed: u64, faults: usize, messages: usize, has_workers: bool) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let kinds = Fault::ALL.into_iter().filter(|&it| has_workers || it != Fault::WorkerKilled);
        Self(kinds.cycle().take(faults).map(|fault| (random.usize(..messages), fault)).collect())
    }

    pub(crate) fn after(&self, message: usize) -> impl Iterator<Item = Fault> {
        self.0.iter().filter(move |(place, _)| *place == message).map(|(_, fault)| *fault)
    }

    pub(crate) fn tally(&self) -> BTreeMap<Fault, usize> {
        let mut tally = BTreeMap::new();
        self.0.iter().for_each(|(_, fault)| *tally.entry(*fault).or_default() += 1);
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_one_schedule_and_every_fault_follows_some_message() {
        let schedule = Schedule::new(7, 20, 40, true);
        assert_eq!(schedule.0, Schedule::new(7, 20, 40, true).0);
        assert_ne!(schedule.0, Schedule::new(8, 20, 40, true).0);
        assert_eq!((0..40).flat_map(|message| schedule.after(message)).count(), 20);
        assert_eq!(schedule.tally(), Fault::ALL.map(|fault| (fault, 2)).into());
    }

    #[test]
    fn no_worker_is_killed_where_there_is_none() {
        let tally = Schedule::new(7, 27, 40, false).tally();
        assert_eq!((tally.get(&Fault::WorkerKilled), tally[&Fault::ServerKilled]), (None, 3));
    }
}
