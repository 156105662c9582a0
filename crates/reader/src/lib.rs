//! From bytes to a [`Message`]: mail, PDFs, images, XML, Office files and archives.
//!
//! Internal to Countersign: nothing here is a stable API.

mod armour;
mod budget;
mod canvas;
mod document;
mod kind;
pub mod limits;
mod mail;
mod office;
mod pdf;
mod picture;
pub mod sandbox;
mod signed;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod xml;

use std::panic::{self, AssertUnwindSafe};

use countersign_domain::message::Message;
use serde::{Deserialize, Serialize};

use crate::{
    budget::Budget,
    picture::Ocr,
    unpack::{File, Unpacked},
};
pub use crate::{budget::weight, mail::messages_of_mbox};

const BROKE_THE_READER: &str = "it is damaged in a way that stopped the reader";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    /// Whether to run `tesseract` on pictures.
    pub ocr: bool,
}

/// Never fails: what cannot be read comes back as a document with a gap.
pub fn read(original: &[u8], options: &Options) -> Message {
    read_with(original, &Ocr::new(options.ocr, || ()))
}

fn read_with(original: &[u8], ocr: &Ocr) -> Message {
    let (mut unpacked, mut budget) = (Unpacked::of(original), Budget::new());
    let (mut mails, mut documents) = (Vec::new(), Vec::new());
    loop {
        for mut mail in std::mem::take(&mut unpacked.mails) {
            let overrun = budget.spend_on_mail(&mut mail).err();
            overrun.into_iter().for_each(|why| unpacked.add_unread_body(why));
            mails.push(mail);
        }
        let Some(file) = unpacked.next_file() else { break };
        let mut enclosures = Vec::new();
        if let Some(document) = document::read(&file, ocr, &mut budget, &mut enclosures) {
            documents.push(document);
            budget.repeat_mails();
        }
        unpacked.add_enclosures(&file, enclosures);
    }
    if mails.is_empty() && documents.is_empty() {
        return Message::unread(original, "it holds nothing that could be read");
    }
    let in_mails = mails.iter_mut().map(|mail| &mut mail.spans);
    let in_documents = documents.iter_mut().map(|document| &mut document.spans);
    in_mails.chain(in_documents).for_each(text::reveal);
    Message::new(mails, documents)
}

/// Turns a panic in a decoder into the cause of a gap, so that the rest of the message is read.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(BROKE_THE_READER.into()))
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
    document::render(file, index as usize)
}

/// The bytes of the document with this digest, wherever it is wrapped.
pub fn attachment(original: &[u8], sha256: &str) -> Option<Vec<u8>> {
    if unpack::digest(original) == sha256 {
        return Some(original.to_vec());
    }
    find(original, sha256).map(|file| file.bytes)
}

fn find(original: &[u8], sha256: &str) -> Option<File> {
    let mut unpacked = Unpacked::of(original);
    while let Some(file) = unpacked.take(sha256).or_else(|| unpacked.next_file()) {
        if file.sha256 == sha256 {
            return Some(file);
        }
        let mut enclosures = Vec::new();
        document::read(&file, &Ocr::new(false, || ()), &mut Budget::new(), &mut enclosures);
        unpacked.add_enclosures(&file, enclosures);
    }
    None
}
