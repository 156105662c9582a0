//! Records what a page draws.

use countersign_agents::message::Channel;
use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, SoftMask, TransformExt, font::GlyphRun,
        interpret_page,
    },
    hayro_syntax::page::Page,
    kurbo::{BezPath, Rect},
};

use super::glyph::{Glyph, Stems};

struct Recorder<'s>(Vec<Glyph>, &'s mut Stems);

pub(super) fn record<'a>(
    page: &Page<'a>,
    cache: &InterpreterCache<'a>,
    stems: &mut Stems,
) -> Vec<Glyph> {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut context = Context::new(
        page.initial_transform(true).to_kurbo(),
        area,
        cache,
        page.xref(),
        InterpreterSettings::default(),
    );
    let mut recorder = Recorder(Vec::new(), stems);
    interpret_page(page, &mut context, &mut recorder);
    recorder.0
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.0.extend(Glyph::of_run(run, props.transform, self.0.len(), Channel::Page, self.1));
    }
    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
