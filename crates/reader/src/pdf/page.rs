//! Reads one page: its text first, and then whatever only its pixels can tell.

use std::sync::LazyLock;

use countersign_domain::message::{Bounds, Channel, Document, Place, Span};
use hayro::hayro_syntax::{Pdf, page::Page};
use image::DynamicImage;
use kurbo::{Affine, Point, Rect};

use super::{
    annotations,
    glyph::UNMAPPED,
    inset::Inset,
    layout, raster,
    scene::{Caches, Scene},
    sight,
};
use crate::{
    canvas::{Canvas, Phrase},
    picture::{Ocr, Scan, qr},
};

/// The most places on a page that are drawn to look for a QR code.
const CODE_REGIONS: usize = 16;
/// The smallest QR code that a phone could read, in points.
const SMALLEST_CODE: f64 = 20.0;
/// The height of a small letter, in points.
const LETTER: f64 = 5.0;
/// Outlines with only square corners are not counted as letters, so a row may run on this far.
const MARGIN: f64 = 24.0;
/// More pictures than this over half of a page are the tiles of one scan.
const TILES: usize = 8;

/// hayro draws nothing of a layer that is switched off, and asks a file's catalogue which are.
static WITHOUT_LAYERS: LazyLock<Option<Pdf>> = LazyLock::new(|| {
    let file = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
        2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n\
        3 0 obj<</Type/Page/Parent 2 0 R>>endobj\ntrailer<</Root 1 0 R>>";
    Pdf::new(file.as_bytes().to_vec()).ok()
});

/// A page whose text has been read.
struct Reading<'p, 'a> {
    page: &'p Page<'a>,
    scene: Scene,
    canvas: Canvas,
    spans: Vec<Span>,
    /// Where glyphs are drawn whose font does not say what they are.
    unmapped: Option<Rect>,
}

pub(super) fn text<'a>(page: &Page<'a>, number: u32, caches: &mut Caches<'a>) -> Vec<Span> {
    Reading::new(page, number, caches).spans
}

pub(super) fn read<'a>(
    page: &Page<'a>,
    caches: &mut Caches<'a>,
    ocr: &Ocr,
    document: &mut Document,
) {
    let mut reading = Reading::new(page, document.pages.len() as u32 + 1, caches);
    let mut faults = Vec::from_iter(reading.scene.fault.take());
    // Without OCR, the pixels of a page that has no pictures tell no more than its shapes do.
    if reading.is_scan() && (!reading.scene.insets.is_empty() || ocr.available().is_ok()) {
        raster::scan(page).read_page(
            reading.scene.area.size(),
            reading.spans.is_empty(),
            ocr,
            document,
        );
    } else {
        document.pages.push(reading.canvas.size);
        faults.extend(reading.read_pictured_text(ocr));
        reading.read_codes();
    }
    faults.dedup();
    document.gaps.extend(faults.into_iter().map(|why| reading.canvas.gap(why)));
    document.spans.append(&mut reading.spans);
}

/// The page as the reviewer sees it, righted if it was righted to be read.
pub(super) fn show(page: &Page) -> DynamicImage {
    let reading = Reading::new(page, 1, &mut Caches::default());
    let shown = raster::show(page);
    if reading.is_scan() && reading.spans.is_empty() {
        raster::scan(page).pose.apply(shown)
    } else {
        shown
    }
}

impl<'p, 'a> Reading<'p, 'a> {
    fn new(page: &'p Page<'a>, number: u32, caches: &mut Caches<'a>) -> Self {
        let mut scene = Scene::record(page, page.xref(), caches);
        annotations::add_patches(page, &mut scene);
        sight::judge(&mut scene);
        let mut glyphs = std::mem::take(&mut scene.glyphs);
        let canvas = Canvas::new(number, scene.area.size());
        let mut switched_off = Vec::new();
        if page.xref().has_optional_content_groups()
            && let Some(plain) = &*WITHOUT_LAYERS
        {
            switched_off =
                sight::switched_off(&glyphs, Scene::record(page, plain.xref(), caches).glyphs);
        }
        let unmapped = layout::take_unmapped(&mut glyphs);
        let mut spans = layout::spans(glyphs, canvas);
        spans.extend(layout::spans(switched_off, canvas));
        spans.extend(annotations::spans(page, canvas, &spans));
        Self { page, scene, canvas, spans, unmapped }
    }

    fn visible_text(&self) -> impl Iterator<Item = Bounds> {
        let drawn = self.spans.iter().filter(|span| {
            span.hidden.is_none() && matches!(span.channel, Channel::Page | Channel::Annotation)
        });
        drawn.filter_map(|span| match &span.place {
            Place::Page(on) if !on.words.is_empty() && !span.text.contains(UNMAPPED) => {
                Some(on.bounds)
            }
            _ => None,
        })
    }

    /// Whether the page is nothing but pixels. A patched picture is read apart from its patch, so
    /// that what lies under the patch is seen too.
    fn is_scan(&self) -> bool {
        let Scene { insets, layers, tracery, .. } = &self.scene;
        let largest = insets.iter().max_by(|a, b| a.bounds.area().total_cmp(&b.bounds.area()));
        let is_patched = || {
            largest.is_some_and(|inset| layers.has_patch_over(inset.bounds, inset.order, LETTER))
        };
        let has_content =
            || largest.is_some() || self.unmapped.is_some() || tracery.outlined_text().is_some();
        self.visible_text().next().is_none() && has_content() && (self.is_tiled() || !is_patched())
    }

