//! Records what a page draws, in the order in which it draws it.

use std::rc::Rc;

use countersign_domain::message::Channel;
use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, FillRule, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, Paint, RenderContent, SoftMask, TransformExt,
        font::GlyphRun, interpret_page, pattern::Pattern,
    },
    hayro_syntax::{page::Page, xref::XRef},
};
use kurbo::{Affine, BezPath, PathEl, Rect, Shape, Stroke, StrokeOpts};

use super::{
    glyph::{Glyph, Stems},
    inset::{Inset, Pictures},
    layers::{Colour, Fill, Layer, Layers, Region},
    raster,
    tracery::Tracery,
};
use crate::limits;

/// A shape thinner than this many points is a rule, which neither hides text nor lies behind it.
const THINNEST_SHAPE: f64 = 1.5;
/// A line at least this wide is a bar, which can do both.
const THINNEST_BAR: f64 = 4.0;
const LONGEST_BAR: usize = 16;
const TOLERANCE: f64 = 0.1;

/// What the pages of one PDF share.
#[derive(Default)]
pub(super) struct Caches<'a> {
    fonts: InterpreterCache<'a>,
    stems: Stems,
    pictures: Pictures,
}

/// How a stretch of glyphs was painted.
pub(super) struct Ink {
    pub glyphs: std::ops::Range<usize>,
    /// `None` for a pattern or a blend.
    pub colour: Option<Colour>,
    pub opacity: f32,
    pub clip: Region,
}

pub(super) struct Scene {
    pub area: Rect,
    pub glyphs: Vec<Glyph>,
    pub inks: Vec<Ink>,
    pub layers: Layers,
    pub insets: Vec<Inset>,
    pub tracery: Tracery,
    /// Why some of the page is missing from this record.
    pub fault: Option<String>,
}

/// What the enclosing transparency groups do to a mark.
#[derive(Clone, Copy)]
struct Blending {
    opacity: f32,
    masked: bool,
    mode: BlendMode,
}

struct Recorder<'s> {
    scene: Scene,
    stems: &'s mut Stems,
    pictures: &'s mut Pictures,
    channel: Channel,
    order: usize,
    clips: Vec<Region>,
    groups: Vec<Blending>,
}

impl Scene {
    /// `layers_from` says which optional layers are switched off.
    pub(super) fn record<'a>(
        page: &Page<'a>,
        layers_from: &'a XRef,
        caches: &mut Caches<'a>,
    ) -> Self {
        let area = raster::area(page);
        let (layers, tracery) = (Layers::new(area), Tracery::new(area));
        let scene = Self {
            area,
            glyphs: Vec::new(),
            inks: Vec::new(),
            layers,
            insets: Vec::new(),
            tracery,
            fault: None,
        };
        let Caches { fonts, stems, pictures } = caches;
        pictures.turn_page();
        let mut recorder = Recorder {
            scene,
            stems,
            pictures,
            channel: Channel::Page,
            order: 0,
            clips: Vec::new(),
            groups: Vec::new(),
        };
        for (render_content, channel) in [
            (RenderContent::PAGE, Channel::Page),
            (RenderContent::ANNOTATIONS, Channel::Annotation),
        ] {
            let settings = InterpreterSettings { render_content, ..InterpreterSettings::default() };
            let mut context = Context::new(
                page.initial_transform(true).to_kurbo(),
                area,
                fonts,
                layers_from,
                settings,
            );
            recorder.channel = channel;
            recorder.clips.clear();
            interpret_page(page, &mut context, &mut recorder);
        }
        recorder.scene
    }
}

impl Blending {
    const NONE: Self = Self { opacity: 1.0, masked: false, mode: BlendMode::Normal };

    fn and(self, opacity: f32, masked: bool, mode: BlendMode) -> Self {
        let mode = if mode == BlendMode::Normal { self.mode } else { mode };
        Self { opacity: self.opacity * opacity, masked: self.masked || masked, mode }
    }

    fn is_solid(self) -> bool {
        !self.masked && self.mode == BlendMode::Normal
    }
}

