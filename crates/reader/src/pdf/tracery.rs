//! Notices where a page's paths may spell something: a QR code's modules, or letters as outlines.

use std::collections::BTreeMap;

use kurbo::{Affine, BezPath, PathEl, Point, Rect};

use super::inset::TALLEST_LETTER;
use crate::picture::Lettering;

/// Short, square edges are counted in cells of this many points.
const CELL: f64 = 14.0;
const LONGEST_EDGE: f64 = 40.0;
const LARGEST_DOT: f64 = 6.0;
const EDGES_IN_A_CELL: usize = 4;
/// A code drawn with one stroke for each run of modules has the fewest edges.
const EDGES_IN_A_CODE: usize = 150;
/// Lettering is judged in pixels: this many to a point.
const PIXELS: f64 = 8.0;

pub(super) struct Tracery {
    page: Rect,
    edges: BTreeMap<(i32, i32), usize>,
    outlines: Vec<Rect>,
}

impl Tracery {
    pub(super) fn new(page: Rect) -> Self {
        Self { page, edges: BTreeMap::new(), outlines: Vec::new() }
    }

    pub(super) fn add_path(&mut self, path: &BezPath, filled: bool) {
        for figure in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            let Some(mut pen) = figure[0].end_point() else { continue };
            let (mut bounds, mut is_square) = (Rect::from_points(pen, pen), true);
            for (element, to) in
                figure[1..].iter().filter_map(|element| Some((element, element.end_point()?)))
            {
                let step = to - pen;
                let is_edge =
                    matches!(element, PathEl::LineTo(_)) && step.x.abs().min(step.y.abs()) < 0.01;
                if is_edge && step.length() <= LONGEST_EDGE {
                    self.count(pen.midpoint(to));
                }
                is_square &= is_edge;
                (bounds, pen) = (bounds.union_pt(to), to);
            }
            if filled && !is_square && !self.add_dot(bounds) && self.page.contains_rect(bounds) {
                self.outlines.push(bounds);
            }
        }
    }

    /// Counts a round module, or one that is a tiny picture, and says whether this is one.
    pub(super) fn add_dot(&mut self, bounds: Rect) -> bool {
        let is_dot =
            bounds.width() <= LARGEST_DOT && (bounds.width() - bounds.height()).abs() < 0.02;
        if is_dot {
            self.count(bounds.center());
        }
        is_dot
    }

    fn count(&mut self, at: Point) {
        if self.page.contains(at) {
            *self.edges.entry(((at.x / CELL) as i32, (at.y / CELL) as i32)).or_default() += 1;
        }
    }

    /// Regions dense enough in square edges to be a QR code.
    pub(super) fn possible_codes(&self) -> Vec<Rect> {
        let mut cells = self.edges.clone();
        cells.retain(|_, edges| *edges >= EDGES_IN_A_CELL);
        let area = |(x, y): (i32, i32)| {
            Rect::from_origin_size((f64::from(x) * CELL, f64::from(y) * CELL), (CELL, CELL))
        };
        let mut regions = Vec::new();
        while let Some((first, mut edges)) = cells.pop_first() {
            let (mut region, mut frontier) = (area(first), vec![first]);
            while let Some((x, y)) = frontier.pop() {
                for neighbour in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
                    if let Some(more) = cells.remove(&neighbour) {
                        edges += more;
                        region = region.union(area(neighbour));
                        frontier.push(neighbour);
                    }
                }
            }
            if edges >= EDGES_IN_A_CODE && region.size().min_side() >= 2.0 * CELL {
                regions.push(region.inflate(CELL, CELL).intersect(self.page));
            }
        }
        regions
    }

    /// Where outlines line up like text that could hold an account, and whether it must be read.
    pub(super) fn outlined_text(&self) -> Option<(Rect, bool)> {
        let scale = PIXELS.min(f64::from(u16::MAX) / self.page.height());
        let marks = self.outlines.iter().map(|outline| outline.scale_from_origin(scale));
        let lettering = Lettering::of(marks.collect(), TALLEST_LETTER * scale);
        let bounds = lettering.bounds().filter(|_| lettering.could_hold_an_account())?;
        Some((Affine::scale(scale.recip()).transform_rect_bbox(bounds), lettering.must_be_read()))
    }
}
