//! What letters look like, and the word lists that they are held against.

mod word_set;

pub use countersign_letters::glyphs;

pub use self::word_set::Words;
