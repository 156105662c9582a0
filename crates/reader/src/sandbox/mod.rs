//! Reads and renders in child processes, so that a hostile file can harm only its own reading.

mod child;
mod confine;
mod serve;
#[cfg(test)]
mod tests;
mod wire;

use std::{
    ffi::OsString,
    io,
    path::PathBuf,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use countersign_domain::message::Message;
use serde::{Deserialize, Serialize};

pub use self::serve::serve;
use self::{
    child::{Answer, Child, Failure},
    wire::{Reply, Request},
};
use crate::{Options, RenderError, limits};

/// For each place in the pool, how many slow files may be set aside to finish on their own.
const SLOW_PER_PLACE: usize = 2;

/// What the system enforces on a child. The time limit and the cleared environment hold everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confinement {
    pub memory: bool,
    /// It can write no file, and read none but tesseract's and the system's libraries.
    pub files: bool,
    pub network: bool,
}

/// Child processes that are started when first needed. Each call blocks until it has an answer.
pub struct Pool {
    program: PathBuf,
    arguments: Vec<OsString>,
    size: usize,
    options: Options,
    time: Duration,
    state: Mutex<State>,
    vacated: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Child>,
    busy: usize,
    slow: usize,
}

/// One caller's place in the pool, given back when dropped.
struct Place<'a> {
    pool: &'a Pool,
    is_set_aside: bool,
}

impl Pool {
    /// The program, given these arguments, must call [`serve`].
    pub fn new(
        program: impl Into<PathBuf>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        size: usize,
        options: Options,
    ) -> Self {
        Self {
            program: program.into(),
            arguments: arguments.into_iter().map(Into::into).collect(),
            size: size.max(1),
            options,
            time: Duration::from_secs(limits::SECONDS),
            state: Mutex::default(),
            vacated: Condvar::new(),
        }
    }

    /// As [`crate::read`]. A file that kills or stalls its child is a document with a gap.
    pub fn read(&self, original: &[u8]) -> Message {
        let why = match self.ask(&Request::Read, original) {
            Ok((Reply::Message(message), _)) => {
                return Message::new(message.mails, message.documents);
            }
            Err(Failure::NotStarted) => "the process that reads files could not be started".into(),
            Err(Failure::Stalled) => {
                format!("reading it took longer than the limit of {} seconds", limits::SECONDS)
            }
            _ => format!(
                "it crashed the reader, or took it past the limit of {} MB of memory",
                limits::MEMORY_BYTES >> 20
            ),
        };
        crate::unread(original, why)
    }

    /// As [`crate::render`].
    pub fn render(&self, original: &[u8], sha256: &str, page: u32) -> Result<Vec<u8>, RenderError> {
        match self.ask(&Request::Render { sha256: sha256.into(), page }, original) {
            Ok((Reply::Bytes, png)) => Ok(png),
            Ok((Reply::Refused(error), _)) => Err(error),
            _ => Err(RenderError::Undrawable),
        }
    }

    /// As [`crate::attachment`].
    pub fn attachment(&self, original: &[u8], sha256: &str) -> Option<Vec<u8>> {
        let (_, bytes) = self.ask(&Request::Attachment { sha256: sha256.into() }, original).ok()?;
        Some(bytes).filter(|bytes| crate::unpack::digest(bytes) == sha256)
    }

    /// Asks a child, starting one if need be.
    pub fn confinement(&self) -> io::Result<Confinement> {
        let child = self.child()?;
        let confinement = child.confinement;
        self.keep(child);
        Ok(confinement)
    }

    fn ask(&self, request: &Request, original: &[u8]) -> Result<Answer, Failure> {
        let mut place = self.await_place();
        let mut child = self.child().map_err(|_| Failure::NotStarted)?;
        let answer = child.ask(request, original, self.time, || place.set_aside())?;
        self.keep(child);
        Ok(answer)
    }

    fn await_place(&self) -> Place<'_> {
        let state = self.vacated.wait_while(self.state(), |state| state.busy >= self.size);
        state.unwrap_or_else(PoisonError::into_inner).busy += 1;
        Place { pool: self, is_set_aside: false }
    }

    /// One that died while idle is passed over, since that was no fault of the next file's.
    fn child(&self) -> io::Result<Child> {
        let living = std::iter::from_fn(|| self.state().idle.pop())
            .find_map(|mut child| child.is_alive().then_some(child));
        living.map_or_else(|| Child::start(&self.program, &self.arguments, &self.options), Ok)
    }

    fn keep(&self, child: Child) {
        let mut state = self.state();
        if !child.is_worn() && state.idle.len() < self.size {
            state.idle.push(child);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place<'_> {
    /// Lets the next caller in, while this one's file goes on.
    fn set_aside(&mut self) {
        let mut state = self.pool.state();
        if !self.is_set_aside && state.slow < SLOW_PER_PLACE * self.pool.size {
            self.is_set_aside = true;
            state.slow += 1;
            state.busy -= 1;
            self.pool.vacated.notify_one();
        }
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut state = self.pool.state();
        *if self.is_set_aside { &mut state.slow } else { &mut state.busy } -= 1;
        self.pool.vacated.notify_one();
    }
}
