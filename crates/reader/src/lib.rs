//! From bytes to a [`Message`]: mail, PDFs, images, XML and archives.
//!
//! Internal to Countersign: nothing here is a stable API.

mod document;
mod kind;
pub mod limits;
mod mail;
mod pdf;
mod sheet;
mod text;
mod unpack;
mod xml;

use countersign_agents::message::Message;
use serde::{Deserialize, Serialize};

use crate::unpack::{File, Unpacked};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    /// Whether to run `tesseract` on pictures.
    pub ocr: bool,
}

/// Never fails: what cannot be read comes back as a document with a gap.
pub fn read(original: &[u8], _options: &Options) -> Message {
    let Unpacked { mut mails, files, .. } = Unpacked::of(original);
    let mut documents: Vec<_> = files.iter().map(document::read).collect();
    let in_mails = mails.iter_mut().map(|mail| &mut mail.spans);
    let in_documents = documents.iter_mut().map(|document| &mut document.spans);
    in_mails.chain(in_documents).for_each(text::reveal);
    Message::new(mails, documents)
}

#[derive(Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum RenderError {
    #[error("there is no such page")]
    NoSuchPage,
    #[error("the page could not be drawn")]
    Undrawable,
}

/// A PNG of one page (counted from 1) of the document with this digest, wherever it is wrapped.
pub fn render(original: &[u8], sha256: &str, page: u32) -> Result<Vec<u8>, RenderError> {
    let file = find(original, sha256).ok_or(RenderError::NoSuchPage)?;
    let index = page.checked_sub(1).ok_or(RenderError::NoSuchPage)?;
    document::render(&file, index as usize)
}

/// The bytes of the document with this digest, wherever it is wrapped.
pub fn attachment(original: &[u8], sha256: &str) -> Option<Vec<u8>> {
    find(original, sha256).map(|file| file.bytes)
}

fn find(original: &[u8], sha256: &str) -> Option<File> {
    Unpacked::of(original).files.into_iter().find(|file| file.sha256 == sha256)
}
