//! Every page and every wrapping of a message is accounted for.

mod bundles;
pub(crate) mod files;
mod wrappings;
