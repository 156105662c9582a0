//! Draws a page, or part of one, into pixels.

use hayro::{
    RenderCache, RenderSettings,
    hayro_interpret::{InterpreterSettings, TransformExt},
    hayro_syntax::page::Page,
    kurbo::{Affine, Rect},
    vello_cpu::{
        Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit,
        color::palette::css::WHITE,
    },
};
use image::RgbaImage;

/// The longer side of a page as the reviewer sees it, in pixels: A4 at 150 dpi.
const SHOWN_SIDE: f64 = 1754.0;

pub(super) fn area(page: &Page) -> Rect {
    let (width, height) = page.render_dimensions();
    Rect::new(0.0, 0.0, width.into(), height.into())
}

pub(crate) fn show(page: &Page) -> RgbaImage {
    let area = area(page);
    draw(page, area, SHOWN_SIDE / area.size().max_side())
}

/// This region of the page, at `scale` pixels to the point.
pub(super) fn draw(page: &Page, region: Rect, scale: f64) -> RgbaImage {
    let [width, height] =
        [region.width(), region.height()].map(|side| ((side * scale).round() as u16).max(1));
    let transform = Affine::scale(scale)
        * Affine::translate(-region.origin().to_vec2())
        * page.initial_transform(true).to_kurbo();
    let mut context = RenderContext::new(width, height);
    hayro::render_into(
        page,
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &RenderSettings::default(),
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
    RgbaImage::from_raw(width.into(), height.into(), pixmap.data_as_u8_slice().to_vec())
        .unwrap_or_default()
}
