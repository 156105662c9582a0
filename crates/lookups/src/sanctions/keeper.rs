//! Keeps the last good edition of one list, from files or from its publisher.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use countersign_domain::tools::registries::Listing;
use countersign_outbound::under;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use url::Url;

use super::{Listings, Publisher, index::Index};
use crate::{
    SetupError,
    http::{Call, Endpoint, HttpService},
    service::{LimitSettings, Limits},
    shared::Shared,
    shelf::save,
};

const LIMITS: Limits =
    Limits { timeout: Duration::from_mins(3), max_reply_bytes: 200 << 20, ..Limits::USUAL };
const CHECK_EVERY: Duration = Duration::from_mins(15);
const DOWNLOAD_AFTER: SignedDuration = SignedDuration::from_hours(24);
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ListConfig {
    /// Read in place of a download.
    files: Option<Vec<PathBuf>>,
    url: Option<Endpoint>,
    min_entries: Option<usize>,
    #[serde(default)]
    limits: LimitSettings,
}

impl ListConfig {
    pub(super) fn has_files(&self) -> bool {
        self.files.is_some()
    }
}

/// A list as it stood at one time.
pub(super) struct Edition {
    pub index: Index,
    pub as_of: Timestamp,
    /// Of its files, one after another.
    pub sha256: String,
}

impl Edition {
    pub(super) fn is_stale(&self) -> bool {
        self.age() > STALE_AFTER
    }

    fn age(&self) -> SignedDuration {
        Timestamp::now().duration_since(self.as_of)
    }
}

pub(super) struct Keeper {
    publisher: &'static Publisher,
    /// The operator's files, or those in which a download is kept.
    files: Vec<PathBuf>,
    /// Empty if the files are the operator's.
    urls: Vec<Url>,
    min_entries: usize,
    service: HttpService<()>,
    /// The last good edition, or why there is none.
    edition: Mutex<Result<Arc<Edition>, String>>,
}

impl Keeper {
    pub(super) async fn open(
        publisher: &'static Publisher,
        config: &ListConfig,
        keep_in: Option<&Path>,
        shared: &Shared,
    ) -> Result<Self, SetupError> {
        let refuse =
            |why: String| SetupError::new(&format!("sanctions.{}", publisher.setting), why);
        let (files, urls, min_entries) = match (&config.files, &config.url) {
            (Some(_), Some(_)) => return Err(refuse("give either files or a url".into())),
            (Some(files), None) => (files.clone(), Vec::new(), 1),
            (None, url) => {
                let (urls, names) = publisher.downloads(&Endpoint::or(url.as_ref(), publisher.url));
                let kept = names.iter().filter_map(|name| Some(keep_in?.join(name))).collect();
                (kept, urls, publisher.min_entries)
            }
        };
        let keeper = Self {
            publisher,
            files,
            urls,
            min_entries: config.min_entries.unwrap_or(min_entries).max(1),
            service: HttpService::new(
                "its publisher",
                LIMITS.with(&config.limits),
                &shared.keeping_nothing(),
            ),
            edition: Mutex::new(Err("it has not been downloaded".into())),
        };
        match keeper.read_files().await {
            Ok(edition) => keeper.set(Ok(edition)),
            Err(why) if keeper.urls.is_empty() => return Err(refuse(why)),
            Err(why) => tracing::debug!(list = publisher.list, why, "no copy is kept"),
        }
        // Or the first invoices, which are all that a short run has, would go unscreened.
        if keeper.edition().ok().is_none_or(|edition| edition.is_stale()) {
            keeper.refresh().await;
        }
        Ok(keeper)
    }

