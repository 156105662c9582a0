//! Turns a picture so that its text is upright and level.

use std::f64::consts::FRAC_PI_2;

use image::{DynamicImage, GrayImage};
use kurbo::{Affine, Point, Rect, Size};

use super::lettering::Lettering;

/// A slope below this, in radians, moves a word by less than a third of a line across a page.
const LEAST_SLOPE: f64 = 0.005;
/// Fewer letters than this say too little of which way they run.
const LEAST_LETTERS: usize = 40;

#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    /// Clockwise.
    quarter_turns: u8,
    slope: f64,
}

impl Pose {
    /// The pose that rights these marks, and their lettering once it is righted.
    pub(super) fn find(marks: &[Rect], size: Size, tallest: f64) -> (Self, Lettering) {
        let turned = |quarter_turns| {
            let transform = Self { quarter_turns, slope: 0.0 }.transform(size);
            let marks = marks.iter().map(|&mark| transform.transform_rect_bbox(mark).round());
            (quarter_turns, Lettering::of(marks.collect(), tallest))
        };
        let (upright, sideways) = (turned(0), turned(1));
        let is_sideways = sideways.1.letters() > LEAST_LETTERS.max(2 * upright.1.letters());
        let (turns, lettering) = if is_sideways { sideways } else { upright };
        let (quarter_turns, lettering) =
            if lettering.is_upside_down() { turned(turns + 2) } else { (turns, lettering) };
        let slope =
            Some(lettering.slope()).filter(|slope| slope.abs() >= LEAST_SLOPE).unwrap_or(0.0);
        (Self { quarter_turns, slope }, lettering)
    }

    pub(super) fn size(self, size: Size) -> Size {
        if self.quarter_turns % 2 == 1 { Size::new(size.height, size.width) } else { size }
    }

    /// From a picture of this size to the righted one.
    pub(super) fn transform(self, size: Size) -> Affine {
        let turn = Affine::rotate(f64::from(self.quarter_turns) * FRAC_PI_2 - self.slope);
        Affine::translate(self.size(size).to_vec2() / 2.0)
            * turn
            * Affine::translate(size.to_vec2() / -2.0)
    }

    pub(crate) fn apply(self, image: DynamicImage) -> DynamicImage {
        let turned = match self.quarter_turns {
            1 => image.rotate90(),
            2 => image.rotate180(),
            3 => image.rotate270(),
            _ => image,
        };
        if self.slope == 0.0 {
            return turned;
        }
        let turned = turned.into_luma8();
        let size = super::size(&turned);
        warp(&turned, Self { quarter_turns: 0, ..self }.transform(size), size).into()
    }
}

/// Redraws a picture under a transform, on white.
pub(crate) fn warp(image: &GrayImage, transform: Affine, size: Size) -> GrayImage {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let (pixels, back): (&[u8], _) = (image, transform.inverse());
    let [step_x, step_y, ..] = back.as_coeffs();
    let mut warped = GrayImage::from_pixel(
        (size.width as u32).max(1),
        (size.height as u32).max(1),
        [u8::MAX].into(),
    );
    let row_length = warped.width() as usize;
    for (row, line) in warped.chunks_mut(row_length).zip(0..) {
        let Point { mut x, mut y } = back * Point::new(0.5, f64::from(line) + 0.5) - (0.5, 0.5);
        for pixel in row {
            let (left, top) = (x as usize, y as usize);
            if x >= 0.0 && y >= 0.0 && left < width - 1 && top < height - 1 {
                let (across, down, at) = (x - left as f64, y - top as f64, top * width + left);
                let upper = pixels[at] as f64 * (1.0 - across) + pixels[at + 1] as f64 * across;
                let lower = pixels[at + width] as f64 * (1.0 - across)
                    + pixels[at + width + 1] as f64 * across;
                *pixel = (upper * (1.0 - down) + lower * down + 0.5) as u8;
            }
            (x, y) = (x + step_x, y + step_y);
        }
    }
    warped
}