impl Recorder<'_> {
    /// Counts one more mark, and says whether the page is still within its limit.
    fn advance(&mut self) -> bool {
        self.order += 1;
        let within = self.order + self.scene.glyphs.len() <= limits::MARKS_ON_A_PAGE;
        if !within {
            self.scene.fault.get_or_insert_with(|| {
                format!("it is past the limit of {} marks on a page", limits::MARKS_ON_A_PAGE)
            });
        }
        within
    }

    fn clip(&self) -> Region {
        self.clips.last().cloned().unwrap_or(Region::rectangle(self.scene.area))
    }

    fn blending(&self) -> Blending {
        self.groups.last().copied().unwrap_or(Blending::NONE)
    }

    /// The colour of a mark, where it is one plain colour, and how it is blended.
    fn paint(&self, props: &DrawProps) -> (Option<Colour>, Blending) {
        let blending = self.blending().and(1.0, props.soft_mask.is_some(), props.blend_mode);
        match &props.paint {
            Paint::Color(colour) => {
                let [red, green, blue, alpha] = colour.to_rgba().components();
                (
                    blending.is_solid().then_some([red, green, blue]),
                    blending.and(alpha, false, BlendMode::Normal),
                )
            }
            Paint::Pattern(pattern) => match &**pattern {
                Pattern::Shading(shading) => {
                    (None, blending.and(shading.opacity, false, BlendMode::Normal))
                }
                Pattern::Tiling(_) => (None, Blending { masked: true, ..blending }),
            },
        }
    }

    fn add_layer(&mut self, shape: Region, fill: Fill, blending: Blending) {
        if shape.bounds.size().min_side() >= THINNEST_SHAPE && blending.opacity > 0.0 {
            let (order, clip) = (self.order, self.clip());
            self.scene.layers.add(Layer {
                order,
                shape,
                clip,
                fill,
                opacity: blending.opacity,
                solid: blending.is_solid(),
            });
        }
    }

    fn add_shape(&mut self, shape: Region, props: &DrawProps) {
        let (colour, blending) = self.paint(props);
        self.add_layer(shape, colour.map_or(Fill::Unknown, Fill::Colour), blending);
    }
}

/// The area inside a path, as a plain rectangle where it is one.
fn region(path: BezPath, rule: FillRule) -> Region {
    let bounds = path.control_box();
    let is_rectangle = path.elements().len() <= 6 && path.area().abs() >= bounds.area() * 0.999;
    if is_rectangle { Region::rectangle(bounds) } else { Region::path(closed(&path), rule) }
}

/// Filling closes each figure, and winding numbers are right only if that is spelt out.
fn closed(path: &BezPath) -> BezPath {
    let figures = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let figures = figures.filter(|figure| matches!(figure[0], PathEl::MoveTo(_)));
    figures.flat_map(|figure| figure.iter().copied().chain([PathEl::ClosePath])).collect()
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if !self.advance() {
            return;
        }
        let (colour, blending) = self.paint(&props);
        let opacity = if matches!(mode, DrawMode::Invisible) { 0.0 } else { blending.opacity };
        let start = self.scene.glyphs.len();
        let Self { scene, stems, order, channel, .. } = self;
        Glyph::append_run(&mut scene.glyphs, run, props.transform, *order, *channel, stems);
        self.scene.inks.push(Ink {
            glyphs: start..self.scene.glyphs.len(),
            colour,
            opacity,
            clip: self.clip(),
        });
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if !self.advance() {
            return;
        }
        let path = props.transform * path;
        match mode {
            DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) => {
                self.scene.tracery.add_path(&path, true);
                self.add_shape(region(path, *rule), &props);
            }
            DrawMode::Stroke(stroke) => {
                self.scene.tracery.add_path(&path, false);
                let width =
                    f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt();
                let reach = self.scene.area.size().max_side();
                let is_plain = path.elements().len() <= LONGEST_BAR && stroke.dash_array.is_empty();
                if is_plain
                    && (THINNEST_BAR..reach).contains(&width)
                    && self.scene.area.inflate(reach, reach).contains_rect(path.control_box())
                {
                    let style = Stroke::new(width).with_caps(stroke.line_cap);
                    let bar = kurbo::stroke(&path, &style, &StrokeOpts::default(), TOLERANCE);
                    self.add_shape(region(bar, FillRule::NonZero), &props);
                }
            }
            DrawMode::Invisible => {}
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let stated = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let shape = region(props.transform * stated.to_path(TOLERANCE), FillRule::NonZero);
        let bounds = shape.bounds;
        if !self.advance() || !bounds.is_finite() || bounds.is_zero_area() {
            return;
        }
        self.scene.tracery.add_dot(bounds);
        match self.pictures.decode(&image) {
            Ok(picture) => {
                let decoded = picture.area();
                let transform = props.transform
                    * Affine::scale_non_uniform(
                        stated.width() / decoded.width(),
                        stated.height() / decoded.height(),
                    );
                self.add_layer(
                    shape,
                    Fill::Picture(Rc::clone(&picture), transform.inverse()),
                    self.blending(),
                );
                self.scene.insets.push(Inset {
                    picture,
                    transform,
                    bounds,
                    clip: self.clip(),
                    order: self.order,
                });
            }
            Err(why) => self.scene.fault = Some(why),
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(region(clip.path.clone(), clip.fill).within(&self.clip()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        mode: BlendMode,
    ) {
        self.groups.push(self.blending().and(opacity, mask.is_some(), mode));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }
}
