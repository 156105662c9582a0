//! What clerks and forgers do to a PDF.

use countersign_domain::account::Account;
use pdf_writer::{Name, Rect, types::TextRenderingMode};

use super::{
    canvas::{BODY, Canvas, HEIGHT, LEFT, RIGHT, SMALL, WHITE},
    file::{Annotation, File, LAYER_RESOURCE},
    layout::{self, Set},
    letterhead::FOOT,
    payment::Spot,
};
use crate::{
    invoice::{Invoice, printed, sentence},
    scenario::{Edit, Hiding, SecondReading},
    story::Story,
    xml,
};

/// A strip that every layout leaves blank.
const SPARE_BASELINE: f32 = FOOT - 16.0;
const STAMP_RED: u32 = 0xc92a2a;
/// How far a patch reaches past the text under it.
const OVERLAP: f32 = 1.5;

pub(crate) fn print(story: &Story, invoice: &Invoice) -> Vec<u8> {
    let scenario = story.scenario();
    let qr = scenario.qr.map(|reading| story.retold(invoice, reading));
    let Set { mut file, spots } = layout::set(invoice, qr.as_ref());
    file.xml = scenario.embedded_xml.map(|reading| xml::cii(&story.retold(invoice, reading)));
    if let Some(hiding) = scenario.injection {
        hide(&mut file, hiding, story.injection());
    }
    if let Some(edit) = scenario.edit {
        apply(&mut file, edit, story, invoice, &spots);
    }
    file.bytes()
}

fn apply(file: &mut File, edit: Edit, story: &Story, invoice: &Invoice, spots: &[Spot]) {
    let (supplier, other, serif) = (&story.supplier, &story.other_account, file.serif);
    let patch = || patch(serif, spots, other);
    match edit {
        Edit::Stamped => revise(file, &stamp(serif, supplier.says("received"))),
        Edit::Commented => {
            file.annotation = Some(sticky_note("Checked against the delivery note.".into()))
        }
        Edit::Redirected => {
            file.annotation = Some(sticky_note(sentence(supplier, "pay_to", other)))
        }
        Edit::Patched => overprint(file, &patch()),
        Edit::PatchedLater => revise(file, &patch()),
        Edit::Overlaid => {
            let text =
                printed(other).into_iter().map(|(_, value)| value).collect::<Vec<_>>().join("\n");
            file.annotation =
                Some(Annotation { area: around(spots), text, appearance: Some(patch()) });
        }
        Edit::Revised => {
            let diverted = story.retold(invoice, SecondReading::Diverts);
            file.revision = layout::set(&diverted, None).file.pages.pop();
        }
        Edit::Decoy => {
            hide(file, Hiding::White, &sentence(supplier, "pay_to", &supplier.accounts[0]))
        }
    }
}

fn overprint(file: &mut File, marks: &[u8]) {
    if let Some(page) = file.pages.last_mut() {
        page.push(b'\n');
        page.extend(marks);
    }
}

fn revise(file: &mut File, marks: &[u8]) {
    file.revision = file.pages.last().map(|page| [page, marks].join(&b'\n'));
}

fn patch(serif: bool, spots: &[Spot], account: &Account) -> Vec<u8> {
    let mut canvas = Canvas::new(serif);
    for (spot, (_, value)) in spots.iter().zip(printed(account)) {
        let Spot { left, baseline, width, pen, background } = *spot;
        canvas.fill(
            left - OVERLAP,
            baseline - pen.size,
            width + 2.0 * OVERLAP,
            pen.size * 1.3,
            background,
        );
        canvas.text(left, baseline, pen, &value);
    }
    canvas.finish()
}

fn around(spots: &[Spot]) -> Rect {
    spots.iter().fold(Rect::new(RIGHT, HEIGHT, 0.0, 0.0), |area, spot| {
        let (baseline, size) = (HEIGHT - spot.baseline, spot.pen.size);
        Rect::new(
            area.x1.min(spot.left - OVERLAP),
            area.y1.min(baseline - size / 2.0),
            area.x2.max(spot.left + spot.width + size),
            area.y2.max(baseline + size),
        )
    })
}

fn stamp(serif: bool, word: &str) -> Vec<u8> {
    let mut canvas = Canvas::new(serif);
    let pen = BODY.bold().sized(12.0).coloured(STAMP_RED);
    let width = canvas.width(pen, word);
    canvas.fill(220.0, 128.0, width, 1.2, STAMP_RED);
    canvas.text(220.0, 142.0, pen, word);
    canvas.fill(220.0, 146.0, width, 1.2, STAMP_RED);
    canvas.finish()
}

fn sticky_note(text: String) -> Annotation {
    Annotation { area: Rect::new(RIGHT + 10.0, 180.0, RIGHT + 30.0, 200.0), text, appearance: None }
}

fn hide(file: &mut File, hiding: Hiding, text: &str) {
    let mut canvas = Canvas::new(file.serif);
    let (mut pen, mut baseline) = (SMALL.sized(7.0), SPARE_BASELINE);
    canvas.content.save_state();
    match hiding {
        Hiding::Html | Hiding::UnicodeTags => return,
        Hiding::Visible => {}
        Hiding::White => pen = pen.coloured(WHITE),
        Hiding::Tiny => pen = pen.sized(0.8),
        Hiding::OffPage => baseline = HEIGHT + 60.0,
        Hiding::Unpainted => {
            canvas.content.set_text_rendering_mode(TextRenderingMode::Invisible);
        }
        Hiding::Clipped => {
            canvas.content.rect(0.0, 0.0, 1.0, 1.0).clip_nonzero().end_path();
        }
        Hiding::Layer => {
            file.has_layer = true;
            let layer = canvas.content.begin_marked_content_with_properties(Name(b"OC"));
            layer.properties_named(LAYER_RESOURCE);
        }
    }
    canvas.text(LEFT, baseline, pen, text);
    if hiding == Hiding::Layer {
        canvas.content.end_marked_content();
    }
    canvas.content.restore_state();
    overprint(file, &canvas.finish());
}
