//! Reduces text to the letters that it is compared by. The build does so to the agents'
//! vocabularies, and the agents to what they read.
//!
//! Internal to Countersign: nothing here is a stable API.

#![no_std]

extern crate alloc;

pub mod caption;
pub mod glyphs;
pub mod prose;

/// A text's first bytes, as a number that sorts as the text does.
#[inline]
pub fn head(text: &str) -> u64 {
    text.bytes().zip((0..8).rev()).map(|(byte, place)| u64::from(byte) << (8 * place)).sum()
}
