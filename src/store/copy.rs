//! Copying a store, row by row.
