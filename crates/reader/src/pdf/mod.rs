//! PDFs. Only this module knows hayro.

mod annotations;
mod glyph;
mod inset;
mod layers;
mod layout;
mod objects;
mod page;
mod raster;
mod revisions;
mod scene;
mod sight;
mod tracery;

use countersign_domain::message::Document;
use hayro::hayro_syntax::{self, DecryptionError, LoadPdfError};
use image::DynamicImage;

use crate::{limits, picture::Ocr};

const LONGEST_PRODUCER: usize = 200;

pub(crate) struct Pdf(hayro_syntax::Pdf);

impl Pdf {
    /// A file with only an owner's password opens like any other.
    pub(crate) fn open(bytes: Vec<u8>) -> Result<Self, String> {
        hayro_syntax::Pdf::new(bytes).map(Self).map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
                "it is locked with a password".into()
            }
            LoadPdfError::Decryption(_) => "it is encrypted".into(),
            LoadPdfError::Invalid => "it is a damaged PDF".into(),
        })
    }

    pub(crate) fn pages(&self) -> usize {
        self.0.pages().len()
    }

    pub(crate) fn producer(&self) -> Option<String> {
        let written = crate::text::decode(self.0.metadata().producer.as_ref()?, None);
        Some(written.chars().filter(|c| !c.is_control()).take(LONGEST_PRODUCER).collect())
    }

    /// Adds its pages to the document. The error is the cause of a gap; what was read is kept.
    pub(crate) fn read(&self, ocr: &Ocr, document: &mut Document) -> Result<(), String> {
        let (pages_before, spans_before) = (document.pages.len(), document.spans.len());
        limits::check_pages(pages_before + self.pages())?;
        let mut caches = scene::Caches::default();
        for page in self.0.pages().iter() {
            page::read(page, &mut caches, ocr, document);
        }
        let gone =
            revisions::spans(&self.0, pages_before as u32 + 1, &document.spans[spans_before..])?;
        document.spans.extend(gone);
        objects::check_complete(&self.0)
    }

    pub(crate) fn embedded_files(&self) -> impl Iterator<Item = Vec<u8>> {
        objects::embedded_files(&self.0)
    }

    pub(crate) fn show(&self, index: usize) -> Option<DynamicImage> {
        self.0.pages().get(index).map(page::show)
    }
}
