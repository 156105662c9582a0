//! Finds and decodes QR codes.

use image::GrayImage;
use kurbo::{Affine, Rect};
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
    let source = match zoom {
        1 => bordered(image),
        _ => bordered(&grey::enlarged(image, width * zoom, height * zoom)),
    };
    let Some(source) = source else { return Vec::new() };
    let hints = DecodeHints {
        TryHarder: Some(true),
        PossibleFormats: Some([BarcodeFormat::QR_CODE].into()),
        ..DecodeHints::default()
    };
    let found = QrReader
        .decode_multiple_with_hints(&mut BinaryBitmap::new(HybridBinarizer::new(source)), &hints);
    let back = Affine::scale(1.0 / f64::from(zoom))
        * Affine::translate((-(QUIET_ZONE as f64), -(QUIET_ZONE as f64)));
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

fn bordered(image: &GrayImage) -> Option<Luma8LuminanceSource> {
    let inner = image.width() as usize;
    let (width, height) = (inner + 2 * QUIET_ZONE, image.height() as usize + 2 * QUIET_ZONE);
    let mut pixels = vec![u8::MAX; width * height];
    for (row, source) in pixels.chunks_mut(width).skip(QUIET_ZONE).zip(image.chunks(inner)) {
        row[QUIET_ZONE..][..inner].copy_from_slice(source);
    }
    Luma8LuminanceSource::new(pixels, width as u32, height as u32).ok()
}
