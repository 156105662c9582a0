//! Prepares a picture for OCR: dark ink on even white, with no ruled lines.
//!
//! Tesseract takes one threshold for a whole page, and skips text that a box touches. Lengths are
//! in pixels, for letters of the height that it is given.

use image::GrayImage;

/// The background is sampled at this interval, and is the median of so many samples each way.
const STEP: usize = 6;
const REACH_ACROSS: usize = 20;
const REACH_DOWN: usize = 7;
/// How much darker than its background, as a share of it, a pixel is to become white, and black.
const GRAIN: f32 = 0.1;
const FULL_INK: f32 = 0.75;
/// On a background darker than this, what is much lighter is ink too.
const DARK: u8 = 160;
const MUCH_LIGHTER: u8 = 50;
const INK: u8 = 190;
const SHORTEST_RULE: usize = 90;
const THICKEST_RULE: usize = 9;
/// A rule's blurred or ragged edge reaches this far, and would be read as an underscore.
const BLUR: usize = 2;

pub(super) fn clean(image: &mut GrayImage) {
    let width = image.width() as usize;
    level(image, width);
    erase_rules(image, width);
}

fn level(pixels: &mut [u8], width: usize) {
    let samples = pixels
        .chunks(width)
        .step_by(STEP)
        .map(|row| row.iter().step_by(STEP).copied().collect::<Vec<_>>());
    let rows: Vec<_> = samples.map(|row| medians(&row, REACH_ACROSS)).collect();
    let column = |x| rows.iter().map(|row| row[x]).collect::<Vec<u8>>();
    let columns: Vec<_> =
        (0..width.div_ceil(STEP)).map(|x| medians(&column(x), REACH_DOWN)).collect();
    let shades: Vec<[u8; 256]> =
        (0..=u8::MAX).map(|paper| std::array::from_fn(|pixel| shade(pixel as u8, paper))).collect();
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        for (pixels, column) in row.chunks_mut(STEP).zip(&columns) {
            let shades = &shades[usize::from(column[y / STEP])];
            for pixel in pixels {
                *pixel = shades[*pixel as usize];
            }
        }
    }
}

fn medians(values: &[u8], reach: usize) -> Vec<u8> {
    let mut window = Vec::new();
    let median = |centre: usize| {
        let near = &values[centre.saturating_sub(reach)..values.len().min(centre + reach + 1)];
        near.clone_into(&mut window);
        *window.select_nth_unstable(near.len() / 2).1
    };
    (0..values.len()).map(median).collect()
}

fn shade(pixel: u8, paper: u8) -> u8 {
    let ink = if paper < DARK && pixel > paper + MUCH_LIGHTER {
        f32::from(pixel - paper) / f32::from(u8::MAX - paper)
    } else {
        f32::from(paper.saturating_sub(pixel)) / f32::from(paper.max(MUCH_LIGHTER))
    };
    ((1.0 - (ink - GRAIN) / (FULL_INK - GRAIN)) * f32::from(u8::MAX)) as u8
}

/// Whitens what is long one way and thin the other, which spares a letter that a rule crosses.
fn erase_rules(pixels: &mut [u8], width: usize) {
    let height = pixels.len() / width;
    let (mut across, mut down) = (vec![0; pixels.len()], vec![0; pixels.len()]);
    (0..height).for_each(|y| measure_runs(pixels, y * width..(y + 1) * width, 1, &mut across));
    (0..width).for_each(|x| measure_runs(pixels, x..pixels.len(), width, &mut down));
    for at in (0..pixels.len()).filter(|&at| across[at] > 0) {
        let (short, long) =
            (usize::from(across[at].min(down[at])), usize::from(across[at].max(down[at])));
        if long >= SHORTEST_RULE && (short <= THICKEST_RULE || short >= SHORTEST_RULE) {
            pixels[at] = u8::MAX;
            let thickness = if across[at] > down[at] { &down } else { &across };
            let steps = (1..=BLUR).flat_map(|step| [step, step * width]);
            for near in steps.flat_map(|step| [at.wrapping_sub(step), at + step]) {
                if thickness.get(near).is_some_and(|&run| usize::from(run) <= THICKEST_RULE) {
                    pixels[near] = u8::MAX;
                }
            }
        }
    }
}

/// Writes, for each inked pixel of one row or column, the length of the run that it is in.
fn measure_runs(pixels: &[u8], line: std::ops::Range<usize>, stride: usize, lengths: &mut [u8]) {
    let mut at = line.start;
    while at < line.end {
        let start = at;
        while at < line.end && pixels[at] < INK {
            at += stride;
        }
        if at > start {
            let length = u8::try_from((at - start) / stride).unwrap_or(u8::MAX);
            (start..at).step_by(stride).for_each(|inked| lengths[inked] = length);
        }
        at += stride;
    }
}
