//! The EU's consolidated list, as XML or as CSV.

use countersign_domain::tools::registries::Entity;
use roxmltree::Document;

use super::{
    Listings, Publisher, add,
    table::{self, Table},
};
use crate::words::{country_code, joined};

pub(super) static EU: Publisher = Publisher {
    setting: "eu",
    list: "EU sanctions list",
    // The token is public, and the same for everyone.
    url: "https://webgate.ec.europa.eu/fsd/fsf/public/files/xmlFullSanctionsList_1_1/content?token=dG9rZW4tMjAxNw",
    parts: &[],
    min_entries: 500,
    read: |files, listings| files.iter().try_for_each(|file| read(file, listings)),
};

fn read(bytes: &[u8], listings: &mut Listings) -> Result<(), String> {
    let text = table::text(bytes)?;
    if text.starts_with('<') { read_xml(text, listings) } else { read_csv(text, listings) }
}

fn read_xml(text: &str, listings: &mut Listings) -> Result<(), String> {
    let document = Document::parse(text).map_err(|error| error.to_string())?;
    for entry in document.descendants().filter(|node| node.tag_name().name() == "sanctionEntity") {
        let id = entry.attribute("logicalId").ok_or("an entry has no logicalId")?;
        let listing = listings.entry(id.to_owned()).or_default();
        let entity = &mut listing.entity;
        for detail in entry.children() {
            let value = |name: &str| detail.attribute(name).unwrap_or_default();
            match detail.tag_name().name() {
                "nameAlias" if value("strong") == "false" => {
                    add(&mut entity.loose_names, value("wholeName"))
                }
                "nameAlias" => add(&mut entity.names, value("wholeName")),
                "address" => {
                    add_address(entity, ["street", "city", "zipCode", "countryIso2Code"].map(value))
                }
                "identification" => add(&mut entity.other_numbers, value("number")),
                "regulation" => listing.programme = joined([value("programme")], ""),
                _ => {}
            }
        }
    }
    Ok(())
}

fn read_csv(text: &str, listings: &mut Listings) -> Result<(), String> {
    let table = Table::new(text, b';')?;
    let (id, name) = (table.required("Entity_LogicalId")?, table.required("NameAlias_WholeName")?);
    let programme = table.column("Entity_Regulation_Programme");
    let number = table.column("Identification_Number");
    let address = ["Street", "City", "ZipCode", "CountryIso2Code"]
        .map(|part| table.column(&format!("Address_{part}")));
    for row in table.rows() {
        let row = &row?;
        let listing = listings.entry(id.of(row).to_owned()).or_default();
        listing.programme = joined([programme.of(row)], "");
        add(&mut listing.entity.names, name.of(row));
        add(&mut listing.entity.other_numbers, number.of(row));
        add_address(&mut listing.entity, address.map(|part| part.of(row)));
    }
    Ok(())
}

fn add_address(entity: &mut Entity, [street, city, postcode, country]: [&str; 4]) {
    add(&mut entity.addresses, joined([street, city, postcode], ", ").unwrap_or_default());
    add(&mut entity.countries, country_code(country).unwrap_or_default());
}
