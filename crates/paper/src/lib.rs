//! Writes the PDFs that Countersign hands to people.
//!
//! Internal to Countersign: nothing here is a stable API.

use countersign_agents::tools::documents::CallbackSheet;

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

pub fn callback_sheet(_heading: &Heading, _sheet: &CallbackSheet) -> Result<Vec<u8>, WriteError> {
    Err(WriteError("no layout".into()))
}
