//! How a supplier's invoices are made, as learned from those that people have vouched for.

mod layout;
mod lesson;

use core::fmt;

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use self::{
    layout::{Landmark, Landmarks},
    lesson::{Caption, Lesson, Spot, Teachable},
};
use crate::{
    id::SupplierId,
    invoice::PastInvoice,
    number::{groups, is_digits},
    prelude::*,
};

/// Fewer invoices than this show no habit.
pub const FEWEST: usize = 3;
/// One invoice could have slipped a sentence past its signer.
const FEWEST_REPEATS: usize = 2;

/// What one invoice shows of its supplier's ways.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Specimen {
    pub bill: Billed,
    pub sender: Option<String>,
    /// `None` where the mail's headers did not reach us.
    pub signing: Option<Signing>,
    /// `None` for paper that one of us scanned.
    pub make: Option<Make>,
    pub landmarks: Landmarks,
    /// A key for each sentence that the rules could not dismiss.
    pub sentences: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Billed {
    pub number: Option<String>,
    pub date: Option<Date>,
    pub currency: Option<String>,
    pub total: Option<Decimal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signing {
    Unsigned,
    By(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Make {
    /// With the program that it says it was made by, less any version.
    Pdf(Option<String>),
    Picture,
    Xml,
    Text,
    Mail,
}

/// Each list is empty where the supplier has no habit in that matter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Habits {
    pub supplier_id: SupplierId,
    /// The invoices that they were learned from, latest first.
    pub bills: Vec<Billed>,
    pub senders: Vec<String>,
    pub signings: Vec<Signing>,
    pub makes: Vec<Make>,
    pub layouts: Vec<Landmarks>,
    /// As [`Billed::numbering`] gives them.
    pub numberings: Vec<String>,
    pub standing_sentences: Vec<String>,
    /// Latest first.
    pub lessons: Vec<Lesson>,
}

impl Habits {
    /// Both lists are latest first. A second copy of an invoice counts for nothing.
    pub fn of(supplier_id: SupplierId, specimens: &[Specimen], lessons: Vec<Lesson>) -> Self {
        let mut seen: Vec<&Specimen> = Vec::new();
        for specimen in specimens {
            if seen.iter().all(|it| it.bill != specimen.bill) {
                seen.push(specimen);
            }
        }
        let is_standing = |sentence: &String| {
            seen.iter().filter(|it| it.sentences.contains(sentence)).count() >= FEWEST_REPEATS
        };
        let sentences = seen.iter().flat_map(|it| it.sentences.iter().cloned());
        let pages = seen.iter().map(|it| &it.landmarks).filter(|it| it.are_telling());
        Self {
            supplier_id,
            bills: seen.iter().map(|it| it.bill.clone()).collect(),
            senders: usual(seen.iter().filter_map(|it| it.sender.clone())),
            signings: usual(seen.iter().filter_map(|it| it.signing.clone())),
            makes: usual(seen.iter().filter_map(|it| it.make.clone())),
            layouts: if_habitual(Landmarks::layouts_of(pages.clone()), pages.count()),
            numberings: usual(seen.iter().filter_map(|it| it.bill.numbering())),
            standing_sentences: distinct(sentences.filter(is_standing)),
            lessons,
        }
    }
}

fn usual<T: PartialEq>(values: impl Iterator<Item = T> + Clone) -> Vec<T> {
    if_habitual(distinct(values.clone()), values.count())
}

/// Whoever does something in a new way every other time has no habit to depart from.
fn if_habitual<T>(ways: Vec<T>, times: usize) -> Vec<T> {
    if times >= FEWEST && 2 * ways.len() <= times { ways } else { Vec::new() }
}

fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.fold(Vec::new(), |mut kept, value| {
        if !kept.contains(&value) {
            kept.push(value);
        }
        kept
    })
}

impl From<&PastInvoice> for Billed {
    fn from(bill: &PastInvoice) -> Self {
        let (number, currency) = (bill.number.clone(), bill.currency.clone());
        Self { number, date: bill.issue_date, currency, total: bill.total }
    }
}

impl Billed {
    /// The form of its number: `inv-#-#` for INV 2026/17.
    pub fn numbering(&self) -> Option<String> {
        let groups = groups(self.number.as_ref()?);
        let form = groups.iter().map(|it| if is_digits(it) { "#" } else { it });
        Some(form.collect::<Vec<_>>().join("-"))
    }
}

impl fmt::Display for Signing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned => f.write_str("stamped by no mail server"),
            Self::By(domain) => write!(f, "stamped by the mail server of {domain}"),
        }
    }
}

impl fmt::Display for Make {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pdf(Some(program)) => write!(f, "a PDF made with “{program}”"),
            Self::Pdf(None) => f.write_str("a PDF that names no program"),
            Self::Picture => f.write_str("a scan or a photo"),
            Self::Xml => f.write_str("an electronic invoice"),
            Self::Text => f.write_str("a Word, Excel or text file"),
            Self::Mail => f.write_str("typed into the mail"),
        }
    }
}
