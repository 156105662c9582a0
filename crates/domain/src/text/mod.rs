//! What letters look like, and the word lists that they are held against.

pub mod glyphs;
mod word_set;

pub use self::word_set::Words;
