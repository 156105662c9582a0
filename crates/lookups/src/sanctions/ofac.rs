//! OFAC's list: three CSV files with no header, told apart by their number of columns.

use countersign_domain::tools::registries::Listing;

use super::{Listings, Publisher, add, countries, numbers_in};
use crate::words::joined;

pub(super) static OFAC: Publisher = Publisher {
    setting: "ofac",
    list: "OFAC sanctions list",
    url: "https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/",
    parts: &["sdn.csv", "alt.csv", "add.csv"],
    read,
};

const EMPTY: &str = "-0-";
const END_OF_FILE: char = '\u{1a}';
/// How a remark starts when it gives a company's number.
const NUMBER_REMARKS: [&str; 6] = [
    "Registration",
    "Tax ID",
    "V.A.T.",
    "Company Number",
    "Business Registration",
    "Commercial Registry",
];

fn read(bytes: &[u8], listings: &mut Listings) -> Result<(), String> {
    let text = String::from_utf8_lossy(bytes);
    let rows = text.trim_end().trim_end_matches(END_OF_FILE).as_bytes();
    if rows.is_empty() {
        return Err("it is empty".into());
    }
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(rows).records() {
        let row = row.map_err(|error| error.to_string())?;
        let cells: Vec<_> =
            row.iter().map(str::trim).map(|cell| if cell == EMPTY { "" } else { cell }).collect();
        let listing =
            listings.entry(cells.first().copied().unwrap_or_default().into()).or_default();
        let entity = &mut listing.entity;
        match cells[..] {
            [_, name, kind, programmes, _, _, _, _, _, _, _, remarks] => {
                describe(listing, name, kind, programmes, remarks)
            }
            [_, _, "fka", name, _] => add(&mut entity.loose_names, name),
            [_, _, _, name, _] => add(&mut entity.names, name),
            [_, _, street, city, country, _] => {
                add(&mut entity.addresses, joined([street, city], ", ").unwrap_or_default());
                add(&mut entity.countries, countries::code(country).unwrap_or_default());
            }
            _ => return Err("its columns are not those of sdn.csv, alt.csv or add.csv".into()),
        }
    }
    Ok(())
}

fn describe(listing: &mut Listing, name: &str, kind: &str, programmes: &str, remarks: &str) {
    let entity = &mut listing.entity;
    match (kind, name.split_once(", ")) {
        ("individual", Some((surname, given))) => {
            entity.names.insert(0, format!("{given} {surname}"))
        }
        // Ships are named like anything, and send no invoices.
        ("vessel" | "aircraft", _) => add(&mut entity.loose_names, name),
        _ => entity.names.insert(0, name.to_owned()),
    }
    listing.programme = joined(programmes.split("] ["), ", ");
    for remark in remarks.split(';').map(|remark| remark.trim().trim_start_matches("alt. ")) {
        // These are the aliases that OFAC calls weak.
        if let Some(alias) = remark.strip_prefix("a.k.a. ").or(remark.strip_prefix("f.k.a. ")) {
            add(&mut entity.loose_names, alias.trim_end_matches('.').trim_matches('\''));
        } else if NUMBER_REMARKS.iter().any(|start| remark.starts_with(start)) {
            add(&mut entity.other_numbers, numbers_in(remark).next().unwrap_or_default());
        }
    }
}
