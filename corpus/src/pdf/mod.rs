//! Invoices as PDFs, in the standard fonts, which keep them small and quick to write.

mod canvas;
mod file;
mod font;
mod layout;
mod letterhead;
mod payment;
pub(crate) mod tamper;

use crate::invoice::Invoice;

pub(crate) fn print(invoice: &Invoice) -> Vec<u8> {
    layout::set(invoice, None).file.bytes()
}
