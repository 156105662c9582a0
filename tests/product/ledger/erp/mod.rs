//! Keeping in step with an ERP.

mod books;
mod connectors;
mod exports;
mod imports;
