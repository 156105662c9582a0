//! The `countersign` program that the soak starts: this same file under that name, unless another
//! is named.
//!
//! `cargo run --bin soak` builds no other program, and a server in a process of its own can be
//! killed, and weighed apart from the generator.

use std::{
    env, io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Stdio,
    sync::OnceLock,
};

use anyhow::{Context, ensure};
use tokio::process::Command;

const NAME: &str = "countersign";

static NAMED: OnceLock<PathBuf> = OnceLock::new();

/// Every later installation gets this program.
pub(crate) fn name(program: &Path) -> anyhow::Result<()> {
    let found = program.canonicalize();
    let found = found.with_context(|| format!("cannot find {}", program.display()))?;
    NAMED.get_or_init(|| found);
    Ok(())
}

pub(crate) fn is_this_process() -> bool {
    env::args_os().next().is_some_and(|called| Path::new(&called).ends_with(NAME))
}

pub(crate) fn install(directory: &Path) -> io::Result<PathBuf> {
    let program = directory.join(NAME);
    symlink(NAMED.get().cloned().map_or_else(env::current_exe, Ok)?, &program).map(|()| program)
}

/// Runs a command that must succeed, and returns what it printed.
pub(crate) async fn output(command: &mut Command) -> anyhow::Result<String> {
    let name = command.as_std().get_program().to_string_lossy().into_owned();
    let ended = command.stdin(Stdio::null()).output().await;
    let ended = ended.with_context(|| format!("cannot run {name}"))?;
    ensure!(ended.status.success(), "{name}: {}", String::from_utf8_lossy(&ended.stderr).trim());
    Ok(String::from_utf8(ended.stdout)?)
}
