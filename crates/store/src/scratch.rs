//! A private directory for a store that is not to be kept, or for a copy that is not finished yet.

use std::{
    fs::{self, DirBuilder, File, Permissions},
    io,
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::Context;
use tempfile::TempDir;

const PREFIX: &str = ".unfinished-";
/// The copy is one level down, since the ledger takes a lock of its own on a store's directory.
const COPY: &str = "countersign";

/// Deleted when dropped. If its process is killed, the next one made beside it deletes it.
pub struct Scratch {
    copy: PathBuf,
    _directory: TempDir,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Scratch {
    pub fn within(parent: &Path) -> anyhow::Result<Self> {
        let make = || -> io::Result<Self> {
            // One that is in use, or is another user's, stays. A shared folder may not be listed.
            for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
                drop(delete_if_abandoned(&entry));
            }
            let private = Permissions::from_mode(0o700);
            let directory =
                tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(parent)?;
            let (lock, copy) = (File::open(directory.path())?, directory.path().join(COPY));
            // Where the file system has no locks, nothing is taken for abandoned either.
            drop(lock.lock());
            DirBuilder::new().mode(0o700).create(&copy)?;
            Ok(Self { copy, _directory: directory, _lock: lock })
        };
        make().with_context(|| format!("cannot write in {}", parent.display()))
    }

    pub fn path(&self) -> &Path {
        &self.copy
    }
}

fn delete_if_abandoned(entry: &fs::DirEntry) -> io::Result<()> {
    let is_scratch = entry.file_name().to_string_lossy().starts_with(PREFIX)
        && entry.file_type()?.is_dir()
        && entry.path().join(COPY).is_dir();
    if is_scratch {
        File::open(entry.path())?.try_lock()?;
        fs::remove_dir_all(entry.path())?;
    }
    Ok(())
}