    fn is_tiled(&self) -> bool {
        let Scene { insets, area, .. } = &self.scene;
        insets.len() > TILES
            && insets.iter().map(|inset| inset.bounds.area()).sum::<f64>() > area.area() / 2.0
    }

    /// Reads the text in pictures, outlines and unmapped fonts, and returns the causes of gaps.
    fn read_pictured_text(&mut self, ocr: &Ocr) -> Vec<String> {
        let (mut read, mut faults) = (Vec::new(), Vec::new());
        let is_tiled = self.is_tiled();
        for inset in self.scene.insets.iter().filter(|_| !is_tiled) {
            match inset.phrases(ocr) {
                Ok(phrases) => {
                    read.extend(phrases.iter().flat_map(|phrase| {
                        sight::of_phrase(phrase, inset, &self.scene, self.canvas)
                    }))
                }
                Err(why) => faults.push(why.clone()),
            }
        }
        match self.read_drawn_text(ocr) {
            Ok(spans) => {
                let in_pictures: Vec<_> = read.iter().filter_map(place).collect();
                read.extend(spans.into_iter().filter(|span| !repeats(span, &in_pictures)));
            }
            Err(why) => faults.push(why),
        }
        if !read.is_empty() {
            // OCR would only repeat the page's own text, with mistakes.
            let drawn: Vec<_> = self.visible_text().collect();
            self.spans.extend(
                read.into_iter().filter(|span| span.hidden.is_some() || !repeats(span, &drawn)),
            );
        }
        faults
    }

    /// The text that shows only once the page is drawn. It is no error to miss what may be artwork.
    fn read_drawn_text(&self, ocr: &Ocr) -> Result<Vec<Span>, String> {
        let is_tiled = self.is_tiled();
        let regions = [
            self.scene.tracery.outlined_text(),
            self.unmapped.map(|area| (area, true)),
            is_tiled.then_some((self.scene.area, false)),
        ];
        let whole = regions.into_iter().flatten().reduce(|a, b| (a.0.union(b.0), a.1 || b.1));
        let Some((region, must_be_read)) = whole else { return Ok(Vec::new()) };
        let missed = |why, matters| if matters { Err(why) } else { Ok(Vec::new()) };
        if !is_tiled && let Err(why) = ocr.available() {
            return missed(why, must_be_read || self.is_scan());
        }

        let region = region.inflate(MARGIN, LETTER).intersect(self.scene.area);
        let (image, to_page) = raster::for_ocr(self.page, region);
        let scan = Scan::new(image, f64::MAX);
        let span = |phrase: &Phrase| self.canvas.span(phrase.moved(to_page), Channel::Ocr);
        match scan.read_all(ocr) {
            Ok(phrases) => Ok(phrases.iter().filter_map(span).collect()),
            Err(why) => missed(why, must_be_read || is_tiled && scan.lettering.must_be_read()),
        }
    }

    fn read_codes(&mut self) {
        let mut codes = Vec::new();
        for inset in
            self.scene.insets.iter().filter(|inset| inset.bounds.size().min_side() >= SMALLEST_CODE)
        {
            codes.extend(inset.picture.codes().iter().map(|code| self.pictured_code(code, inset)));
        }
        for region in self.scene.tracery.possible_codes().into_iter().take(CODE_REGIONS) {
            let (image, to_page) = raster::for_codes(self.page, region);
            codes.extend(qr::find_drawn(image).iter().map(|code| self.code(code, to_page)));
        }
        codes.dedup_by(|a, b| a.text == b.text && a.hidden == b.hidden);
        self.spans.append(&mut codes);
    }

    fn code(&self, code: &qr::Code, to_page: Affine) -> Span {
        self.canvas.block(&code.payload, to_page.transform_rect_bbox(code.area), Channel::Qr)
    }

    fn pictured_code(&self, code: &qr::Code, inset: &Inset) -> Span {
        // Not the centre, which an emblem may honestly cover.
        let inner = code.area.inset(-code.area.size().min_side() / 4.0);
        let probes =
            [inner.origin(), Point::new(inner.x1, inner.y1)].map(|probe| inset.transform * probe);
        let hidden = sight::out_of_view(
            &probes,
            &inset.clip,
            inset.order,
            &self.scene.layers,
            self.scene.area,
        );
        Span { hidden, ..self.code(code, inset.transform) }
    }
}

fn place(span: &Span) -> Option<Bounds> {
    if let Place::Page(on) = &span.place { Some(on.bounds) } else { None }
}

/// Whether every word of a span lies where text has been read already.
fn repeats(span: &Span, known: &[Bounds]) -> bool {
    let Place::Page(on) = &span.place else { return false };
    on.words.iter().all(|word| {
        let middle = word.bounds.top.midpoint(word.bounds.bottom);
        known
            .iter()
            .any(|known| known.overlaps(Bounds { top: middle, bottom: middle, ..word.bounds }))
    })
}
