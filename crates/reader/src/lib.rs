//! From bytes to a [`Message`]: mail, PDFs, images, XML and archives.
//!
//! Internal to Countersign: nothing here is a stable API.

use countersign_agents::message::Message;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    /// Whether to run `tesseract` on pictures.
    pub ocr: bool,
}

/// Never fails: what cannot be read comes back as a document with a gap.
pub fn read(_original: &[u8], _options: &Options) -> Message {
    Message::default()
}

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("there is no such page")]
    NoSuchPage,
}

/// A PNG of one page (counted from 1) of the document with this digest, wherever it is wrapped.
pub fn render(_original: &[u8], _sha256: &str, _page: u32) -> Result<Vec<u8>, RenderError> {
    Err(RenderError::NoSuchPage)
}
