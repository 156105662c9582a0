//! Writes the PDFs that Countersign hands to people. A form is one A4 page, whatever it is given.
//!
//! Internal to Countersign: nothing here is a stable API.

mod authorisation;
mod callback;
mod form;
mod page;
mod pdf;
mod remittance;
#[cfg(test)]
mod tests;
mod typeface;

use countersign_domain::tools::documents::{CallbackSheet, Envelope};

pub use self::remittance::Remittance;

/// The case that a sheet belongs to.
pub struct Heading<'a> {
    pub case_id: &'a str,
    pub organisation: Option<&'a str>,
    pub invoice_number: Option<&'a str>,
    /// The dossier's leading sentence.
    pub reason: &'a str,
}

#[derive(Debug, thiserror::Error)]
#[error("the PDF could not be written: {0}")]
pub struct WriteError(String);

/// The script and the record of a call that confirms an account.
pub fn callback_sheet(heading: &Heading, sheet: &CallbackSheet) -> Result<Vec<u8>, WriteError> {
    pdf::write(&[callback::lay_out(heading, sheet)])
}

/// A draft payment authorisation. It has no force: people sign in Countersign.
pub fn payment_authorisation(
    heading: &Heading,
    envelope: &Envelope,
) -> Result<Vec<u8>, WriteError> {
    pdf::write(&[authorisation::lay_out(heading, envelope)])
}

/// What to send to a payee, so that they can tell which invoices a payment settles.
pub fn remittance_advice(remittance: &Remittance) -> Result<Vec<u8>, WriteError> {
    pdf::write(&remittance::lay_out(remittance))
}
