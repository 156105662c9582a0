//! A vocabulary as `build/` compiles it: sorted by key, and ready when the program starts.

use core::ops::Range;

use countersign_letters::head;

/// The expression that `build/main.rs` wrote under this name.
macro_rules! compiled {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"))
    };
}
pub(crate) use compiled;

pub(crate) struct Table<V: 'static> {
    /// One string, since the loader would have to adjust a pointer to each at every start.
    keys: &'static str,
    /// Where each key starts, and where the last ends.
    bounds: &'static [u32],
    /// The [`head`] of each key, which is searched much sooner.
    heads: &'static [u64],
    /// For each byte, and for one past the last: how many keys begin with a lower one.
    below: &'static [usize; 257],
    values: &'static [V],
}

pub(crate) struct Row<'a, V: 'static> {
    table: &'a Table<V>,
    place: usize,
    pub(crate) head: u64,
}

impl<V> Table<V> {
    pub(crate) const fn new(
        keys: &'static str,
        bounds: &'static [u32],
        heads: &'static [u64],
        below: &'static [usize; 257],
        values: &'static [V],
    ) -> Self {
        Self { keys, bounds, heads, below, values }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&'static V> {
        self.row(key).map(|row| row.value())
    }

    pub(crate) fn row(&self, key: &str) -> Option<Row<'_, V>> {
        let head = head(key);
        self.rows_from(head).take_while(|row| row.head == head).find(|row| row.key() == key)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_, V>> {
        self.rows_in(0..self.values.len())
    }

    /// Those with this head or a higher one, as far as they have its first byte.
    pub(crate) fn rows_from(&self, head: u64) -> impl Iterator<Item = Row<'_, V>> {
        let initial = usize::from(head.to_be_bytes()[0]);
        let (start, end) = (self.below[initial], self.below[initial + 1]);
        self.rows_in(start + self.heads[start..end].partition_point(|it| *it < head)..end)
    }

    fn rows_in(&self, places: Range<usize>) -> impl Iterator<Item = Row<'_, V>> {
        let heads = &self.heads[places.clone()];
        places.zip(heads).map(|(place, &head)| Row { table: self, place, head })
    }
}

impl<V> Row<'_, V> {
    pub(crate) fn key(&self) -> &'static str {
        let Table { keys, bounds, .. } = self.table;
        &keys[bounds[self.place] as usize..bounds[self.place + 1] as usize]
    }

    pub(crate) fn value(&self) -> &'static V {
        &self.table.values[self.place]
    }

    /// In how many of their first bytes its key and a text with this head agree, up to eight.
    pub(crate) fn bytes_shared_with(&self, head: u64) -> usize {
        (self.head ^ head).leading_zeros() as usize / 8
    }
}
