//! Decodes picture files.

use std::{collections::HashSet, io::Cursor};

use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, metadata::Orientation,
};

use crate::limits;

/// Where a TIFF's header points to its first page.
const FIRST_DIRECTORY: std::ops::Range<usize> = 4..8;
const DIRECTORY_ENTRY_BYTES: usize = 12;
/// Ink that is nowhere darker than this was meant for a dark background.
const LIGHT_INK: u8 = 200;

/// A picture file, which has several pages if it is a TIFF.
pub(crate) struct PictureFile {
    bytes: Vec<u8>,
    /// For each page of a TIFF, the header bytes that would make it the first.
    directories: Vec<[u8; 4]>,
}

impl PictureFile {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let is_tiff = image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Tiff);
        Self {
            bytes: bytes.to_vec(),
            directories: if is_tiff { directories(bytes) } else { Vec::new() },
        }
    }

    pub(crate) fn pages(&self) -> usize {
        self.directories.len().max(1)
    }

    /// One page, the way up that its EXIF data asks for.
    pub(crate) fn page(&mut self, index: usize) -> Result<DynamicImage, String> {
        if let Some(directory) = self.directories.get(index) {
            self.bytes[FIRST_DIRECTORY].copy_from_slice(directory);
        }
        let damaged = |_| "it is a damaged picture, or of a kind that cannot be decoded".to_owned();
        let reader = ImageReader::new(Cursor::new(&self.bytes)).with_guessed_format();
        let mut decoder =
            reader.map_err(Into::into).and_then(ImageReader::into_decoder).map_err(damaged)?;
        check_pixels(decoder.dimensions())?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        Ok(if image.color().has_alpha() {
            let joined = image.into_luma_alpha8();
            let (grey, alpha): (Vec<_>, Vec<_>) =
                joined.as_chunks().0.iter().map(|&[grey, alpha]| (grey, alpha)).unzip();
            flatten(
                &GrayImage::from_raw(joined.width(), joined.height(), grey).unwrap_or_default(),
                &alpha,
            )
            .into()
        } else {
            image
        })
    }
}

pub(crate) fn check_pixels((width, height): (u32, u32)) -> Result<(), String> {
    match u64::from(width) * u64::from(height) {
        0 => Err("it is an empty picture".into()),
        1..=limits::PIXELS => Ok(()),
        _ => Err(format!(
            "a picture is past the limit of {} million pixels",
            limits::PIXELS / 1_000_000
        )),
    }
}

/// Lays a picture with transparency on whichever background shows its ink.
pub(crate) fn flatten(grey: &GrayImage, alpha: &[u8]) -> GrayImage {
    let pixels = || grey.iter().zip(alpha);
    // With no early exit, this looks at many pixels at once.
    let has_dark_ink =
        pixels().fold(false, |found, (&grey, &alpha)| found | (alpha > 0) & (grey < LIGHT_INK));
    let paper = if has_dark_ink { 255 } else { 0 };
    let blend = |(&grey, &alpha): (&u8, &u8)| {
        ((grey as u16 * alpha as u16 + paper * (255 - alpha as u16)) / 255) as u8
    };
    GrayImage::from_raw(grey.width(), grey.height(), pixels().map(blend).collect())
        .unwrap_or_default()
}

/// The decoder reads a TIFF's first page alone, so the chain of pages is followed here.
fn directories(tiff: &[u8]) -> Vec<[u8; 4]> {
    let number = |bytes: &[u8]| {
        let digit = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        if tiff.starts_with(b"II") {
            bytes.iter().rfold(0, digit)
        } else {
            bytes.iter().fold(0, digit)
        }
    };
    let pointer = |at: usize| tiff.get(at..)?.first_chunk::<4>().copied();
    let chain = std::iter::successors(pointer(FIRST_DIRECTORY.start), |directory| {
        let start = number(directory);
        pointer(start + 2 + DIRECTORY_ENTRY_BYTES * number(tiff.get(start..start + 2)?))
    });
    let mut seen = HashSet::from([[0; 4]]);
    chain.take_while(|&directory| seen.insert(directory)).take(limits::PAGES + 1).collect()
}
