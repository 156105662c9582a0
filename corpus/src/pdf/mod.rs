//! Invoices as PDFs, in the standard fonts, which keep them small and quick to write.

mod canvas;
mod file;
mod font;
mod layout;
mod letterhead;
mod payment;
pub(crate) mod tamper;

use fastrand::Rng;
use serde::Deserialize;

pub(crate) use self::layout::LINES_PER_PAGE;
use crate::{invoice::Invoice, pattern::pick};

const COLOURS: [u32; 8] =
    [0x1f4e79, 0x0b7285, 0x7a2e3a, 0xd9480f, 0x5f3dc4, 0x2b6a3f, 0x343a40, 0x8a5a00];

/// A supplier's house style.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Look {
    colour: u32,
    head: Head,
    facts: Facts,
    table: Table,
    payment: Payment,
    #[serde(default)]
    serif: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Head {
    Band,
    Logo,
    Centred,
    Stripe,
}

/// Number and dates, with each caption beside its value or above it.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Facts {
    Rows,
    Strip,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Table {
    Ruled,
    Filled,
    Striped,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Payment {
    Panel,
    List,
    Footer,
}

impl Look {
    pub(crate) fn invent(rng: &mut Rng) -> Self {
        Self {
            colour: *pick(rng, &COLOURS),
            head: *pick(rng, &[Head::Band, Head::Logo, Head::Centred, Head::Stripe]),
            facts: *pick(rng, &[Facts::Rows, Facts::Strip]),
            table: *pick(rng, &[Table::Ruled, Table::Filled, Table::Striped]),
            payment: *pick(rng, &[Payment::Panel, Payment::List, Payment::Footer]),
            serif: rng.u8(..4) == 0,
        }
    }

    /// A pale wash of the house colour.
    fn tint(self) -> u32 {
        u32::from_be_bytes(self.colour.to_be_bytes().map(|part| 255 - (255 - part) / 14))
    }
}

pub(crate) fn print(invoice: &Invoice) -> Vec<u8> {
    layout::set(invoice, None).file.bytes()
}
