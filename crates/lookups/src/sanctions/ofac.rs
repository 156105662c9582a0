//! OFAC's two lists. Each is three CSV files with no header, told apart by their number of columns.

use std::{cmp::Reverse, collections::HashMap};

use countersign_domain::tools::registries::{Entity, Listing};

use super::{Listings, Publisher, add, countries};
use crate::words::joined;

const EXPORTS: &str = "https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/";

pub(super) static SDN: Publisher = Publisher {
    setting: "ofac",
    list: "OFAC sanctions list",
    url: EXPORTS,
    parts: &["sdn.csv", "alt.csv", "add.csv"],
    min_entries: 500,
    read,
};

/// Those who are restricted and not blocked. There are only some hundreds.
pub(super) static NON_SDN: Publisher = Publisher {
    setting: "ofac_non_sdn",
    list: "OFAC non-SDN list",
    url: EXPORTS,
    parts: &["CONS_PRIM.CSV", "CONS_ALT.CSV", "CONS_ADD.CSV"],
    min_entries: 100,
    read,
};

const EMPTY: &str = "-0-";
const END_OF_FILE: char = '\u{1a}';
/// How a remark starts when it gives a registration or tax number.
const NUMBER_REMARKS: [&str; 33] = [
    "Business Number",
    "Business Registration",
    "C.I.F.",
    "C.I.N.",
    "C.R. No.",
    "C.U.I.",
    "Central Registration System",
    "Certificate of Incorporation",
    "Chamber of Commerce",
    "Chinese Commercial Code",
    "Commercial Registry",
    "Company Number",
    "Economic Register Number",
    "Enterprise Number",
    "Fiscal Code",
    "Folio Mercantil",
    "Government Gazette Number",
    "Legal Entity Number",
    "Matricula Mercantil",
    "NIT #",
    "Public Registration Number",
    "R.F.C.",
    "RFC",
    "RIF #",
    "RUC #",
    "Registered Charity",
    "Registration",
    "Tax ID",
    "Trade License",
    "UK Company Number",
    "Unified Social Credit Code",
    "United Social Credit Code",
    "V.A.T.",
];

#[derive(Clone, Copy, Default)]
enum Kind {
    #[default]
    Company,
    Person,
    /// A ship or an aircraft.
    Craft,
}

fn read(files: &[Vec<u8>], listings: &mut Listings) -> Result<(), String> {
    let mut rows = Vec::new();
    for file in files {
        rows.extend(rows_of(file)?);
    }
    // The entries come first, since they say how to read their aliases.
    rows.sort_by_key(|row| Reverse(row.len()));
    let mut kinds = HashMap::new();
    for row in &rows {
        let cells: Vec<_> =
            row.iter().map(str::trim).map(|cell| if cell == EMPTY { "" } else { cell }).collect();
        let id = cells.first().copied().unwrap_or_default();
        let listing = listings.entry(id.into()).or_default();
        let kind: &mut Kind = kinds.entry(id).or_default();
        let entity = &mut listing.entity;
        match cells[..] {
            [_, name, written_kind, programmes, _, _, _, _, _, _, _, remarks] => {
                *kind = Kind::of(written_kind);
                kind.add_name(entity, name);
                describe(listing, *kind, programmes, remarks);
            }
            [_, _, "fka", name, _] => kind.add_to(&mut entity.loose_names, name),
            [_, _, _, name, _] => kind.add_name(entity, name),
            [_, _, street, city, country, _] => {
                add(&mut entity.addresses, joined([street, city], ", ").unwrap_or_default());
                add(&mut entity.countries, countries::code(country).unwrap_or_default());
            }
            _ => return Err("its columns are not those of sdn.csv, alt.csv or add.csv".into()),
        }
    }
    Ok(())
}

fn rows_of(file: &[u8]) -> Result<Vec<csv::StringRecord>, String> {
    let text = String::from_utf8_lossy(file);
    let rows = text.trim_end().trim_end_matches(END_OF_FILE).as_bytes();
    if rows.is_empty() {
        return Err("it is empty".into());
    }
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(rows).into_records();
    rows.collect::<Result<_, _>>().map_err(|error| error.to_string())
}

impl Kind {
    fn of(written: &str) -> Self {
        match written {
            "individual" => Self::Person,
            "vessel" | "aircraft" => Self::Craft,
            _ => Self::Company,
        }
    }

    fn add_name(self, entity: &mut Entity, name: &str) {
        match self {
            // Ships are named like anything, and send no invoices.
            Self::Craft => self.add_to(&mut entity.loose_names, name),
            Self::Company | Self::Person => self.add_to(&mut entity.names, name),
        }
    }

    /// A person is listed as `SURNAME, Given`, which an invoice writes the other way round.
    fn add_to(self, names: &mut Vec<String>, name: &str) {
        if let (Self::Person, Some((surname, given))) = (self, name.split_once(',')) {
            add(names, format!("{} {surname}", given.trim()));
        }
        add(names, name);
    }
}

fn describe(listing: &mut Listing, kind: Kind, programmes: &str, remarks: &str) {
    let entity = &mut listing.entity;
    listing.programme = joined(programmes.split("] ["), ", ");
    for remark in remarks.split(';').map(|remark| remark.trim().trim_start_matches("alt. ")) {
        let remark = remark.trim_end_matches('.');
        // These are the aliases that OFAC calls weak.
        if let Some(("a.k.a." | "f.k.a." | "n.k.a.", alias)) = remark.split_once(' ') {
            kind.add_to(&mut entity.loose_names, alias.trim_matches('\''));
        } else if NUMBER_REMARKS.iter().any(|start| remark.starts_with(start)) {
            add(&mut entity.other_numbers, number_in(remark));
        }
    }
}

/// The number in `Enterprise Number 0123 456 789 (Belgium) issued 2001`.
fn number_in(remark: &str) -> String {
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let words = remark.split(' ').skip_while(|word| !has_digit(word)).take_while(has_digit);
    words.collect::<Vec<_>>().join(" ")
}
