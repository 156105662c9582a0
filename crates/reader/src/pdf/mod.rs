//! PDFs. Only this module knows hayro.

mod glyph;
mod layout;
mod objects;
mod raster;
mod scene;

use countersign_agents::message::{Document, PageSize};
use hayro::{
    hayro_interpret::InterpreterCache,
    hayro_syntax::{LoadPdfError, Pdf},
};

pub(crate) use self::{objects::embedded_files, raster::show};
use crate::limits;

pub(crate) fn open(bytes: &[u8]) -> Result<Pdf, String> {
    Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => "it is locked with a password".into(),
        LoadPdfError::Invalid => "it is a damaged PDF".into(),
    })
}

pub(crate) fn read(pdf: &Pdf, document: &mut Document) {
    let cache = InterpreterCache::new();
    let mut stems = glyph::Stems::default();
    for (page, number) in pdf.pages().iter().take(limits::PAGES).zip(1..) {
        let (width, height) = page.render_dimensions();
        let size = PageSize { width, height };
        document.pages.push(size);
        let glyphs = scene::record(page, &cache, &mut stems);
        document.spans.extend(layout::spans(glyphs, crate::pdf::layout::Sheet { number, size }));
    }
}