    pub(super) fn list(&self) -> &'static str {
        self.publisher.list
    }

    pub(super) fn edition(&self) -> Result<Arc<Edition>, String> {
        self.edition.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) async fn keep_fresh(self: Arc<Self>) {
        // One that is missing or stale was tried a moment ago.
        if self.edition().is_ok_and(|edition| !edition.is_stale()) {
            self.refresh().await;
        }
        loop {
            tokio::time::sleep(CHECK_EVERY).await;
            self.refresh().await;
        }
    }

    /// Reads files that have changed, or downloads a list that is a day old.
    pub(super) async fn refresh(&self) {
        let last = self.edition().ok();
        if self.urls.is_empty() {
            if last_changed(&self.files).ok() != last.map(|last| last.as_of) {
                self.set(self.read_files().await);
            }
        } else if last.as_ref().is_none_or(|last| last.age() >= DOWNLOAD_AFTER) {
            // A list that has halved overnight was cut short, and has not been lifted.
            let half_of_last = last.map_or(0, |last| last.index.entries() / 2);
            self.set(self.download(self.min_entries.max(half_of_last)).await);
        }
    }

    fn set(&self, fresh: Result<Edition, String>) {
        if let Err(why) = &fresh {
            tracing::warn!(list = self.list(), why, "could not refresh a sanctions list");
        }
        let mut edition = self.edition.lock().unwrap_or_else(PoisonError::into_inner);
        if fresh.is_ok() || edition.is_err() {
            *edition = fresh.map(Arc::new);
        }
    }

    async fn read_files(&self) -> Result<Edition, String> {
        let (publisher, files, min_entries) =
            (self.publisher, self.files.clone(), self.min_entries);
        off_the_async_threads(move || {
            let as_of = last_changed(&files)?;
            let read = |path: &PathBuf| fs::read(path).map_err(|cause| unreadable(path, cause));
            let contents: Vec<_> = files.iter().map(read).collect::<Result<_, _>>()?;
            publisher.edition(&contents, as_of, min_entries)
        })
        .await
    }

    async fn download(&self, min_entries: usize) -> Result<Edition, String> {
        let mut contents = Vec::new();
        for url in &self.urls {
            let call = Call { accept: "*/*", ..Call::get(url.clone()) };
            contents.push(self.service.download(call).await.map_err(|error| error.to_string())?);
        }
        let (publisher, files) = (self.publisher, self.files.clone());
        off_the_async_threads(move || {
            let edition = publisher.edition(&contents, Timestamp::now(), min_entries)?;
            if let Err(error) = files.iter().zip(&contents).try_for_each(|(path, bytes)| save(path, bytes)) {
                tracing::warn!(list = publisher.list, %error, "could not keep a sanctions list on disk");
            }
            Ok(edition)
        })
        .await
    }
}

impl Publisher {
    /// Each file's address, and the name that it is kept under.
    fn downloads(&self, base: &Url) -> (Vec<Url>, Vec<String>) {
        if self.parts.is_empty() {
            return (vec![base.clone()], vec![format!("{}-list", self.setting)]);
        }
        self.parts
            .iter()
            .map(|part| (under(base, &[part]), format!("{}-{part}", self.setting)))
            .unzip()
    }

    fn edition(
        &self,
        contents: &[Vec<u8>],
        as_of: Timestamp,
        min_entries: usize,
    ) -> Result<Edition, String> {
        let (mut listings, mut hash) = (Listings::new(), Sha256::new());
        (self.read)(contents, &mut listings)
            .map_err(|why| format!("a file is not the {}: {why}", self.list))?;
        contents.iter().for_each(|bytes| hash.update(bytes));
        let named = listings.into_iter().filter(|(_, listing)| !listing.entity.name().is_empty());
        let index = Index::new(
            named.map(|(id, listing)| Listing { list: self.list.into(), id, ..listing }).collect(),
        );
        if index.entries() < min_entries {
            return Err(format!(
                "it has {} entries, and should have at least {min_entries}",
                index.entries()
            ));
        }
        Ok(Edition { index, as_of, sha256: hex::encode(hash.finalize()) })
    }
}

fn last_changed(files: &[PathBuf]) -> Result<Timestamp, String> {
    let changed = |path: &PathBuf| {
        let modified = fs::metadata(path).and_then(|file| file.modified());
        Timestamp::try_from(modified.map_err(|cause| unreadable(path, cause))?)
            .map_err(|error| error.to_string())
    };
    let times: Vec<_> = files.iter().map(changed).collect::<Result<_, _>>()?;
    times.into_iter().max().ok_or_else(|| "no file is named".into())
}

fn unreadable(path: &Path, cause: io::Error) -> String {
    format!("cannot read {}: {cause}", path.display())
}

async fn off_the_async_threads(
    work: impl FnOnce() -> Result<Edition, String> + Send + 'static,
) -> Result<Edition, String> {
    tokio::task::spawn_blocking(work).await.map_err(|error| error.to_string())?
}
