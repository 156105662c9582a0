//! The head and foot of a supplier's paper.

use super::canvas::{BODY, Canvas, HEIGHT, LEFT, RIGHT, RULE, SMALL, WHITE, WIDTH};
use crate::{
    look::Head,
    supplier::{Profile, Supplier},
};

pub(super) const FOOT: f32 = 768.0;

pub(super) fn head(canvas: &mut Canvas, supplier: &Supplier) {
    let Profile { name, tagline, street, town, look, .. } = &supplier.profile;
    let address = [street.as_str(), town, &supplier.phone];
    let brand = BODY.bold().sized(17.0).coloured(look.colour);
    match look.head {
        Head::Band => {
            canvas.fill(0.0, 0.0, WIDTH, 108.0, look.colour);
            canvas.text(LEFT, 56.0, brand.coloured(WHITE), name);
            canvas.text(LEFT, 73.0, BODY.coloured(WHITE), tagline);
            canvas.lines(RIGHT, 50.0, SMALL.coloured(WHITE).right(), &address);
        }
        Head::Logo => {
            for (step, height) in [(0.0, 16.0), (1.0, 25.0), (2.0, 34.0)] {
                canvas.fill(LEFT + 11.0 * step, 86.0 - height, 8.0, height, look.colour);
            }
            canvas.text(LEFT + 42.0, 70.0, brand.sized(15.0), name);
            canvas.text(LEFT + 42.0, 85.0, SMALL.sized(9.0), tagline);
            canvas.lines(RIGHT, 63.0, SMALL.right(), &address);
        }
        Head::Centred => {
            let middle = WIDTH / 2.0;
            canvas.text(middle, 64.0, brand.sized(22.0).centred(), name);
            canvas.text(middle, 81.0, SMALL.sized(10.0).centred(), tagline);
            canvas.fill(LEFT, 92.0, RIGHT - LEFT, 1.4, look.colour);
            canvas.rule(LEFT, 95.0, look.colour);
            canvas.text(middle, 109.0, SMALL.centred(), &address.join("  ·  "));
        }
        Head::Stripe => {
            canvas.fill(0.0, 0.0, 18.0, HEIGHT, look.colour);
            canvas.text(RIGHT, 62.0, brand.right(), name);
            canvas.text(RIGHT, 77.0, BODY.right(), tagline);
            canvas.lines(RIGHT, 95.0, SMALL.right(), &address);
        }
    }
}

pub(super) fn foot(canvas: &mut Canvas, supplier: &Supplier, page: usize, pages: usize) {
    let Profile { name, street, town, .. } = &supplier.profile;
    let pen = SMALL.sized(7.0);
    let tax_id = match supplier.tax_id.as_str() {
        "" => String::new(),
        tax_id => format!("{} {tax_id}", supplier.country.tax_id_caption),
    };
    let website = supplier.website().map(|site| format!("www.{site}")).unwrap_or_default();
    canvas.rule(LEFT, FOOT, RULE);
    canvas.lines(LEFT, FOOT + 14.0, pen, &[name, street, town]);
    canvas.lines(LEFT + 158.0, FOOT + 14.0, pen, &[&supplier.email, &website, &tax_id]);
    if pages > 1 {
        canvas.text(
            RIGHT,
            FOOT - 6.0,
            pen.right(),
            &format!("{} {page} / {pages}", supplier.says("page")),
        );
    }
}
