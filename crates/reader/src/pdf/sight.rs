//! Decides what a person looking at the page would see.

use std::collections::HashSet;

use countersign_domain::message::{Channel, Concealment, Span};
use kurbo::{Point, Rect};

use super::{
    glyph::Glyph,
    inset::Inset,
    layers::{Layers, Region},
    scene::{Ink, Scene},
};
use crate::canvas::{Canvas, Phrase};

/// Type of this size or less, in points, cannot be read on a page as large as `FULL_PAGE`.
const TINY: f64 = 3.0;
const FULL_PAGE: f64 = 792.0;
/// Type squeezed to less than this share of `TINY` in width cannot be read either.
const SQUEEZED: f64 = 0.4;
const FAINTEST_INK: f32 = 0.03;
/// The least difference from the background, in any of red, green and blue, that shows.
const LEAST_CONTRAST: f32 = 0.07;
/// From this size in points, a faint watermark shows with half of that.
const WATERMARK: f64 = 30.0;
/// A font with no shapes for this many plain letters is meant not to be seen.
const SHAPELESS_LETTERS: usize = 4;
/// Where a glyph is looked at, in ems above its baseline. A line struck through it misses some.
const PROBES: [f64; 3] = [0.1, 0.3, 0.55];

/// Marks each glyph that cannot be seen, and moves a scanner's text layer to its own channel.
pub(super) fn judge(scene: &mut Scene) {
    for ink in &scene.inks {
        let glyphs = &mut scene.glyphs[ink.glyphs.clone()];
        let letters = || glyphs.iter().filter(|glyph| glyph.character.is_ascii_alphanumeric());
        let shapeless =
            letters().count() >= SHAPELESS_LETTERS && letters().all(|glyph| glyph.blank);
        for glyph in glyphs {
            let unpainted =
                (shapeless || ink.opacity < FAINTEST_INK).then_some(Concealment::Unpainted);
            glyph.hidden = unpainted.or_else(|| concealment(glyph, ink, &scene.layers, scene.area));
        }
    }
    find_text_layer(scene);
    if scene.layers.is_exhausted() {
        scene.fault = Some("it has too many overlapping shapes to tell what they hide".into());
    }
}

fn concealment(glyph: &Glyph, ink: &Ink, layers: &Layers, page: Rect) -> Option<Concealment> {
    let middle = glyph.origin.midpoint(glyph.end());
    let probes = PROBES.map(|height| middle + glyph.up * height);
    let tiny = TINY * (page.size().max_side() / FULL_PAGE).min(1.0) + 0.01;
    let least = if glyph.size >= WATERMARK { LEAST_CONTRAST / 2.0 } else { LEAST_CONTRAST };
    let blends_in = |&probe: &Point| {
        let pair = ink.colour.zip(layers.backdrop(probe, glyph.order));
        pair.is_some_and(|(colour, behind)| {
            (0..3).all(|part| (colour[part] - behind[part]).abs() * ink.opacity < least)
        })
    };
    out_of_view(&probes, &ink.clip, glyph.order, layers, page).or_else(|| {
        if glyph.size <= tiny || glyph.em <= SQUEEZED * tiny {
            Some(Concealment::Tiny)
        } else {
            probes.iter().all(blends_in).then_some(Concealment::Camouflaged)
        }
    })
}

/// Why none of these points of a mark can be seen, whatever its colour.
pub(super) fn out_of_view(
    probes: &[Point],
    clip: &Region,
    order: usize,
    layers: &Layers,
    page: Rect,
) -> Option<Concealment> {
    if !probes.iter().any(|&probe| page.contains(probe)) {
        Some(Concealment::OffPage)
    } else if !probes.iter().any(|&probe| layers.contains(clip, probe)) {
        Some(Concealment::Clipped)
    } else {
        probes.iter().all(|&probe| layers.cover(probe, order)).then_some(Concealment::Covered)
    }
}

/// A scanner lays its text over or under the picture. On a page that is mostly real text, a
/// letterhead or a logo excuses nothing.
fn find_text_layer(scene: &mut Scene) {
    let Some(pictured) = scene.insets.iter().map(|inset| inset.bounds).reduce(|a, b| a.union(b))
    else {
        return;
    };
    let is_layer = |glyph: &Glyph| {
        matches!(glyph.hidden, Some(Concealment::Unpainted | Concealment::Covered))
            && pictured.overlaps(glyph.bounds())
    };
    let visible = scene.glyphs.iter().filter(|glyph| glyph.hidden.is_none()).count();
    if scene.glyphs.iter().filter(|glyph| is_layer(glyph)).count() > 2 * visible {
        for glyph in scene.glyphs.iter_mut().filter(|glyph| is_layer(glyph)) {
            (glyph.channel, glyph.hidden) = (Channel::TextLayer, None);
        }
    }
}

/// The glyphs that appear only when every optional layer is switched on.
pub(super) fn switched_off(shown: &[Glyph], mut all: Vec<Glyph>) -> Vec<Glyph> {
    let identity =
        |glyph: &Glyph| (glyph.character, glyph.origin.x.to_bits(), glyph.origin.y.to_bits());
    let shown: HashSet<_> = shown.iter().map(identity).collect();
    // A whole operator is kept, since a second account shares some digits with the first.
    let operators =
        all.iter().filter(|glyph| !shown.contains(&identity(glyph))).map(|glyph| glyph.order);
    let operators: HashSet<_> = operators.collect();
    all.retain(|glyph| operators.contains(&glyph.order));
    all.iter_mut().for_each(|glyph| glyph.hidden = Some(Concealment::LayerOff));
    all
}

/// Places a phrase that was read from a picture's own pixels, parted where the page hides some of it.
pub(super) fn of_phrase(
    phrase: &Phrase,
    inset: &Inset,
    scene: &Scene,
    canvas: Canvas,
) -> Vec<Span> {
    let Phrase { words, size, bold } = phrase.moved(inset.transform);
    let hidden = |(_, area): &(String, Rect)| {
        out_of_view(&[area.center()], &inset.clip, inset.order, &scene.layers, scene.area)
    };
    let span = |words: &[(String, Rect)], hidden| {
        Some(Span {
            hidden,
            ..canvas.span(Phrase { words: words.to_vec(), size, bold }, Channel::Ocr)?
        })
    };
    let stretches = words
        .chunk_by(|a, b| hidden(a) == hidden(b))
        .filter(|stretch| hidden(&stretch[0]).is_none());
    // Cropping a screenshot is honest, so only what was painted over is reported, as it first stood.
    let is_patched = words.iter().any(|word| hidden(word) == Some(Concealment::Covered));
    let original = is_patched.then(|| span(&words, Some(Concealment::Covered))).flatten();
    stretches.filter_map(|stretch| span(stretch, None)).chain(original).collect()
}
