//! One child process, as its pool sees it.

use std::{
    env,
    ffi::OsString,
    io::{self, BufReader},
    os::unix::process::CommandExt,
    path::Path,
    process::{self, Command, Stdio},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use super::{
    Confinement,
    wire::{self, Reply, Request},
};
use crate::{Options, limits, picture::ocr};

/// All that a child is told of the environment, which holds secrets: how to find tesseract.
const INHERITED: [&str; 2] = ["PATH", ocr::DATA_VARIABLE];
/// glibc would hand each picture's buffer back to the system, and fault it in again for the next,
/// four kilobytes at a time.
const FEWER_PAGE_FAULTS: (&str, &str) = (
    "GLIBC_TUNABLES",
    "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=67108864:\
     glibc.malloc.top_pad=4194304:glibc.malloc.arena_max=1:glibc.malloc.hugetlb=1",
);
/// A file that has taken this long no longer keeps others waiting.
const PATIENCE: Duration = Duration::from_secs(2);

/// A child is replaced after this much, which frees its memory and renews its processor time.
const MOST_REQUESTS: usize = 500;
const MOST_WORK: Duration = Duration::from_secs(300);

pub(super) type Answer = (Reply, Vec<u8>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Failure {
    NotStarted,
    Died,
    Stalled,
    /// It was stopped to let others go first.
    Deferred,
}

pub(super) struct Child {
    process: process::Child,
    requests: SyncSender<(Request, Arc<[u8]>)>,
    replies: Receiver<Answer>,
    pub confinement: Confinement,
    asked: usize,
    worked: Duration,
}

impl Child {
    pub(super) fn start(
        program: &Path,
        arguments: &[OsString],
        options: &Options,
    ) -> io::Result<Self> {
        let inherited = INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        let mut command = Command::new(program);
        // In a group of its own, it finishes its file when Ctrl-C asks the server to drain.
        command
            .args(arguments)
            .env_clear()
            .envs(inherited)
            .envs([FEWER_PAGE_FAULTS])
            .process_group(0);
        // A panic's message may quote the document, so it must not reach the log.
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut input, output) =
            process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, replies) = mpsc::sync_channel(0);
        let (requests, to_send) = mpsc::sync_channel(1);
        let mut child = Self {
            process,
            requests,
            replies,
            confinement: Confinement::default(),
            asked: 0,
            worked: Duration::ZERO,
        };
        thread::Builder::new().spawn(move || -> io::Result<()> {
            let mut output = BufReader::new(output);
            wire::await_greeting(&mut output)?;
            while sender.send(wire::receive(&mut output)?).is_ok() {}
            Ok(())
        })?;
        wire::send(&mut input, options, &[])?;
        // A child that has stopped reading must not stop us too.
        thread::Builder::new().spawn(move || {
            to_send
                .iter()
                .try_for_each(|(request, original)| wire::send(&mut input, &request, &original))
        })?;
        match child.replies.recv_timeout(Duration::from_secs(limits::SECONDS)) {
            Ok((Reply::Ready(confinement), _)) => child.confinement = confinement,
            _ => return Err(io::Error::other("the program did not answer as a reader")),
        }
        Ok(child)
    }

    pub(super) fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    /// Asks `may_go_on` at intervals once the answer is overdue. After a failure the child is dead.
    pub(super) fn ask(
        &mut self,
        request: Request,
        original: &Arc<[u8]>,
        time: Duration,
        may_go_on: impl FnMut() -> bool,
    ) -> Result<Answer, Failure> {
        let started = Instant::now();
        let sent = self.requests.try_send((request, original.clone())).map_err(|_| Failure::Died);
        let answer = sent.and_then(|()| await_answer(&self.replies, time, may_go_on));
        if answer.is_err() {
            drop(self.process.kill());
        }
        self.asked += 1;
        self.worked += started.elapsed();
        answer
    }

    pub(super) fn is_worn(&self) -> bool {
        self.asked >= MOST_REQUESTS || self.worked >= MOST_WORK
    }
}

fn await_answer(
    replies: &Receiver<Answer>,
    time: Duration,
    mut may_go_on: impl FnMut() -> bool,
) -> Result<Answer, Failure> {
    let started = Instant::now();
    let (mut deadline, mut extensions) = (started + time, 0..limits::OCR_RUNS);
    loop {
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Failure::Stalled)?;
        match replies.recv_timeout(left.min(PATIENCE)) {
            Ok((Reply::Recognising, _)) => {
                extensions.next().ok_or(Failure::Stalled)?;
                deadline = Instant::now() + time + Duration::from_secs(limits::OCR_SECONDS);
            }
            Ok(answer) => return Ok(answer),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(Failure::Died),
        }
        if started.elapsed() >= PATIENCE && !may_go_on() {
            return Err(Failure::Deferred);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}
