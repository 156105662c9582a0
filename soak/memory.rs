//! Resident memory of the processes that the soak has started, sampled from Linux's `/proc`.

use std::{
    collections::BTreeMap,
    fs,
    sync::{mpsc, mpsc::RecvTimeoutError},
    thread,
    thread::JoinHandle,
    time::Duration,
};

use indicatif::ProgressBar;
use serde::Serialize;

const INTERVAL: Duration = Duration::from_millis(100);
/// The most points that a run's curve has.
const POINTS: u64 = 100;

#[derive(Serialize)]
pub(crate) struct Memory {
    pub(crate) peak_mb: f64,
    /// The highest reading by the number of messages done.
    pub(crate) curve: BTreeMap<u64, f64>,
}

pub(crate) struct Gauge {
    running: mpsc::Sender<()>,
    sampler: JoinHandle<Option<Memory>>,
}

impl Gauge {
    pub(crate) fn start(progress: ProgressBar) -> Self {
        let (running, ended) = mpsc::channel();
        let step = progress.length().unwrap_or_default().div_ceil(POINTS).max(1);
        let sampler = thread::spawn(move || {
            let mut curve = BTreeMap::new();
            loop {
                let megabytes = descendants_bytes("self")? as f64 / 1e6;
                let highest = curve.entry(progress.position() / step * step).or_insert(megabytes);
                *highest = megabytes.max(*highest);
                if ended.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    let peak_mb = curve.values().copied().fold(0.0, f64::max);
                    return Some(Memory { peak_mb, curve });
                }
            }
        });
        Self { running, sampler }
    }

    /// `None` on a system without `/proc`.
    pub(crate) fn finish(self) -> Option<Memory> {
        drop(self.running);
        self.sampler.join().ok().flatten()
    }
}

fn descendants_bytes(process: &str) -> Option<u64> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let children: String =
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    // Until a child has started its own program, it shows its parent's memory.
    let command = |process: &str| fs::read(format!("/proc/{process}/cmdline")).ok();
    let started = children.split_whitespace().filter(|child| command(child) != command(process));
    let family_bytes = |child| Some(resident_bytes(child)? + descendants_bytes(child)?);
    Some(started.filter_map(family_bytes).sum())
}

/// Pages that processes share are counted for each, so a sum errs on the high side.
fn resident_bytes(process: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(resident.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
