//! A layout, known by the words that stand in the same place on every invoice.

use serde::{Deserialize, Serialize};

use crate::{digest::short_key, message::Bounds, prelude::*};

/// Places are in thousandths of the page, and may be off by this many.
const SLACK: u16 = 15;
/// Fewer landmarks than this could be shared by chance.
const FEWEST: usize = 4;
/// So many in common settle it, however much else has moved with the number of lines.
const ENOUGH: usize = 8;

/// The key of some words, and their left and top edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmark(u32, u16, u16);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmarks(pub Vec<Landmark>);

impl Landmark {
    pub fn new(words: &str, bounds: Bounds) -> Self {
        Self(short_key(words) as u32, (bounds.left * 1e3) as u16, (bounds.top * 1e3) as u16)
    }

    fn is_like(self, other: Self) -> bool {
        self.0 == other.0 && self.1.abs_diff(other.1) <= SLACK && self.2.abs_diff(other.2) <= SLACK
    }
}

impl Landmarks {
    pub fn are_telling(&self) -> bool {
        self.0.len() >= FEWEST
    }

    /// Whether that page is set in this layout.
    pub fn fit(&self, page: &Self) -> bool {
        self.are_enough(self.shared_with(page).0.len())
    }

    /// As [`Self::fit`], wherever on the page the words have moved to.
    pub fn fit_loosely(&self, page: &Self) -> bool {
        self.are_enough(self.0.iter().filter(|own| page.0.iter().any(|it| it.0 == own.0)).count())
    }

    fn are_enough(&self, shared: usize) -> bool {
        shared >= self.0.len().div_ceil(2).clamp(FEWEST, ENOUGH)
    }

    /// Sorts pages into layouts, and keeps of each what all its pages have in common.
    pub(super) fn layouts_of<'a>(pages: impl Iterator<Item = &'a Self>) -> Vec<Self> {
        let mut layouts: Vec<Self> = Vec::new();
        for page in pages {
            match layouts.iter_mut().find(|layout| layout.fit(page)) {
                Some(layout) => *layout = layout.shared_with(page),
                None => layouts.push(page.clone()),
            }
        }
        layouts
    }

    fn shared_with(&self, other: &Self) -> Self {
        let is_shared = |own: &Landmark| other.0.iter().any(|it| it.is_like(*own));
        Self(self.0.iter().copied().filter(is_shared).collect())
    }
}
