//! The parts that our forms share, set from the top of the page down.
//!
//! Every text has a limit in lines, which is what keeps a form on one page.

use crate::{
    Heading,
    page::{Colour, Column, HEIGHT, Page, Style, WIDTH},
    typeface::{BOLD, REGULAR},
};

const INK: Colour = [0x17, 0x20, 0x2b];
const GREY: Colour = [0x5b, 0x66, 0x73];
const RULE: Colour = [0xb9, 0xc0, 0xc8];
const BRAND: Colour = [0x12, 0x4a, 0x44];

const TITLE: Style = Style { face: &BOLD, size: 22.0, colour: INK };
const SECTION: Style = Style { face: &BOLD, size: 10.5, colour: BRAND };
const CAPTION: Style = Style { face: &REGULAR, size: 7.5, colour: GREY };
pub(crate) const BODY: Style = Style { face: &REGULAR, size: 9.0, colour: INK };
pub(crate) const STRONG: Style = Style { face: &BOLD, size: 10.0, colour: INK };
pub(crate) const LARGE: Style = Style { face: &BOLD, size: 15.0, colour: INK };

const MARGIN: f32 = 46.0;
pub(crate) const TEXT: Column = Column { left: MARGIN, width: WIDTH - 2.0 * MARGIN };
const FOOTER_TOP: f32 = HEIGHT - 44.0;
const GAP: f32 = 13.0;
const HAIRLINE: f32 = 0.6;
const HANDWRITING: f32 = 24.0;
const SMALLEST_TYPE: f32 = 5.25;
const TICK_BOX: f32 = 9.0;
/// Entries that a panel lists before it refers to the dossier.
const LISTED: usize = 3;

#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Verified,
    Unverified,
}

/// A tinted box: a caption, values in bold, and a remark.
pub(crate) struct Panel<'a> {
    pub(crate) tone: Tone,
    pub(crate) caption: &'a str,
    pub(crate) style: Style,
    pub(crate) values: Vec<String>,
    pub(crate) remark: &'a str,
}

pub(crate) struct Form {
    page: Page,
    top: f32,
}

impl Form {
    pub(crate) fn titled(title: &'static str, organisation: Option<&str>) -> Self {
        let mut page = Page::new(title);
        page.fill(Column { left: 0.0, width: WIDTH }, 0.0, 8.0, BRAND);
        let owner = organisation.unwrap_or("Accounts payable");
        let top = page.write(TEXT, 32.0, SECTION, 1, owner);
        let top = page.write(TEXT, top, TITLE, 1, title) + GAP / 2.0;
        Self { page, top }
    }

    /// For a form about one case.
    pub(crate) fn new(title: &'static str, heading: &Heading, supplier: &str) -> Self {
        let mut form = Self::titled(title, heading.organisation);
        let invoice = heading.invoice_number.unwrap_or("No number found");
        form.facts([("Supplier", supplier), ("Invoice", invoice), ("Case", heading.case_id)]);
        form.top = form.page.write(TEXT, form.top, CAPTION, 1, "What the investigation found");
        form.top = form.page.write(TEXT, form.top, BODY, 3, heading.reason) + GAP / 2.0;
        form
    }

    pub(crate) fn facts<const N: usize>(&mut self, facts: [(&str, &str); N]) {
        let mut bottom = self.top;
        for (column, (caption, value)) in TEXT.split::<N>(GAP).into_iter().zip(facts) {
            let top = self.page.write(column, self.top, CAPTION, 1, caption);
            let style = if value.contains(' ') { STRONG } else { fitted(STRONG, column, value) };
            bottom = bottom.max(self.page.write(column, top, style, 2, value));
        }
        self.top = bottom + GAP / 2.0;
    }

    pub(crate) fn section(&mut self, name: &str) {
        self.top = self.page.write(TEXT, self.top + 0.8 * GAP, SECTION, 1, name) + 0.4 * GAP;
    }

    pub(crate) fn panels<const N: usize>(&mut self, panels: [Panel; N]) {
        let columns = TEXT.split::<N>(GAP);
        let ends = columns.iter().zip(&panels).map(|(column, panel)| self.panel(*column, panel));
        let height = ends.fold(0.0, f32::max) - self.top;
        for (column, panel) in columns.into_iter().zip(panels) {
            let (tint, edge) = match panel.tone {
                Tone::Verified => ([0xec, 0xf5, 0xf2], BRAND),
                Tone::Unverified => ([0xfd, 0xf3, 0xe3], [0xb4, 0x5f, 0x06]),
            };
            self.page.fill(column, self.top, height, tint);
            self.page.fill(Column { width: 2.5, ..column }, self.top, height, edge);
        }
        self.top += height + GAP / 2.0;
    }

