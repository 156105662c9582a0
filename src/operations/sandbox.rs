//! Lets a program parse documents in confined copies of itself.

use std::{env, io, path::PathBuf, sync::OnceLock};

use countersign_reader::{
    Options,
    sandbox::{self, Pool},
};

/// The hidden subcommand.
const CHILD: &str = "parse-in-sandbox";

static ENABLED: OnceLock<()> = OnceLock::new();

/// The first line of `main`, before any thread or runtime starts. In a copy that was started to
/// parse, it never returns. A program that does not call it parses in its own process.
pub fn enable() {
    if env::args_os().nth(1).is_some_and(|argument| argument == CHILD) {
        sandbox::serve();
    }
    ENABLED.get_or_init(|| ());
}

/// `None` in a program that has not called [`enable`].
pub(crate) fn pool(size: usize, options: Options) -> Option<Pool> {
    // With no program to start, every file is held as unread, and none is parsed unconfined.
    ENABLED.get().map(|()| Pool::new(this_program().unwrap_or_default(), [CHILD], size, options))
}

fn this_program() -> io::Result<PathBuf> {
    // This stays the running version when an upgrade replaces the file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { env::current_exe() }
}
