//! What form fields, notes and links say beyond what their appearances draw.

use countersign_domain::message::{Channel, Concealment, Place, Span};
use hayro::{
    hayro_interpret::{RectExt, TransformExt},
    hayro_syntax::{
        object::{self, Dict, Name},
        page::Page,
    },
};
use kurbo::Rect;

use super::{
    layers::{Fill, Layer, Region},
    objects::{dicts, text},
    scene::Scene,
};
use crate::{canvas::Canvas, limits};

/// The flags Hidden and NoView.
const NOT_SHOWN: u32 = 1 << 1 | 1 << 5;
/// How many spans of a page are searched for each annotation's label or appearance.
const COMPARISONS: usize = 10_000_000;

struct Annotation<'a> {
    dict: Dict<'a>,
    area: Rect,
}

fn of<'a>(page: &Page<'a>) -> impl Iterator<Item = Annotation<'a>> {
    let transform = page.initial_transform(true).to_kurbo();
    dicts(page.raw(), "Annots").map(move |dict| {
        let area = dict
            .get::<object::Rect>("Rect")
            .map_or(Rect::ZERO, |area| transform.transform_rect_bbox(area.to_kurbo()));
        Annotation { dict, area }
    })
}

/// Viewers fill a box that has a colour and no appearance of its own, so it can be a patch.
pub(super) fn add_patches(page: &Page, scene: &mut Scene) {
    for annotation in
        of(page).filter(|annotation| annotation.is_shown() && !annotation.dict.contains_key("AP"))
    {
        let Annotation { dict, area } = &annotation;
        let colour = match annotation.kind().as_deref() {
            Some(b"Square") => dict.get::<Vec<f32>>("IC"),
            Some(b"FreeText") => dict.get("C"),
            Some(b"Widget") => dict.get::<Dict>("MK").and_then(|look| look.get("BG")),
            _ => None,
        };
        if colour.is_some_and(|components| !components.is_empty()) {
            let (shape, clip) = (Region::rectangle(*area), Region::rectangle(scene.area));
            let opacity = dict.get("CA").unwrap_or(1.0);
            scene.layers.add(Layer {
                order: usize::MAX,
                shape,
                clip,
                fill: Fill::Unknown,
                opacity,
                solid: true,
            });
        }
    }
}

/// `drawn` holds the page's spans so far.
pub(super) fn spans(page: &Page, canvas: Canvas, drawn: &[Span]) -> Vec<Span> {
    let mut spans = Vec::new();
    for (index, annotation) in of(page).enumerate() {
        let drawn = if index * drawn.len() < COMPARISONS { drawn } else { &[] };
        let under = |channel| words_within(drawn, channel, canvas, annotation.area);
        if let Some(url) = annotation.dict.get::<Dict>("A").and_then(|action| text(&action, "URI"))
        {
            let label = Some(under(Channel::Page)).filter(|label| !label.is_empty());
            spans.push(Span::new(url, Channel::Annotation, Place::Link { label }));
        } else if let Some(value) = annotation.value() {
            let appearance = under(Channel::Annotation);
            if !letters_and_digits(&appearance).contains(&letters_and_digits(&value)) {
                let is_overruled =
                    !appearance.is_empty() && annotation.kind().as_deref() == Some(b"Widget");
                let hidden =
                    (is_overruled || !annotation.is_shown()).then_some(Concealment::Unpainted);
                let lines =
                    value.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
                let (area, count) = (annotation.area, lines.clone().count() as f64);
                spans.extend(lines.zip(0..).map(|(line, index)| {
                    let top = |index: i32| area.y0 + area.height() * f64::from(index) / count;
                    Span {
                        hidden,
                        ..canvas.block(
                            line,
                            Rect { y0: top(index), y1: top(index + 1), ..area },
                            Channel::Annotation,
                        )
                    }
                }));
            }
        }
    }
    spans
}

impl<'a> Annotation<'a> {
    fn kind(&self) -> Option<Name<'a>> {
        self.dict.get("Subtype")
    }

    fn is_shown(&self) -> bool {
        self.dict.get::<u32>("F").unwrap_or(0) & NOT_SHOWN == 0
    }

    /// A field's value, which it may inherit, or a note's text.
    fn value(&self) -> Option<String> {
        match self.kind().as_deref() {
            Some(b"Widget") => {
                let lineage =
                    std::iter::successors(Some(self.dict.clone()), |field| field.get("Parent"));
                lineage.take(limits::NESTING).find_map(|field| text(&field, "V"))
            }
            Some(b"Popup" | b"Link") => None,
            _ => text(&self.dict, "Contents"),
        }
    }
}

fn words_within(spans: &[Span], channel: Channel, canvas: Canvas, area: Rect) -> String {
    let bounds = canvas.bounds(area);
    let mut words = Vec::new();
    for span in spans.iter().filter(|span| span.channel == channel) {
        if let Place::Page(on) = &span.place
            && on.bounds.overlaps(bounds)
            && (bounds.top..=bounds.bottom).contains(&on.bounds.top.midpoint(on.bounds.bottom))
        {
            words.extend(
                on.words
                    .iter()
                    .filter(|word| word.bounds.overlaps(bounds))
                    .map(|word| &span.text[word.bytes.clone()]),
            );
        }
    }
    words.join(" ")
}

fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}