    fn panel(&mut self, column: Column, panel: &Panel) -> f32 {
        let (column, padding) = (column.inset(GAP), 0.7 * GAP);
        let mut top = self.page.write(column, self.top + padding, CAPTION, 1, panel.caption);
        for value in panel.values.iter().take(LISTED) {
            top = self.page.write(column, top, fitted(panel.style, column, value), 1, value);
        }
        let remark = match panel.values.len().saturating_sub(LISTED) {
            0 => panel.remark.to_owned(),
            more => format!("And {more} more in the dossier. {}", panel.remark),
        };
        self.page.write(column, top + 1.0, BODY, 3, &remark) + padding
    }

    pub(crate) fn steps(&mut self, steps: &[&str]) {
        for (number, step) in (1..).zip(steps) {
            let marker = Style { face: &BOLD, colour: BRAND, ..BODY };
            self.page.write(TEXT, self.top, marker, 1, &format!("{number}"));
            self.top = self.page.write(TEXT.indent(14.0), self.top, BODY, 2, step) + 2.5;
        }
        self.top += GAP / 2.0;
    }

    /// A table's row of a text and a figure, under a rule.
    pub(crate) fn row(&mut self, style: Style, text: &str, figure: &str) {
        let width = style.face.ems(figure) * style.size + 1.0;
        let figures = Column { left: TEXT.left + TEXT.width - width, width };
        self.page.fill(TEXT, self.top, HAIRLINE, RULE);
        let top = self.top + GAP / 4.0;
        self.page.write(figures, top, style, 1, figure);
        let words = Column { width: TEXT.width - width - GAP, ..TEXT };
        self.top = self.page.write(words, top, style, 2, text) + GAP / 4.0;
    }

    pub(crate) fn has_room_for_a_row(&self) -> bool {
        self.top + 3.0 * GAP <= FOOTER_TOP
    }

    /// A row of lines to write on.
    pub(crate) fn blanks<const N: usize>(&mut self, captions: [&str; N]) {
        let rule = self.top + HANDWRITING;
        for (column, caption) in TEXT.split::<N>(GAP).into_iter().zip(captions) {
            self.page.fill(column, rule, HAIRLINE, RULE);
            self.top = self.page.write(column, rule + 1.5, CAPTION, 1, caption);
        }
    }

    /// A row of boxes to tick.
    pub(crate) fn choices<const N: usize>(&mut self, choices: [&str; N]) {
        let top = self.top + 0.7 * GAP;
        for (column, choice) in TEXT.split::<N>(GAP).into_iter().zip(choices) {
            self.tick_box(column.left, top + 1.5);
            self.top = self.top.max(self.page.write(column.indent(14.0), top, BODY, 2, choice));
        }
    }

    fn tick_box(&mut self, left: f32, top: f32) {
        for side in [0.0, TICK_BOX - HAIRLINE] {
            self.page.fill(Column { left, width: TICK_BOX }, top + side, HAIRLINE, GREY);
            self.page.fill(Column { left: left + side, width: HAIRLINE }, top, TICK_BOX, GREY);
        }
    }

    /// Rules what is left of the page, if that is enough to write on.
    pub(crate) fn notes(&mut self) {
        if self.top + 3.0 * HANDWRITING <= FOOTER_TOP {
            self.section("Notes");
        }
        while self.top + 1.5 * HANDWRITING <= FOOTER_TOP {
            self.top += HANDWRITING;
            self.page.fill(TEXT, self.top, HAIRLINE, RULE);
        }
    }

    pub(crate) fn finish(mut self, footer: &str) -> Page {
        debug_assert!(self.top <= FOOTER_TOP, "the form ends at {}", self.top);
        self.page.fill(TEXT, FOOTER_TOP, HAIRLINE, RULE);
        self.page.write(TEXT, FOOTER_TOP + 4.0, CAPTION, 2, footer);
        self.page
    }
}

/// Small enough for one line, since an account, a number or an id is useless when it is cut.
fn fitted(style: Style, column: Column, value: &str) -> Style {
    let fitting = (column.width - 1.0) / style.face.ems(value);
    Style { size: fitting.clamp(SMALLEST_TYPE, style.size), ..style }
}
