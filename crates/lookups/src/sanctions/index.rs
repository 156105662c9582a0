//! Finds a list's entries by name or number, without reading them all.

use std::collections::{BTreeSet, HashMap};

use countersign_domain::{
    screening::screening_keys,
    tools::registries::{Listing, ScreenSanctions},
};

pub(super) struct Index {
    listings: Vec<Listing>,
    by_key: HashMap<String, Vec<usize>>,
}

impl Index {
    pub(super) fn new(listings: Vec<Listing>) -> Self {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (position, Listing { entity, .. }) in listings.iter().enumerate() {
            for key in screening_keys(entity.all_names(), entity.numbers()) {
                by_key.entry(key).or_default().push(position);
            }
        }
        Self { listings, by_key }
    }

    pub(super) fn entries(&self) -> usize {
        self.listings.len()
    }

    pub(super) fn candidates(&self, request: &ScreenSanctions) -> Vec<&Listing> {
        let names = request.other_names.iter().chain([&request.name]).map(String::as_str);
        let keys = screening_keys(names, request.numbers.iter().map(String::as_str));
        let found: BTreeSet<_> =
            keys.iter().filter_map(|key| self.by_key.get(key)).flatten().collect();
        found.into_iter().map(|position| &self.listings[*position]).collect()
    }
}
