//! The UK Sanctions List: one CSV file, with a row for each name and address of an entry.

use super::{
    Listings, Publisher, add, countries, numbers_in,
    table::{self, Table},
};
use crate::words::joined;

pub(super) static UK: Publisher = Publisher {
    setting: "uk",
    list: "UK sanctions list",
    url: "https://sanctionslist.fcdo.gov.uk/docs/UK-Sanctions-List.csv",
    parts: &[],
    min_entries: 500,
    read: |files, listings| files.iter().try_for_each(|file| read(file, listings)),
};

fn read(bytes: &[u8], listings: &mut Listings) -> Result<(), String> {
    let text = table::text(bytes)?;
    let below_date = text.split_once('\n').filter(|(first, _)| first.contains("Report Date"));
    let table = Table::new(below_date.map_or(text, |(_, rest)| rest), b',')?;
    let id = table.required("Unique ID")?;
    table.required("Name 6")?;
    let numbered =
        |heading| [1, 2, 3, 4, 5, 6].map(|part| table.column(&format!("{heading} {part}")));
    let (name_parts, address_lines) = (numbered("Name"), numbered("Address Line"));
    let [name_type, strength, other_script, kind, regime, postcode, country, numbers] = [
        "Name type",
        "Alias strength",
        "Name non-latin script",
        "Designation Type",
        "Regime Name",
        "Address Postal Code",
        "Address Country",
        "Business registration number (s)",
    ]
    .map(|heading| table.column(heading));

    for row in table.rows() {
        let row = &row?;
        let listing = listings.entry(id.of(row).to_owned()).or_default();
        listing.programme = joined([regime.of(row)], "");
        let entity = &mut listing.entity;
        let is_loose = kind.of(row).eq_ignore_ascii_case("ship")
            || strength.of(row).to_lowercase().starts_with("low");
        let names = if is_loose { &mut entity.loose_names } else { &mut entity.names };
        let name = joined(name_parts.map(|part| part.of(row)), " ").unwrap_or_default();
        add(names, &name);
        add(names, other_script.of(row));
        if name_type.of(row).eq_ignore_ascii_case("primary name") {
            names.sort_by_key(|known| *known != name);
        }
        let address = address_lines.iter().chain([&postcode]).map(|part| part.of(row));
        add(&mut entity.addresses, joined(address, ", ").unwrap_or_default());
        add(&mut entity.countries, countries::code(country.of(row)).unwrap_or_default());
        numbers_in(numbers.of(row)).for_each(|number| add(&mut entity.other_numbers, number));
    }
    Ok(())
}
