//! Finds the separate marks in a picture: whatever stands out from its own surroundings.

use image::GrayImage;
use kurbo::Rect;

/// The background is judged afresh in each square of this side, for shadows and dark bands.
const BLOCK: usize = 48;
const SAMPLE_STEP: usize = 5;
const LEAST_CONTRAST: u8 = 36;
const LOWEST_MARK: f64 = 3.0;

/// A stretch of ink in one row of pixels, and the mark that it belongs to.
struct Stroke {
    start: usize,
    end: usize,
    mark: usize,
}

/// Marks that grow downwards and join, as a disjoint-set forest.
#[derive(Default)]
struct Forest {
    parents: Vec<usize>,
    bounds: Vec<Rect>,
}

/// The box around each connected mark, in pixels.
pub(super) fn find(image: &GrayImage) -> Vec<Rect> {
    let width = (image.width() as usize).max(1);
    let mut forest = Forest::default();
    let mut above = Vec::new();
    for (band_index, band) in image.chunks(width * BLOCK).enumerate() {
        let papers: Vec<_> =
            (0..width).step_by(BLOCK).map(|left| paper(band, width, left)).collect();
        for (row, y) in band.chunks(width).zip(band_index * BLOCK..) {
            let mut strokes = strokes(row, &papers);
            forest.grow(&above, &mut strokes, y as f64);
            above = strokes;
        }
    }
    let roots = forest.bounds.iter().enumerate().filter(|&(mark, _)| forest.parents[mark] == mark);
    roots.map(|(_, &bounds)| bounds).filter(|mark| mark.size().max_side() >= LOWEST_MARK).collect()
}

/// The darkest and lightest values that count as background in one block.
fn paper(band: &[u8], width: usize, left: usize) -> (u8, u8) {
    let rows = band.chunks(width).step_by(SAMPLE_STEP);
    let (mut samples, mut count) = ([0; BLOCK.div_ceil(SAMPLE_STEP).pow(2)], 0);
    for row in rows {
        for &pixel in row[left..width.min(left + BLOCK)].iter().step_by(SAMPLE_STEP) {
            samples[count] = pixel;
            count += 1;
        }
    }
    let samples = &mut samples[..count];
    let (darkest, lightest) =
        samples.iter().fold((u8::MAX, 0), |(low, high), &it| (it.min(low), it.max(high)));
    let background =
        if darkest == lightest { darkest } else { *samples.select_nth_unstable(count / 2).1 };
    let strongest = (background - darkest).max(lightest - background);
    let margin = LEAST_CONTRAST.max(strongest / 5 * 2);
    (background.saturating_sub(margin), background.saturating_add(margin))
}

fn strokes(row: &[u8], papers: &[(u8, u8)]) -> Vec<Stroke> {
    let mut strokes: Vec<Stroke> = Vec::new();
    for (block, (pixels, &(darkest, lightest))) in row.chunks(BLOCK).zip(papers).enumerate() {
        let is_ink = |pixel: u8| (pixel < darkest) | (pixel > lightest);
        // Most of a page is blank. With no early exit, this looks at many pixels at once.
        if !pixels.iter().fold(false, |found, &pixel| found | is_ink(pixel)) {
            continue;
        }
        for (_, x) in pixels.iter().zip(block * BLOCK..).filter(|(pixel, _)| is_ink(**pixel)) {
            match strokes.last_mut() {
                Some(stroke) if stroke.end == x => stroke.end += 1,
                _ => strokes.push(Stroke { start: x, end: x + 1, mark: 0 }),
            }
        }
    }
    strokes
}

impl Forest {
    fn grow(&mut self, mut above: &[Stroke], strokes: &mut [Stroke], y: f64) {
        for stroke in strokes {
            while above.first().is_some_and(|upper| upper.end < stroke.start) {
                above = &above[1..];
            }
            let area = Rect::new(stroke.start as f64, y, stroke.end as f64, y + 1.0);
            let mut touching = above.iter().take_while(|upper| upper.start <= stroke.end);
            let mark = match touching.next() {
                Some(upper) => self.root(upper.mark),
                None => {
                    self.parents.push(self.bounds.len());
                    self.bounds.push(area);
                    self.bounds.len() - 1
                }
            };
            for upper in touching {
                let other = self.root(upper.mark);
                self.parents[other] = mark;
                self.bounds[mark] = self.bounds[mark].union(self.bounds[other]);
            }
            self.bounds[mark] = self.bounds[mark].union(area);
            stroke.mark = mark;
        }
    }

    fn root(&mut self, mut mark: usize) -> usize {
        while self.parents[mark] != mark {
            self.parents[mark] = self.parents[self.parents[mark]];
            mark = self.parents[mark];
        }
        mark
    }
}
