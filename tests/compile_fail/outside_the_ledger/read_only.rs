//! Whoever is handed the store to read cannot write to it.

use countersign_store::{ReadOnly, Reader, Store};

fn write(read_only: &ReadOnly, reader: &Reader) {
    let _ = Store::write;
    // E0599: named `write` found for struct `ReadOnly`
    let _ = ReadOnly::write;
    // E0616: field `0` of struct `ReadOnly` is private
    let _ = &read_only.0;
    // E0616: field `store` of struct `Reader` is private
    let _ = &reader.store;
}
