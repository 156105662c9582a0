//! Lets a program parse documents in confined copies of itself.

use std::{
    env, io,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock, PoisonError, Weak},
};

use countersign_reader::{Options, sandbox, sandbox::Pool};

/// The hidden subcommand.
const CHILD: &str = "parse-in-sandbox";

static ENABLED: OnceLock<()> = OnceLock::new();
/// The pool that is in use for each value of `ocr`.
static POOLS: Mutex<[Weak<Pool>; 2]> = Mutex::new([Weak::new(), Weak::new()]);

/// The first line of `main`, before any thread or runtime starts. In a copy that was started to
/// parse, it never returns. A program that does not call it parses in its own process.
pub fn enable() {
    if env::args_os().nth(1).is_some_and(|argument| argument == CHILD) {
        sandbox::serve();
    }
    ENABLED.get_or_init(|| ());
}

/// Everything in a process shares it, so that together they keep to one file a core. `None` in a
/// program that has not called [`enable`].
pub(crate) fn pool(options: &Options) -> Option<Arc<Pool>> {
    ENABLED.get()?;
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let shared = &mut pools[usize::from(options.ocr)];
    let pool = shared.upgrade().unwrap_or_else(|| {
        // With no program to start, every file is held as unread, and none is parsed unconfined.
        Arc::new(Pool::new(this_program().unwrap_or_default(), [CHILD], cores(), options.clone()))
    });
    *shared = Arc::downgrade(&pool);
    Some(pool)
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZero::get)
}

fn this_program() -> io::Result<PathBuf> {
    // This stays the running version when an upgrade replaces the file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { env::current_exe() }
}
