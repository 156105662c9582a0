//! Finds and decodes QR codes.

use std::ops::Range;

use image::GrayImage;
use kurbo::{Affine, Rect, Vec2};
use rxing::{
    BarcodeFormat, BinaryBitmap, DecodeHints, Luma8LuminanceSource, common::HybridBinarizer,
    multi::MultipleBarcodeReader, qrcode::cpp_port::QrReader,
};

use super::grey;

/// The smallest code has this many modules to a side.
const FEWEST_MODULES: u32 = 21;
/// A picture smaller than this may have one pixel to a module, and is enlarged to it.
const COMFORTABLE_SIDE: u32 = 400;
/// A code is often cropped to its edge, and the decoder needs white around it.
const QUIET_ZONE: usize = 16;
/// The decoder tells black from white in squares of this side.
const BLOCK: usize = 8;
const LIGHTEST_SEAM: u8 = 160;

#[derive(Clone)]
pub(crate) struct Code {
    pub payload: String,
    /// In the picture's pixels.
    pub area: Rect,
}

/// For a code that was drawn as shapes. Grey seams between its modules would be taken for white.
pub(crate) fn find_drawn(mut image: GrayImage) -> Vec<Code> {
    for pixel in image.iter_mut() {
        *pixel = if *pixel < LIGHTEST_SEAM { 0 } else { u8::MAX };
    }
    find(&image)
}

pub(crate) fn find(image: &GrayImage) -> Vec<Code> {
    let (width, height) = image.dimensions();
    if width.min(height) < FEWEST_MODULES {
        return Vec::new();
    }
    let zoom = (COMFORTABLE_SIDE / width.max(height)).max(1);
    let enlarged = (zoom > 1).then(|| grey::enlarged(image, width * zoom, height * zoom));
    let image = enlarged.as_ref().unwrap_or(image);
    let Some((columns, rows)) = without_margins(image) else { return Vec::new() };
    let origin = Vec2::new(columns.start as f64, rows.start as f64);
    let Some(source) = bordered(image, columns, rows) else { return Vec::new() };
    let hints = DecodeHints {
        TryHarder: Some(true),
        PossibleFormats: Some([BarcodeFormat::QR_CODE].into()),
        ..DecodeHints::default()
    };
    let found = QrReader
        .decode_multiple_with_hints(&mut BinaryBitmap::new(HybridBinarizer::new(source)), &hints);
    let back = Affine::scale(1.0 / f64::from(zoom))
        * Affine::translate(origin - Vec2::splat(QUIET_ZONE as f64));
    let code = |result: &rxing::RXingResult| {
        let corners = result
            .getPoints()
            .iter()
            .map(|corner| back * kurbo::Point::new(corner.x.into(), corner.y.into()));
        let area =
            corners.map(|corner| Rect::from_points(corner, corner)).reduce(|a, b| a.union(b))?;
        Some(Code { payload: result.getText().into(), area })
    };
    found.unwrap_or_default().iter().filter_map(code).collect()
}

/// The columns and rows between white margins, in whole blocks of the decoder's, which then sees
/// the same ones. `None` if all is white.
fn without_margins(image: &GrayImage) -> Option<(Range<usize>, Range<usize>)> {
    let width = image.width() as usize;
    let (mut darkest_in_column, mut darkest_in_row) = (vec![u8::MAX; width], Vec::new());
    for row in image.chunks(width) {
        darkest_in_column
            .iter_mut()
            .zip(row)
            .for_each(|(darkest, &it)| *darkest = it.min(*darkest));
        darkest_in_row.push(row.iter().fold(u8::MAX, |darkest, &it| it.min(darkest)));
    }
    let inked = |darkest: &[u8]| {
        let is_ink = |&level: &u8| level < u8::MAX;
        let (first, last) = (darkest.iter().position(is_ink)?, darkest.iter().rposition(is_ink)?);
        Some(first / BLOCK * BLOCK..(last + 1).next_multiple_of(BLOCK).min(darkest.len()))
    };
    inked(&darkest_in_column).zip(inked(&darkest_in_row))
}

fn bordered(
    image: &GrayImage,
    columns: Range<usize>,
    rows: Range<usize>,
) -> Option<Luma8LuminanceSource> {
    let (width, height) = (columns.len() + 2 * QUIET_ZONE, rows.len() + 2 * QUIET_ZONE);
    let mut pixels = vec![u8::MAX; width * height];
    let sources = image.chunks(image.width() as usize).skip(rows.start).take(rows.len());
    for (row, source) in pixels.chunks_mut(width).skip(QUIET_ZONE).zip(sources) {
        row[QUIET_ZONE..][..columns.len()].copy_from_slice(&source[columns.clone()]);
    }
    Luma8LuminanceSource::new(pixels, width as u32, height as u32).ok()
}
