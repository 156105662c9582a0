//! The part of a page on which the amount stands, with its caption.

use countersign_domain::dossier::{Dossier, Evidence};

use super::exhibits::{PICTURE_WIDTH, Rectangle, picture_height};

/// Enough for a caption to the left of the figure, and still large enough to read.
const WIDTH: f64 = 390.0;
/// It may stand after the figure.
const CURRENCY: f64 = 45.0;
const MARGIN: f64 = 10.0;

pub(in crate::console) struct Cutting {
    pub(in crate::console) document: u32,
    pub(in crate::console) page: u32,
    /// Of the whole picture.
    pub(in crate::console) height: f64,
    pub(in crate::console) window: Rectangle,
}

impl Cutting {
    /// `None` if it was read from anything but a page.
    pub(in crate::console) fn of_amount(dossier: &Dossier) -> Option<Self> {
        dossier.fields.payable()?.sources.iter().find_map(|key| {
            let Evidence::Page { document, page, bounds, .. } = *dossier.evidence.get(key)? else {
                return None;
            };
            let pages = &dossier.documents.iter().find(|it| it.index == document)?.pages;
            let height = picture_height(*pages.get(page.checked_sub(1)? as usize)?);
            let figure = Rectangle::around(bounds, height);
            let x = (figure.x + figure.width + CURRENCY - WIDTH).clamp(0.0, PICTURE_WIDTH - WIDTH);
            let window = Rectangle {
                x,
                y: figure.y - MARGIN,
                width: WIDTH,
                height: figure.height + 2.0 * MARGIN,
            };
            Some(Self { document, page, height, window })
        })
    }
}
