//! Country names as the OFAC and UK lists write them.

use std::{collections::HashMap, sync::LazyLock};

/// Where the lists' name is not ISO's.
const EVERYDAY_NAMES: [(&str, &str); 42] = [
    ("Russia", "RU"),
    ("Syria", "SY"),
    ("Burma", "MM"),
    ("Laos", "LA"),
    ("Brunei", "BN"),
    ("Turkiye", "TR"),
    ("Türkiye", "TR"),
    ("Czechia", "CZ"),
    ("Kosovo", "XK"),
    ("Macau", "MO"),
    ("Cote d'Ivoire", "CI"),
    ("Curacao", "CW"),
    ("Bahamas, The", "BS"),
    ("United Kingdom", "GB"),
    ("United States", "US"),
    ("North Korea", "KP"),
    ("Korea, North", "KP"),
    ("South Korea", "KR"),
    ("Korea, South", "KR"),
    ("North Macedonia", "MK"),
    ("British Virgin Islands", "VG"),
    ("Democratic Republic of the Congo", "CD"),
    ("Congo (Democratic Republic)", "CD"),
    ("Congo, Republic of the", "CG"),
    ("West Bank", "PS"),
    ("Gaza", "PS"),
    ("North Gaza", "PS"),
    ("Northern Gaza", "PS"),
    ("Palestinian", "PS"),
    ("Occupied Palestinian Territories", "PS"),
    ("Crimea", "UA"),
    ("Northern Mali", "ML"),
    ("North Macedonia, The Republic of", "MK"),
    ("Congo, Democratic Republic of the", "CD"),
    ("The Gambia", "GM"),
    ("Man, Isle of", "IM"),
    ("Netherlands Antilles", "AN"),
    ("St Kitts and Nevis", "KN"),
    ("St Lucia", "LC"),
    ("St Vincent", "VC"),
    ("Eswatini", "SZ"),
    ("East Timor", "TL"),
];

static CODES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let official: Vec<_> =
        iso_country::data::all().iter().map(|country| (country.name, country.alpha2)).collect();
    // "Iran" for "Iran (Islamic Republic of)". A full name, coming later, wins over a short one.
    let short =
        official.iter().filter_map(|(name, code)| Some((name.split_once([',', '('])?.0, *code)));
    short
        .chain(official.iter().copied())
        .chain(EVERYDAY_NAMES)
        .map(|(name, code)| (letters(name), code))
        .collect()
});

/// The ISO 3166 code.
pub(super) fn code(name: &str) -> Option<&'static str> {
    CODES.get(&letters(name.trim_start_matches("Region:"))).copied()
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_read_as_the_lists_write_them() {
        let written = "Iran=IR; Vietnam=VN; Korea, North=KP; Virgin Islands, British=VG; Congo=CG; \
            Congo, Democratic Republic of the=CD; North Macedonia, The Republic of=MK; \
            Man, Isle of=IM; The Gambia=GM; Palestinian=PS; Region: Gaza=PS; Region: Crimea=UA; \
            Region: Russia=RU; Cote d Ivoire=CI; Turkey=TR; Czech Republic=CZ; Moldova=MD; \
            Taiwan=TW; Tanzania=TZ; Venezuela=VE; Bolivia=BO; Cabo Verde=CV; Hong Kong=HK; \
            Saint Kitts and Nevis=KN; St Kitts and Nevis=KN; Saint Vincent and the Grenadines=VC; \
            Bosnia and Herzegovina=BA; South Sudan=SS; Marshall Islands=MH; Libya=LY";
        for (name, code) in written.split("; ").map(|pair| pair.split_once('=').unwrap()) {
            assert_eq!(super::code(name), Some(code), "{name}");
        }
        assert_eq!(super::code("Atlantis"), None);
    }
}
