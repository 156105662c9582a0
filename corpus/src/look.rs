//! How a supplier's invoices look on paper.

use fastrand::Rng;
use serde::Deserialize;

use crate::pattern::pick;

pub(crate) const LINES_PER_PAGE: usize = 18;

const COLOURS: [u32; 8] =
    [0x1f4e79, 0x0b7285, 0x7a2e3a, 0xd9480f, 0x5f3dc4, 0x2b6a3f, 0x343a40, 0x8a5a00];

/// A supplier's house style.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Look {
    pub(crate) colour: u32,
    pub(crate) head: Head,
    pub(crate) facts: Facts,
    pub(crate) table: Table,
    pub(crate) payment: Payment,
    #[serde(default)]
    pub(crate) serif: bool,
    /// How much narrower its left margin is than most, in points.
    #[serde(default)]
    pub(crate) outdent: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Head {
    Band,
    Logo,
    Centred,
    Stripe,
}

/// Number and dates, with each caption beside its value or above it.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Facts {
    Rows,
    Strip,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Table {
    Ruled,
    Filled,
    Striped,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Payment {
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
            outdent: 0.0,
        }
    }

    /// The same colours, set differently and within other margins.
    pub(crate) fn another(self) -> Self {
        Self {
            head: if matches!(self.head, Head::Centred) { Head::Band } else { Head::Centred },
            facts: if matches!(self.facts, Facts::Rows) { Facts::Strip } else { Facts::Rows },
            payment: if self.payment == Payment::Footer { Payment::Panel } else { Payment::Footer },
            serif: !self.serif,
            outdent: self.outdent + 18.0,
            ..self
        }
    }

    /// A pale wash of the house colour.
    pub(crate) fn tint(self) -> u32 {
        u32::from_be_bytes(self.colour.to_be_bytes().map(|part| 255 - (255 - part) / 14))
    }
}
