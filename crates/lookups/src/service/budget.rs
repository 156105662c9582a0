//! Counts requests, so that a flood of invoices cannot spend a quota or earn a ban.

use std::{
    fs::File,
    io::{self, Read},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use jiff::Timestamp;

use super::Failure;
use crate::shelf::make_folder_of;

pub(super) struct Budget {
    requests: usize,
    per: Duration,
    spent: Mutex<Spent>,
}

struct Spent {
    /// When each request of the last period was made, in Unix milliseconds, oldest first.
    times: Vec<i64>,
    /// Holds those times for every process that names it, and for the next to start.
    file: Option<PathBuf>,
}

impl Budget {
    pub(super) fn new(requests: usize, per: Duration, file: Option<PathBuf>) -> Self {
        Self { requests, per, spent: Mutex::new(Spent { times: Vec::new(), file }) }
    }

    /// It waits for the disk.
    pub(super) fn spend(&self) -> Result<(), Failure> {
        let Spent { times, file } = &mut *self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = file {
            match self.spend_on_file(path, times) {
                Ok(outcome) => return outcome,
                Err(error) => tracing::warn!(?path, %error, "a budget is counted in memory now"),
            }
            *file = None;
        }
        self.spend_from(times)
    }

    fn spend_on_file(&self, path: &Path, times: &mut Vec<i64>) -> io::Result<Result<(), Failure>> {
        make_folder_of(path)?;
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        *times = bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect();
        let outcome = self.spend_from(times);
        // Written over and then cut, so that a crash cannot leave it empty.
        let bytes: Vec<_> = times.iter().flat_map(|time| time.to_le_bytes()).collect();
        file.write_all_at(&bytes, 0)?;
        file.set_len(bytes.len() as u64)?;
        Ok(outcome)
    }

    fn spend_from(&self, times: &mut Vec<i64>) -> Result<(), Failure> {
        let now = Timestamp::now().as_millisecond();
        let age = |time: i64| Duration::from_millis(now.abs_diff(time));
        // A clock that was once ahead must not hold the budget for longer than its period.
        times.iter_mut().for_each(|time| *time = now.min(*time));
        times.retain(|&time| age(time) < self.per);
        if times.len() < self.requests {
            times.push(now);
            return Ok(());
        }
        let why = format!(
            "was not asked: its budget of {} requests in {} seconds is spent",
            self.requests,
            self.per.as_secs()
        );
        let refilled = times.first().map(|&oldest| self.per.saturating_sub(age(oldest)));
        Err(Failure::withheld(why, refilled))
    }
}
