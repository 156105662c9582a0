//! Draws a page, or part of one, into pixels.

use hayro::{
    RenderCache, RenderSettings,
    hayro_interpret::{InterpreterSettings, TransformExt},
    hayro_syntax::page::Page,
    vello_cpu::{
        Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit,
        color::palette::css::WHITE,
    },
};
use image::{DynamicImage, GrayImage, RgbaImage};
use kurbo::{Affine, Rect};

use crate::picture::{PAGE_PIXELS, Scan, grey};

/// The longer side of a page as the reviewer sees it, in pixels: A4 at 150 dpi.
const SHOWN_SIDE: f64 = 1754.0;
/// Pixels to the point: 300 dpi for part of a page, and up to twice that for a small page.
const OCR_SCALE: f64 = 300.0 / 72.0;
/// Pixels to the point for a QR code drawn as shapes, and the longest side that needs.
const CODE_SCALE: f64 = 4.0;
const CODE_PIXELS: f64 = 1_600.0;
/// The renderer counts pixels in 16 bits.
const LONGEST_SIDE: f64 = 30_000.0;

#[derive(Clone, Copy, PartialEq)]
enum Glyphs {
    /// Every glyph of the page is fitted to the pixels, even outside the region.
    Sharp,
    Quick,
}

pub(super) fn area(page: &Page) -> Rect {
    let (width, height) = page.render_dimensions();
    Rect::new(0.0, 0.0, width.into(), height.into())
}

pub(super) fn show(page: &Page) -> DynamicImage {
    let area = area(page);
    let drawn = draw(page, area, SHOWN_SIDE / area.size().max_side(), Glyphs::Sharp);
    let (width, height) = size(&drawn);
    let pixels = drawn.data_as_u8_slice().to_vec();
    RgbaImage::from_raw(width, height, pixels).unwrap_or_default().into()
}

/// The whole page, with as many pixels as A4 has at 300 dpi, whatever size it claims to be.
pub(super) fn scan(page: &Page) -> Scan<'static> {
    let area = area(page);
    Scan::new(grey(page, area, affordable(area, 2.0 * OCR_SCALE), Glyphs::Sharp).0, f64::MAX)
}

pub(super) fn for_ocr(page: &Page, region: Rect) -> (GrayImage, Affine) {
    grey(page, region, affordable(region, OCR_SCALE), Glyphs::Sharp)
}

pub(super) fn for_codes(page: &Page, region: Rect) -> (GrayImage, Affine) {
    let scale = CODE_SCALE.min(CODE_PIXELS / region.size().max_side());
    grey(page, region, scale, Glyphs::Quick)
}

fn affordable(region: Rect, scale: f64) -> f64 {
    scale.min((PAGE_PIXELS / region.area()).sqrt()).min(LONGEST_SIDE / region.size().max_side())
}

/// With the transform from its pixels back to the page.
fn grey(page: &Page, region: Rect, scale: f64, glyphs: Glyphs) -> (GrayImage, Affine) {
    let drawn = draw(page, region, scale, glyphs);
    let to_page = Affine::scale(scale.recip()).then_translate(region.origin().to_vec2());
    (grey::of_pixels::<4>(size(&drawn), drawn.data_as_u8_slice()), to_page)
}

fn size(pixmap: &Pixmap) -> (u32, u32) {
    (pixmap.width().into(), pixmap.height().into())
}

/// This region of the page, at `scale` pixels to the point.
fn draw(page: &Page, region: Rect, scale: f64, glyphs: Glyphs) -> Pixmap {
    let [width, height] =
        [region.width(), region.height()].map(|side| ((side * scale).round() as u16).max(1));
    let transform = Affine::scale(scale)
        * Affine::translate(-region.origin().to_vec2())
        * page.initial_transform(true).to_kurbo();
    let is_sharp = glyphs == Glyphs::Sharp;
    let manner = RenderSettings {
        force_image_interpolation: true,
        hinting: is_sharp,
        glyph_caching: is_sharp,
        ..RenderSettings::default()
    };
    let mut context = RenderContext::new(width, height);
    hayro::render_into(
        page,
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &manner,
        &mut context,
        transform,
    );
    context.flush();
    let mut pixmap = Pixmap::new(width, height);
    let settings = RasterizerSettings {
        target_init: TargetInit::Clear(WHITE),
        ..RasterizerSettings::default()
    };
    context.render_with(&mut pixmap, &mut Resources::default(), settings);
    pixmap
}
