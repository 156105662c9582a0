//! Country names as the OFAC and UK lists write them.

use std::{collections::HashMap, sync::LazyLock};

/// Where the lists' name is not ISO's.
const EVERYDAY_NAMES: [(&str, &str); 26] = [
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
    CODES.get(&letters(name)).copied()
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_read_as_the_lists_write_them() {
        let names =
            ["Iran", "Vietnam", "Korea, North", "Virgin Islands, British", "Congo", "Atlantis"];
        let codes = [Some("IR"), Some("VN"), Some("KP"), Some("VG"), Some("CG"), None];
        assert_eq!(names.map(super::code), codes);
    }
}
