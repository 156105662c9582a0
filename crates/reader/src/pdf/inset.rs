//! The pictures on a page, each decoded and read once however many pages show it.

use std::{borrow::Cow, cell::OnceCell, collections::HashMap, rc::Rc};

use hayro::hayro_interpret::{CacheKey, Image, ImageData, LumaData, Paint};
use image::GrayImage;
use kurbo::{Affine, Point, Rect};

use super::layers::Region;
use crate::{
    canvas::Phrase,
    picture::{self, Ocr, PAGE_PIXELS, Scan, file, qr},
};

/// Decoded pixels kept for later pages, and those that one page may hold.
const PIXELS_KEPT: usize = 32 << 20;
const PIXELS_ON_A_PAGE: usize = 256 << 20;
/// Letters higher than this many points are a heading or a wordmark.
pub(super) const TALLEST_LETTER: f64 = 15.0;
/// No account can be legible in a picture narrower than this, in points.
const NARROWEST_TEXT: f64 = 50.0;
/// In pixels, however far a page stretches a picture.
const LONGEST_SIDE: f64 = 8_000.0;

pub(super) struct Picture {
    grey: GrayImage,
    alpha: Option<GrayImage>,
    on_paper: OnceCell<GrayImage>,
    codes: OnceCell<Vec<qr::Code>>,
    phrases: OnceCell<Result<Vec<Phrase>, String>>,
}

/// A picture where a page shows it.
pub(super) struct Inset {
    pub picture: Rc<Picture>,
    /// From its pixels to the page.
    pub transform: Affine,
    pub bounds: Rect,
    pub clip: Region,
    pub order: usize,
}

#[derive(Default)]
pub(super) struct Pictures {
    decoded: HashMap<u128, Rc<Picture>>,
    pixels: usize,
}

impl Pictures {
    pub(super) fn turn_page(&mut self) {
        if self.pixels > PIXELS_KEPT {
            *self = Self::default();
        }
    }

    pub(super) fn decode(&mut self, image: &Image) -> Result<Rc<Picture>, String> {
        let stream = match image {
            Image::Stencil(stencil) => stencil.stream(),
            Image::Raster(raster) => raster.stream(),
        };
        // Inline pictures of one size have the same key, whatever they show.
        let key = stream.dict().obj_id().map(|_| image.cache_key());
        if let Some(known) = key.and_then(|key| self.decoded.get(&key)) {
            return Ok(Rc::clone(known));
        }
        file::check_pixels((image.width(), image.height()))?;
        if self.pixels > PIXELS_ON_A_PAGE {
            return Err(format!(
                "its pictures are past the limit of {} million pixels",
                PIXELS_ON_A_PAGE >> 20
            ));
        }
        let picture = Rc::new(Picture::decode(image).ok_or("a picture on it cannot be decoded")?);
        self.pixels += picture.grey.len();
        self.decoded.extend(key.map(|key| (key, Rc::clone(&picture))));
        Ok(picture)
    }
}

fn grey(data: LumaData) -> Option<GrayImage> {
    GrayImage::from_raw(data.width, data.height, data.data)
        .filter(|image| image.width() > 0 && image.height() > 0)
}

impl Picture {
    fn decode(image: &Image) -> Option<Self> {
        let (mut colour, mut alpha) = (None, None);
        match image {
            Image::Stencil(stencil) => stencil.with_stencil(
                |mask, paint| {
                    let ink =
                        if let Paint::Color(ink) = paint { ink.to_rgba().to_rgba8()[1] } else { 0 };
                    colour =
                        GrayImage::from_raw(mask.width, mask.height, vec![ink; mask.data.len()]);
                    alpha = grey(mask);
                },
                None,
            ),
            Image::Raster(raster) => raster.with_rgba(
                |data, mask| {
                    colour = match data {
                        ImageData::Luma(data) => grey(data),
                        ImageData::Rgb(data) => Some(picture::grey::in_place_of_rgb(
                            (data.width, data.height),
                            data.data,
                        )),
                    };
                    alpha = mask
                        .and_then(grey)
                        .filter(|mask| mask.iter().any(|&alpha| alpha < u8::MAX));
                },
                None,
            ),
        }
        let colour = colour.filter(|image| image.width() > 0 && image.height() > 0)?;
        // A mask may be finer than its colours, and then the text is in the mask.
        let (width, height) =
            alpha.iter().chain([&colour]).max_by_key(|image| image.len())?.dimensions();
        let fit = |image: GrayImage| match image.dimensions() == (width, height) {
            true => image,
            false => picture::grey::enlarged(&image, width, height),
        };
        Some(Self {
            grey: fit(colour),
            alpha: alpha.map(fit),
            on_paper: OnceCell::new(),
            codes: OnceCell::new(),
            phrases: OnceCell::new(),
        })
    }

    pub(super) fn area(&self) -> Rect {
        picture::size(&self.grey).to_rect()
    }

    pub(super) fn has_transparency(&self) -> bool {
        self.alpha.is_some()
    }

    /// The lightness and the opacity of a pixel, from 0 to 1.
    pub(super) fn sample(&self, at: Point) -> (f32, f32) {
        let (x, y) =
            ((at.x as u32).min(self.grey.width() - 1), (at.y as u32).min(self.grey.height() - 1));
        let level = |image: &GrayImage| f32::from(image[(x, y)][0]) / f32::from(u8::MAX);
        (level(&self.grey), self.alpha.as_ref().map_or(1.0, level))
    }

    pub(super) fn codes(&self) -> &[qr::Code] {
        self.codes.get_or_init(|| qr::find(self.flattened()))
    }

    fn flattened(&self) -> &GrayImage {
        let Some(alpha) = &self.alpha else { return &self.grey };
        self.on_paper.get_or_init(|| file::flatten(&self.grey, alpha))
    }
}

impl Inset {
    /// What the picture says, in its own pixels.
    pub(super) fn phrases(&self, ocr: &Ocr) -> Result<&[Phrase], &String> {
        if self.bounds.size().max_side() < NARROWEST_TEXT {
            return Ok(&[]);
        }
        let as_stored = || {
            let tallest = TALLEST_LETTER / self.transform.determinant().abs().sqrt();
            Scan::of(Cow::Borrowed(self.picture.flattened()), tallest).read_inset(ocr)
        };
        let read = || {
            let pixels = self.picture.area().area().min(2.0 * PAGE_PIXELS);
            let most = LONGEST_SIDE / self.bounds.size().max_side();
            let per_point = (pixels / self.bounds.area()).sqrt().min(most);
            let [a, b, c, d, ..] = self.transform.as_coeffs();
            let is_as_stored =
                a > 0.0 && (0.8..1.25).contains(&(d / a)) && b.abs() + c.abs() < a / 100.0;
            if is_as_stored {
                return as_stored();
            }
            let as_shown = Affine::scale(per_point)
                * Affine::translate(-self.bounds.origin().to_vec2())
                * self.transform;
            let shown =
                picture::warp(self.picture.flattened(), as_shown, self.bounds.size() * per_point);
            let phrases = Scan::new(shown, TALLEST_LETTER * per_point).read_inset(ocr)?;
            if phrases.is_empty() {
                // It may be upright in itself, and turned to run along a margin.
                return as_stored();
            }
            Ok(phrases.iter().map(|phrase| phrase.moved(as_shown.inverse())).collect())
        };
        self.picture.phrases.get_or_init(read).as_deref()
    }
}
