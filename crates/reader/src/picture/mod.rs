//! Pixels: whether they hold text, what it says, and their QR codes.

mod clean;
pub(crate) mod file;
pub(crate) mod grey;
mod headlines;
mod lettering;
mod marks;
pub(crate) mod ocr;
mod pose;
pub(crate) mod qr;

use std::borrow::Cow;

use countersign_domain::message::{Channel, Document};
use image::{DynamicImage, GrayImage, imageops::FilterType};
use kurbo::{Affine, Size};

use self::ocr::Recognised;
pub(crate) use self::{
    lettering::Lettering,
    ocr::Ocr,
    pose::{Pose, warp},
};
use crate::canvas::{Canvas, Phrase};

/// A4 at 300 dpi.
pub(crate) const PAGE_PIXELS: f64 = 8_700_000.0;
/// Tesseract reads best when letters are about this many pixels high.
const LETTER_HEIGHT: f64 = 24.0;
const GOOD_ENOUGH: std::ops::Range<f64> = 0.6..1.25;
/// Tesseract refuses a longer side.
const LONGEST_SIDE: f64 = 32_000.0;
/// A light picture with this many marks is taken for paper, however ragged they are.
const MARKS_ON_PAPER: usize = 200;
const NARROWEST_PAPER: f64 = 480.0;
const LIGHT: u8 = 140;
const PAPER_SAMPLE_STEP: usize = 97;

/// A picture that has been looked over, but not yet read.
pub(crate) struct Scan<'a> {
    image: Cow<'a, GrayImage>,
    /// From the picture as it was given to `image`.
    reduction: f64,
    pub pose: Pose,
    pub lettering: Lettering,
    looks_like_paper: bool,
}

pub(crate) fn size(image: &GrayImage) -> Size {
    Size::new(image.width().into(), image.height().into())
}

fn resized(image: GrayImage, by: f64) -> GrayImage {
    let Size { width, height } = (size(&image) * by).round();
    DynamicImage::from(image)
        .resize_exact((width as u32).max(1), (height as u32).max(1), FilterType::CatmullRom)
        .into_luma8()
}

impl<'a> Scan<'a> {
    /// Letters higher than `tallest` pixels are taken for artwork.
    pub(crate) fn new(image: GrayImage, tallest: f64) -> Self {
        Self::of(Cow::Owned(image), tallest)
    }

    pub(crate) fn of(mut image: Cow<'a, GrayImage>, tallest: f64) -> Self {
        let pixels = size(&image).area();
        let reduction =
            if pixels > 2.0 * PAGE_PIXELS { (PAGE_PIXELS / pixels).sqrt() } else { 1.0 };
        if reduction < 1.0 {
            image = Cow::Owned(resized(image.into_owned(), reduction));
        }
        let marks = marks::find(&image);
        let (pose, lettering) = Pose::find(&marks, size(&image), tallest * reduction);
        let light =
            image.iter().step_by(PAPER_SAMPLE_STEP).filter(|&&pixel| pixel >= LIGHT).count();
        let is_banner = size(&image).min_side() < NARROWEST_PAPER;
        let looks_like_paper = !is_banner
            && marks.len() >= MARKS_ON_PAPER
            && 2 * light * PAPER_SAMPLE_STEP >= image.len();
        Self { image, reduction, pose, lettering, looks_like_paper }
    }

    /// The phrases of a picture among other things, in its pixels as given. Artwork has none.
    pub(crate) fn read_inset(&self, ocr: &Ocr) -> Result<Vec<Phrase>, String> {
        if !self.lettering.could_hold_an_account() {
            return Ok(Vec::new());
        }
        self.read_all(ocr)
            .or_else(|why| if self.lettering.must_be_read() { Err(why) } else { Ok(Vec::new()) })
    }

    /// The phrases of a picture that is known to be text, in its pixels as given.
    pub(crate) fn read_all(&self, ocr: &Ocr) -> Result<Vec<Phrase>, String> {
        let back =
            (self.pose.transform(size(&self.image)) * Affine::scale(self.reduction)).inverse();
        Ok(self.recognise(ocr)?.phrases.iter().map(|phrase| phrase.moved(back)).collect())
    }

    /// Reads a picture that is all of a page of this size, and adds it to the document. The page is
    /// righted, unless other text has already been placed on it as it lies.
    pub(crate) fn read_page(&self, page: Size, righted: bool, ocr: &Ocr, document: &mut Document) {
        let pixels = size(&self.image);
        let (to_points, right) =
            (Affine::scale(page.width / pixels.width), self.pose.transform(pixels));
        let (shown, from_given, from_righted) = match righted {
            true => (self.pose.size(page), to_points * right, to_points),
            false => (page, to_points, to_points * right.inverse()),
        };
        let canvas = Canvas::new(document.pages.len() as u32 + 1, shown);
        document.pages.push(canvas.size);
        let codes = qr::find(&self.image);
        let must_be_read =
            self.lettering.must_be_read() || (self.looks_like_paper && codes.is_empty());
        if must_be_read || self.lettering.could_hold_an_account() {
            match self.recognise(ocr) {
                Ok(read) => {
                    let placed = read.phrases.iter().map(|phrase| phrase.moved(from_righted));
                    document.spans.extend(placed.filter_map(|it| canvas.span(it, Channel::Ocr)));
                    let why = "it is so blurred that an account could have been missed";
                    document.gaps.extend(read.is_blurred().then(|| canvas.gap(why.to_owned())));
                }
                Err(why) => document.gaps.extend(must_be_read.then(|| canvas.gap(why))),
            }
        }
        let place = |code: &qr::Code| {
            canvas.block(&code.payload, from_given.transform_rect_bbox(code.area), Channel::Qr)
        };
        document.spans.extend(codes.iter().map(place));
    }

    /// In the pixels of `image`, righted.
    fn recognise(&self, ocr: &Ocr) -> Result<Recognised, String> {
        let pixels = size(&self.image);
        let most = (2.0 * PAGE_PIXELS / pixels.area()).sqrt().min(LONGEST_SIDE / pixels.max_side());
        let wanted = self.lettering.height().map(|height| LETTER_HEIGHT / height);
        let zoom = wanted.filter(|zoom| !GOOD_ENOUGH.contains(zoom)).unwrap_or(1.0).min(most);
        ocr.available()?;
        let image = GrayImage::clone(&self.image);
        let image = if zoom == 1.0 { image } else { resized(image, zoom) };
        let mut image = self.pose.apply(image.into()).into_luma8();
        clean::clean(&mut image);
        let mut read = ocr.read(&image)?;
        if read.sure <= read.doubtful && self.looks_like_paper
            || 4 * (read.sure + read.doubtful) < self.lettering.letters()
        {
            return Err("its text is a picture that is too unclear to read".into());
        }
        headlines::add_missed(&mut read.phrases, &image, ocr)?;
        let unzoomed = read.phrases.iter().map(|phrase| phrase.moved(Affine::scale(zoom.recip())));
        Ok(Recognised { phrases: unzoomed.collect(), ..read })
    }
}
