//! The shapes and pictures of a page, and what they do to whatever lies at a point.

use std::{cell::Cell, rc::Rc};

use hayro::hayro_interpret::FillRule;
use kurbo::{Affine, BezPath, Point, Rect, Shape};

use super::inset::Picture;

/// Red, green and blue, from 0 to 1.
pub(super) type Colour = [f32; 3];

const WHITE: Colour = [1.0; 3];
/// Less than a tenth of what lies beneath shows through this.
const OPAQUE: f32 = 0.9;
/// The page is divided into this many cells each way, so that a point meets few layers.
const CELLS: usize = 16;
/// Steps that one page may take, since every glyph could lie under every shape.
const EFFORT: usize = 100_000_000;

/// An area: a rectangle, less whatever lies outside a path.
#[derive(Clone)]
pub(super) struct Region {
    pub bounds: Rect,
    path: Option<Rc<(BezPath, FillRule)>>,
}

pub(super) enum Fill {
    Colour(Colour),
    /// With the transform from the page to its pixels.
    Picture(Rc<Picture>, Affine),
    /// A gradient, a pattern or a blend.
    Unknown,
}

pub(super) struct Layer {
    pub order: usize,
    pub shape: Region,
    pub clip: Region,
    pub fill: Fill,
    pub opacity: f32,
    /// False where a mask, a pattern or a blend lets what is beneath show through.
    pub solid: bool,
}

pub(super) struct Layers {
    page: Rect,
    all: Vec<Layer>,
    cells: Vec<Vec<usize>>,
    effort: Cell<usize>,
}

impl Region {
    pub(super) fn rectangle(bounds: Rect) -> Self {
        Self { bounds, path: None }
    }

    pub(super) fn path(path: BezPath, rule: FillRule) -> Self {
        Self { bounds: path.control_box(), path: Some(Rc::new((path, rule))) }
    }

    /// Of several paths only the innermost is kept, so the result errs on the large side.
    pub(super) fn within(self, outer: &Self) -> Self {
        Self {
            bounds: self.bounds.intersect(outer.bounds),
            path: self.path.or_else(|| outer.path.clone()),
        }
    }
}

impl Layers {
    pub(super) fn new(page: Rect) -> Self {
        Self { page, all: Vec::new(), cells: vec![Vec::new(); CELLS * CELLS], effort: Cell::new(0) }
    }

    pub(super) fn add(&mut self, layer: Layer) {
        let bounds = layer.shape.bounds.intersect(layer.clip.bounds);
        let ((left, top), (right, bottom)) =
            (self.cell(bounds.origin()), self.cell((bounds.x1, bounds.y1).into()));
        if self.spend(CELLS * (right.abs_diff(left) + 1) * (bottom.abs_diff(top) + 1)) {
            for row in top..=bottom {
                (left..=right)
                    .for_each(|column| self.cells[row * CELLS + column].push(self.all.len()));
            }
            self.all.push(layer);
        }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.effort.get() > EFFORT
    }

    pub(super) fn contains(&self, region: &Region, point: Point) -> bool {
        let inside = |(path, rule): &(BezPath, FillRule)| {
            let winding = if self.spend(path.elements().len()) { path.winding(point) } else { 0 };
            if *rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
        };
        region.bounds.contains(point) && region.path.as_deref().is_none_or(inside)
    }

    /// Whether something painted after `order` hides this point.
    pub(super) fn cover(&self, point: Point, order: usize) -> bool {
        let later =
            self.near(point).take_while(|layer| layer.order > order).filter(|layer| layer.solid);
        let mut showing = 1.0;
        later.filter_map(|layer| self.paint(layer, point)).any(|(_, opacity)| {
            showing *= 1.0 - opacity;
            showing <= 1.0 - OPAQUE
        })
    }

    /// Whether an opaque patch of at least a letter's size was painted over this area.
    pub(super) fn has_patch_over(&self, area: Rect, order: usize, letter: f64) -> bool {
        let later = self.all.iter().rev().take_while(|layer| layer.order > order);
        let mut patches = later
            .filter(|layer| layer.solid && layer.opacity >= OPAQUE && layer.shape.path.is_none());
        patches.any(|layer| {
            let is_opaque =
                !matches!(&layer.fill, Fill::Picture(picture, _) if picture.has_transparency());
            is_opaque && layer.shape.bounds.intersect(area).size().min_side() >= letter
        })
    }

    /// The colour at this point before `order` was painted, where it can be known.
    pub(super) fn backdrop(&self, point: Point, order: usize) -> Option<Colour> {
        let earlier = self.near(point).skip_while(|layer| layer.order >= order);
        let (mut seen, mut showing) = ([0.0; 3], 1.0);
        for (colour, opacity) in
            earlier.filter_map(|layer| self.paint(layer, point)).chain([(Some(WHITE), 1.0)])
        {
            let colour = colour?;
            (0..3).for_each(|channel| seen[channel] += colour[channel] * opacity * showing);
            showing *= 1.0 - opacity;
            if showing <= f32::EPSILON {
                break;
            }
        }
        Some(seen)
    }

    /// The layers that may reach a point, topmost first.
    fn near(&self, point: Point) -> impl Iterator<Item = &Layer> {
        let (column, row) = self.cell(point);
        let indices = self.cells[row * CELLS + column].iter().rev();
        indices.take_while(|_| self.spend(1)).map(|&index| &self.all[index])
    }

    fn paint(&self, layer: &Layer, point: Point) -> Option<(Option<Colour>, f32)> {
        (self.contains(&layer.shape, point) && self.contains(&layer.clip, point)).then(|| {
            match &layer.fill {
                Fill::Colour(colour) => (Some(*colour), layer.opacity),
                Fill::Picture(picture, to_pixels) => {
                    let (grey, opacity) = picture.sample(*to_pixels * point);
                    (Some([grey; 3]), opacity * layer.opacity)
                }
                Fill::Unknown => (None, layer.opacity),
            }
        })
    }

    fn cell(&self, point: Point) -> (usize, usize) {
        let index = |fraction: f64| ((fraction * CELLS as f64) as usize).min(CELLS - 1);
        (index(point.x / self.page.width()), index(point.y / self.page.height()))
    }

    fn spend(&self, steps: usize) -> bool {
        self.effort.set(self.effort.get().saturating_add(steps));
        !self.is_exhausted()
    }
}
