//! The shape of the code: which way imports run, and what cannot be compiled at all.

mod compile_fail;
mod crates;
mod imports;
mod modules;
mod names;
mod source;
mod tokens;
mod workspace;
