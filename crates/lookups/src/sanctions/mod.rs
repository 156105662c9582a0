//! Sanctions lists, held in memory. No supplier's name leaves the machine to be screened.

mod countries;
mod eu;
mod index;
mod keeper;
mod ofac;
mod table;
#[cfg(test)]
mod tests;
mod uk;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use countersign_domain::{
    evidence::Cited,
    record::{LookupReply, Receipts, Record},
    token::ToolError,
    tools::registries::{Listing, ScreenSanctions, Screening},
};
use futures_util::future::try_join_all;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::json;
use tokio::task::JoinSet;

use self::keeper::{Edition, Keeper, ListConfig};
use crate::{SetupError, shared::Shared};

/// Far above any real entry. It keeps a malformed file from taking quadratic time.
const MAX_VALUES_PER_ENTRY: usize = 1_000;

/// One authority's list, and how it is published.
struct Publisher {
    /// Its table under `[lookups.sanctions]`.
    setting: &'static str,
    list: &'static str,
    url: &'static str,
    /// The files under `url`. Empty if `url` is itself the one file.
    parts: &'static [&'static str],
    /// A download with fewer was cut short.
    min_entries: usize,
    read: ReadFiles,
}

type ReadFiles = fn(&[Vec<u8>], &mut Listings) -> Result<(), String>;

/// A list's entries by id, gathered from its rows and files.
type Listings = BTreeMap<String, Listing>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    /// Where the last good download of each list is kept, in place of the look-ups' own folder.
    keep_in: Option<PathBuf>,
    ofac: Option<ListConfig>,
    ofac_non_sdn: Option<ListConfig>,
    eu: Option<ListConfig>,
    uk: Option<ListConfig>,
}

impl Config {
    fn lists(&self) -> Result<Vec<(&'static Publisher, &ListConfig)>, SetupError> {
        let all = [
            (&ofac::SDN, &self.ofac),
            (&ofac::NON_SDN, &self.ofac_non_sdn),
            (&eu::EU, &self.eu),
            (&uk::UK, &self.uk),
        ];
        let lists: Vec<_> = all
            .into_iter()
            .filter_map(|(publisher, list)| Some((publisher, list.as_ref()?)))
            .collect();
        if lists.is_empty() {
            return Err(SetupError::new(
                "sanctions",
                "add a table for a list: ofac, ofac_non_sdn, eu or uk",
            ));
        }
        Ok(lists)
    }

    /// The lists that are read from the operator's files, if any is.
    pub(crate) fn without_downloads(&self) -> Result<Option<Self>, SetupError> {
        let has_files = self.lists()?.iter().any(|(_, list)| list.has_files());
        let [ofac, ofac_non_sdn, eu, uk] = [&self.ofac, &self.ofac_non_sdn, &self.eu, &self.uk]
            .map(|list| list.clone().filter(ListConfig::has_files));
        Ok(has_files.then_some(Self { keep_in: None, ofac, ofac_non_sdn, eu, uk }))
    }
}

pub(crate) struct Sanctions {
    keepers: Vec<Arc<Keeper>>,
    /// Stops the refreshing when it is dropped.
    _refreshers: JoinSet<()>,
}

impl Sanctions {
    pub(crate) async fn open(config: &Config, shared: &Shared) -> Result<Self, SetupError> {
        let keep_in = config.keep_in.as_deref().or(shared.folder.as_deref());
        let mut opening = Vec::new();
        for (publisher, list) in config.lists()? {
            opening.push(Keeper::open(publisher, list, keep_in, shared));
        }
        let keepers: Vec<_> = try_join_all(opening).await?.into_iter().map(Arc::new).collect();
        let refreshers = keepers.iter().map(|keeper| Arc::clone(keeper).keep_fresh()).collect();
        Ok(Self { keepers, _refreshers: refreshers })
    }

    pub(crate) fn screen(
        &self,
        request: &ScreenSanctions,
        receipts: &mut Receipts,
    ) -> Result<Screening, ToolError> {
        let mut screening = Screening::default();
        let mut searched_any = false;
        for keeper in &self.keepers {
            match keeper.edition() {
                Ok(edition) => {
                    search(keeper.list(), &edition, request, &mut screening, receipts);
                    searched_any = true;
                }
                Err(why) => {
                    screening.gaps.push(format!("the {} is not loaded: {why}", keeper.list()))
                }
            }
        }
        if searched_any {
            Ok(screening)
        } else {
            Err(ToolError::Unavailable(screening.gaps.join("; ")))
        }
    }
}

/// Downloads or reads each list afresh, and keeps none. Gives its table, and its size or fault.
pub(crate) async fn count_entries(
    config: &Config,
    shared: &Shared,
) -> Result<Vec<(&'static str, Result<usize, String>)>, SetupError> {
    let mut counts = Vec::new();
    for (publisher, list) in config.lists()? {
        let edition = Keeper::open(publisher, list, None, shared).await?.edition();
        counts.push((publisher.setting, edition.map(|edition| edition.index.entries())));
    }
    Ok(counts)
}

fn search(
    list: &str,
    edition: &Edition,
    request: &ScreenSanctions,
    screening: &mut Screening,
    receipts: &mut Receipts,
) {
    let found = edition.index.candidates(request);
    let source = receipts.keep(Record::Lookup(LookupReply {
        service: list.to_owned(),
        query: json!(request).to_string(),
        fetched_at: edition.as_of,
        sha256: edition.sha256.clone(),
        reply: json!(found).to_string(),
    }));
    let cite = |listing: &Listing| Cited::new(listing.clone(), source.clone());
    screening.candidates.extend(found.into_iter().map(cite));
    if edition.is_stale() {
        let date = TimeZone::UTC.to_datetime(edition.as_of).date();
        screening
            .gaps
            .push(format!("our copy of the {list} dates from {date}, and lacks later entries"));
    }
}

/// Adds a value that the list's many rows for one entry may repeat or leave blank.
fn add(values: &mut Vec<String>, value: impl AsRef<str>) {
    let value = value.as_ref().trim();
    let full = values.len() >= MAX_VALUES_PER_ENTRY;
    if !full && !value.is_empty() && !values.iter().any(|known| known == value) {
        values.push(value.to_owned());
    }
}

/// The numbers in free text such as `INN: 7700000001; OGRN 1020000000001`.
fn numbers_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split([' ', ',', ';', ':', '(', ')', '\n']);
    words.filter(|word| word.contains(|c: char| c.is_ascii_digit()))
}
