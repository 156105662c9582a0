//! Reads and renders in child processes, so that a hostile file can harm only its own reading.

mod child;
mod confine;
mod lanes;
mod serve;
#[cfg(test)]
mod tests;
mod wire;

use std::{
    ffi::OsString,
    io,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use countersign_domain::message::Message;
use serde::{Deserialize, Serialize};

pub use self::serve::serve;
use self::{
    child::{Answer, Child, Failure},
    lanes::{Lane, Lanes},
    wire::{Reply, Request},
};
use crate::{Options, RenderError, limits};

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
    idle: Mutex<Vec<Child>>,
    lanes: Lanes,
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
            idle: Mutex::default(),
            lanes: Lanes::new(size.max(1)),
        }
    }

    /// As [`crate::read`]. A file that kills or stalls its child is a document with a gap.
    pub fn read(&self, original: &Arc<[u8]>) -> Message {
        let why = match self.ask_in_turn(Lane::Quick, original) {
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
        Message::unread(original, why)
    }

    /// As [`crate::render`]. A person is waiting, so it does not queue behind files being read.
    pub fn render(
        &self,
        original: &Arc<[u8]>,
        sha256: &str,
        page: u32,
    ) -> Result<Vec<u8>, RenderError> {
        match self.ask(Request::Render { sha256: sha256.into(), page }, original, || true) {
            Ok((Reply::Bytes, png)) => Ok(png),
            Ok((Reply::Refused(error), _)) => Err(error),
            _ => Err(RenderError::Undrawable),
        }
    }

    /// As [`crate::attachment`].
    pub fn attachment(&self, original: &Arc<[u8]>, sha256: &str) -> Option<Vec<u8>> {
        let (_, bytes) =
            self.ask(Request::Attachment { sha256: sha256.into() }, original, || true).ok()?;
        Some(bytes).filter(|bytes| crate::unpack::digest(bytes) == sha256)
    }

    /// Asks a child, starting one if need be.
    pub fn confinement(&self) -> io::Result<Confinement> {
        let child = self.child()?;
        let confinement = child.confinement;
        self.keep(child);
        Ok(confinement)
    }

    /// A slow file that finds the slow lane full waits for a place there, and starts again.
    fn ask_in_turn(&self, lane: Lane, original: &Arc<[u8]>) -> Result<Answer, Failure> {
        let mut place = self.lanes.enter(lane);
        let answer = self.ask(Request::Read, original, || place.gets_out_of_the_way());
        drop(place);
        match answer {
            Err(Failure::Deferred) => self.ask_in_turn(Lane::Slow, original),
            answer => answer,
        }
    }

    fn ask(
        &self,
        request: Request,
        original: &Arc<[u8]>,
        may_go_on: impl FnMut() -> bool,
    ) -> Result<Answer, Failure> {
        let mut child = self.child().map_err(|_| Failure::NotStarted)?;
        let answer = child.ask(request, original, self.time, may_go_on)?;
        self.keep(child);
        Ok(answer)
    }

    /// One that died while idle is passed over, since that was no fault of the next file's.
    fn child(&self) -> io::Result<Child> {
        let living = std::iter::from_fn(|| self.idle().pop())
            .find_map(|mut child| child.is_alive().then_some(child));
        living.map_or_else(|| Child::start(&self.program, &self.arguments, &self.options), Ok)
    }

    fn keep(&self, child: Child) {
        let mut idle = self.idle();
        if !child.is_worn() && idle.len() < self.size {
            idle.push(child);
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Child>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
