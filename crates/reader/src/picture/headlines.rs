//! Reads again the lines of large type that tesseract passed over. It takes a page to have one size
//! of type, and a title often holds the invoice's number. A fraudster could set an account in one.

use image::{GrayImage, imageops};
use kurbo::{Affine, Rect};

use super::{LETTER_HEIGHT, Lettering, Ocr, marks, resized, size};
use crate::canvas::Phrase;

/// Letters this much higher than the page's usual ones may be passed over.
const LARGE: f64 = 1.4;
/// Each costs a run of OCR.
const MOST_ON_A_PAGE: usize = 12;
/// These may be a total in a box, or mere artwork, so more of them hold nothing.
const MOST_LONE_WORDS: usize = 4;
/// The margin around such a word, in heights. A wider one would take in its box.
const CLOSE: f64 = 0.2;

/// `page` is upright and clean, and `phrases` were read from it, from the top down.
pub(super) fn add_missed(
    phrases: &mut Vec<Phrase>,
    page: &GrayImage,
    ocr: &Ocr,
) -> Result<(), String> {
    let marks = marks::find(page);
    let (lettering, lone_words) =
        (Lettering::of(marks.clone(), f64::MAX), Lettering::lone_words(marks));
    let large = LARGE * lettering.height().unwrap_or(f64::MAX);
    let is_read = |row: Rect| words(phrases).any(|word| row.contains(word.center()));
    let is_missed = |&(row, height): &(Rect, f64)| height >= large && !is_read(row);
    let missed: Vec<_> = lettering.rows().filter(is_missed).take(MOST_ON_A_PAGE + 1).collect();
    if missed.len() > MOST_ON_A_PAGE {
        return Err(format!("it has more than {MOST_ON_A_PAGE} lines of type too large for OCR"));
    }
    let lines =
        missed.into_iter().map(|(row, height)| (row, row.inflate(height, height / 2.0), height));
    let lone = lone_words.rows().filter(is_missed).take(MOST_LONE_WORDS);
    let lone = lone.map(|(row, height)| (row, row.inflate(CLOSE * height, CLOSE * height), height));
    for (row, area, height) in Vec::from_iter(lines.chain(lone)) {
        let area = area.intersect(size(page).to_rect()).round();
        let [left, top, width, depth] =
            [area.x0, area.y0, area.width(), area.height()].map(|it| it as u32);
        let zoom = LETTER_HEIGHT / height;
        let read =
            ocr.read(&resized(imageops::crop_imm(page, left, top, width, depth).to_image(), zoom))?;
        // What is mostly guesses is a logo, unless it is a figure: tesseract doubts most of those.
        let mut words = read.phrases.iter().flat_map(|phrase| &phrase.words);
        let is_figure =
            |word: &str| 2 * word.bytes().filter(u8::is_ascii_digit).count() > word.len();
        if read.sure > read.doubtful || words.any(|(word, _)| is_figure(word)) {
            let to_page = Affine::scale(zoom.recip()).then_translate(area.origin().to_vec2());
            let is_above = |phrase: &&Phrase| phrase.words.iter().all(|(_, word)| word.y0 < row.y1);
            let place = phrases.iter().take_while(is_above).count();
            phrases.splice(place..place, read.phrases.iter().map(|phrase| phrase.moved(to_page)));
        }
    }
    Ok(())
}

fn words(phrases: &[Phrase]) -> impl Iterator<Item = Rect> {
    phrases.iter().flat_map(|phrase| &phrase.words).map(|(_, area)| *area)
}
