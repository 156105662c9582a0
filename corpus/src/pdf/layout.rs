//! Sets an invoice on pages, in its supplier's house style.

use super::{
    canvas::{BODY, Canvas, LEFT, Pen, RIGHT, RULE, SMALL, WHITE},
    file::File,
    letterhead,
    payment::{self, Spot},
};
use crate::{
    invoice::{Invoice, Line},
    look::{Facts, LINES_PER_PAGE, Table},
};

const ROW: f32 = 20.0;
const PADDING: f32 = 8.0;
const ADDRESS_TOP: f32 = 160.0;
const TITLE_BASELINE: f32 = 256.0;
/// Where the captions of facts and sums begin.
const RIGHT_COLUMN: f32 = 340.0;

pub(super) struct Set {
    pub(super) file: File,
    /// Where the last page prints the accounts.
    pub(super) spots: Vec<Spot>,
}

/// `qr` is the invoice as its payment code tells it.
pub(super) fn set(invoice: &Invoice, qr: Option<&Invoice>) -> Set {
    let supplier = invoice.supplier;
    let serif = supplier.profile.look.serif;
    let pages = invoice.lines.len().div_ceil(LINES_PER_PAGE);
    let mut set = Set {
        file: File {
            serif,
            outdent: supplier.profile.look.outdent,
            producer: supplier.producer,
            ..File::default()
        },
        spots: Vec::new(),
    };
    for (lines, page) in invoice.lines.chunks(LINES_PER_PAGE).zip(1..) {
        let mut canvas = Canvas::new(serif);
        letterhead::head(&mut canvas, supplier);
        let top = if page == 1 { opening(&mut canvas, invoice) } else { ADDRESS_TOP };
        let top = table(&mut canvas, invoice, lines, top);
        if page == pages {
            let top = sums(&mut canvas, invoice, top);
            let remarks: Vec<_> = invoice.remarks.iter().map(String::as_str).collect();
            canvas.lines(LEFT, top + ROW, BODY.sized(8.5), &remarks);
            set.spots = payment::details(&mut canvas, invoice);
            if let Some(told) = qr {
                payment::qr_code(&mut canvas, told);
            }
        }
        letterhead::foot(&mut canvas, supplier, page, pages);
        set.file.pages.push(canvas.finish());
    }
    set
}

/// The addressee, title and facts. Like each part below, it returns where it ends.
fn opening(canvas: &mut Canvas, invoice: &Invoice) -> f32 {
    let look = invoice.supplier.profile.look;
    canvas.text(LEFT, ADDRESS_TOP, SMALL, invoice.supplier.says("bill_to"));
    canvas.text(LEFT, ADDRESS_TOP + 15.0, BODY.bold(), &invoice.to.name);
    canvas.lines(LEFT, ADDRESS_TOP + 28.5, BODY, &invoice.to.address);
    canvas.text(
        LEFT,
        TITLE_BASELINE,
        BODY.bold().sized(21.0).coloured(look.colour),
        invoice.title(),
    );

    let top = TITLE_BASELINE + 14.0;
    let facts = invoice.facts().into_iter().zip(0u8..).map(|(fact, nth)| (fact, f32::from(nth)));
    match look.facts {
        Facts::Rows => {
            for ((caption, value), nth) in facts {
                let baseline = ADDRESS_TOP + 10.0 + 15.0 * nth;
                canvas.text(RIGHT_COLUMN, baseline, SMALL.sized(9.0), caption);
                canvas.text(RIGHT, baseline, BODY.right(), &value);
            }
            top + PADDING
        }
        Facts::Strip => {
            canvas.fill(LEFT, top, RIGHT - LEFT, 2.0 * ROW, look.tint());
            for ((caption, value), nth) in facts {
                let left = LEFT + PADDING + 128.0 * nth;
                canvas.text(left, top + 15.0, SMALL, caption);
                canvas.text(left, top + 30.0, BODY.bold().sized(9.0), &value);
            }
            top + 3.0 * ROW
        }
    }
}

fn table(canvas: &mut Canvas, invoice: &Invoice, lines: &[Line], mut top: f32) -> f32 {
    let supplier = invoice.supplier;
    let look = supplier.profile.look;
    let row = |canvas: &mut Canvas, top: f32, pen: Pen, [description, figures @ ..]: [&str; 4]| {
        canvas.text(LEFT + PADDING, top + 13.5, pen, description);
        for (figure, right) in figures.into_iter().zip([365.0, 445.0, RIGHT - PADDING]) {
            canvas.text(right, top + 13.5, pen.right(), figure);
        }
    };

    let mut heading = BODY.bold().sized(8.5);
    if look.table == Table::Filled {
        canvas.fill(LEFT, top, RIGHT - LEFT, ROW, look.colour);
        heading = heading.coloured(WHITE);
    } else {
        canvas.fill(LEFT, top + ROW - 1.0, RIGHT - LEFT, 1.0, look.colour);
    }
    let captions = ["description", "quantity", "price", "amount"];
    row(canvas, top, heading, captions.map(|caption| supplier.says(caption)));

    for (nth, line) in lines.iter().enumerate() {
        top += ROW;
        if look.table != Table::Striped {
            canvas.rule(LEFT, top + ROW, RULE);
        } else if nth % 2 == 1 {
            canvas.fill(LEFT, top, RIGHT - LEFT, ROW, look.tint());
        }
        let [price, amount] = [line.price, line.amount()].map(|sum| supplier.country.number(sum));
        row(canvas, top, BODY, [&line.description, &line.quantity.to_string(), &price, &amount]);
    }
    top + ROW
}

fn sums(canvas: &mut Canvas, invoice: &Invoice, top: f32) -> f32 {
    let sums = invoice.sums();
    let mut baseline = top + 4.0;
    for ((caption, amount), nth) in sums.iter().zip(1..) {
        let mut pen = BODY;
        baseline += 16.0;
        if nth == sums.len() {
            let colour = invoice.supplier.profile.look.colour;
            canvas.rule(RIGHT_COLUMN, baseline - 8.0, colour);
            pen = BODY.bold().sized(11.0).coloured(colour);
            baseline += PADDING;
        }
        canvas.text(RIGHT_COLUMN, baseline, pen, caption);
        canvas.text(RIGHT - PADDING, baseline, pen.right(), amount);
    }
    baseline + PADDING
}
