//! A folder in which answers outlive the process. It is only a cache: a file that cannot be read
//! is asked for again, and one that cannot be written is logged.

use std::{
    cmp::Reverse,
    fs, io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

const MAX_BYTES: u64 = 64 << 20;
/// What a file costs beside its contents, so that small ones are bounded too.
const BLOCK_BYTES: u64 = 4096;
const WRITES_BETWEEN_PRUNINGS: usize = 256;

pub(crate) struct Shelf {
    /// `None` keeps nothing.
    folder: Option<PathBuf>,
    keep_for: Duration,
    writes: AtomicUsize,
}

impl Shelf {
    pub(crate) fn new(folder: Option<PathBuf>, keep_for: Duration) -> Self {
        Self { folder, keep_for, writes: AtomicUsize::new(0) }
    }

    /// It may be older than `keep_for`, so the caller checks its age.
    pub(crate) async fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let path = self.path(key)?;
        let bytes = tokio::task::spawn_blocking(|| fs::read(path)).await.ok()?.ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    pub(crate) async fn put(&self, key: &str, value: &impl Serialize) {
        let (Some(folder), Some(path)) = (self.folder.clone(), self.path(key)) else { return };
        let Ok(bytes) = serde_json::to_vec(value) else { return };
        let is_due = self.writes.fetch_add(1, Relaxed).is_multiple_of(WRITES_BETWEEN_PRUNINGS);
        let keep_for = self.keep_for;
        let write = move || {
            save(&path, &bytes)?;
            if is_due { prune(&folder, keep_for, MAX_BYTES) } else { Ok(()) }
        };
        if let Ok(Err(error)) = tokio::task::spawn_blocking(write).await {
            tracing::warn!(%error, "could not keep a look-up's answer on disk");
        }
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(hex::encode(Sha256::digest(key))))
    }
}

/// By renaming, so that a crash cannot leave half a file to be read as the whole.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    make_folder_of(path)?;
    let partial = path.with_extension(format!("partial-{}", std::process::id()));
    fs::write(&partial, bytes)?;
    fs::rename(partial, path)
}

/// For its owner alone, since what we asked tells who our suppliers are.
pub(crate) fn make_folder_of(path: &Path) -> io::Result<()> {
    let make = |folder| fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
    path.parent().map_or(Ok(()), make)
}

/// Removes what has expired, and the oldest of the rest if they take more than `max_bytes`.
fn prune(folder: &Path, keep_for: Duration, max_bytes: u64) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let file = entry.metadata().ok()?;
        Some((file.modified().ok()?, file.len(), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    files.sort_by_key(|(written, ..)| Reverse(*written));
    let mut total = 0;
    for (written, bytes, path) in files {
        total += bytes.next_multiple_of(BLOCK_BYTES);
        if total > max_bytes || written.elapsed().is_ok_and(|age| age > keep_for) {
            // Another process may have removed it first.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::{fs::File, time::SystemTime};

    use super::*;

    #[test]
    fn what_has_expired_goes_and_then_the_oldest() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["new", "older", "expired"];
        for (name, hours) in names.into_iter().zip([0, 1, 3]) {
            let path = folder.path().join(name);
            save(&path, b"{}").unwrap();
            let then = SystemTime::now() - Duration::from_hours(hours);
            File::open(path).unwrap().set_modified(then).unwrap();
        }
        for (max_bytes, left) in [(MAX_BYTES, [true, true, false]), (5000, [true, false, false])] {
            prune(folder.path(), Duration::from_hours(2), max_bytes).unwrap();
            assert_eq!(names.map(|name| folder.path().join(name).exists()), left);
        }
    }
}
