//! A postal address in the parts that banks ask for.

use serde::Deserialize;

/// Countries that write the postcode before the town, and its shape: `9` is a digit, `A` a capital.
const POSTCODE_FIRST: [(&str, &[&str]); 3] = [
    ("9999", &["AT", "BE", "CH", "DK", "LI", "NO"]),
    ("99999", &["DE", "ES", "FI", "FR", "IT"]),
    ("9999 AA", &["NL"]),
];
/// Countries that end an address with `Town, STATE POSTCODE`, and the shapes of that last part.
const STATE_LAST: [(&str, &[&str]); 2] =
    [("US", &["AA 99999", "AA 99999-9999"]), ("CA", &["AA A9A 9A9"])];

/// Banks no longer take an address without its town.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Address {
    /// With the building's number.
    pub street: Option<String>,
    pub postcode: Option<String>,
    pub town: String,
}

impl Address {
    /// Takes apart an address such as `Kade 4, 1000 AA Amsterdam`, where its country's form leaves
    /// no doubt of the town. A British one gives `None`: a county may stand where the town would.
    pub fn from_line(line: &str, country: &str) -> Option<Self> {
        let parts: Vec<_> = line.split([',', '\n']).map(str::trim).collect();
        let (last, before) = parts.split_last()?;
        let (street, postcode, town) = match STATE_LAST.iter().find(|(it, _)| *it == country) {
            Some((_, shapes)) => {
                let (town, street) = before.split_last()?;
                let is_state = shapes.iter().any(|shape| has_shape(last, shape));
                (street, last.split_once(' ').filter(|_| is_state)?.1, *town)
            }
            None => {
                let (shape, _) = POSTCODE_FIRST.iter().find(|(_, it)| it.contains(&country))?;
                let (postcode, town) = last.split_at_checked(shape.len())?;
                (before, postcode, town.strip_prefix(' ').filter(|_| has_shape(postcode, shape))?)
            }
        };
        (!street.is_empty() && !town.contains(|c: char| c.is_ascii_digit())).then(|| Self {
            street: Some(street.join(", ")),
            postcode: Some(postcode.to_owned()),
            town: town.to_owned(),
        })
    }
}

fn has_shape(text: &str, shape: &str) -> bool {
    let class = |c| match c {
        '0'..='9' => '9',
        'A'..='Z' => 'A',
        other => other,
    };
    text.chars().map(class).eq(shape.chars())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_in_its_countrys_form_is_taken_apart() {
        for (line, country, parts) in [
            ("Kade 4, 1000 AA Amsterdam", "NL", "Kade 4|1000 AA|Amsterdam"),
            ("Haus B, Hafenweg 2, 61348 Bad Homburg", "DE", "Haus B, Hafenweg 2|61348|Bad Homburg"),
            ("9 Elm St, Suite 4, Austin, TX 78701", "US", "9 Elm St, Suite 4|78701|Austin"),
            ("2 Bay St, Toronto, ON M5J 2N8", "CA", "2 Bay St|M5J 2N8|Toronto"),
        ] {
            let Address { street, postcode, town } = Address::from_line(line, country).unwrap();
            assert_eq!([street.unwrap(), postcode.unwrap(), town].join("|"), parts);
        }
    }

    #[test]
    fn a_town_is_never_guessed() {
        for (line, country) in [
            ("1 Mill Lane, Leeds, West Yorkshire, LS1 4AB", "GB"),
            ("9 Elm St, Austin, Texas 78701", "US"),
            ("Brindle House, PO Box 1234, Austin", "US"),
            ("Brindle House, Suite 4, TX 78701", "US"),
            ("Hafenweg 2, Postfach 12345", "DE"),
            ("Batiment A, 1200 route de Lyon", "FR"),
        ] {
            assert_eq!(Address::from_line(line, country), None, "{line}");
        }
    }
}
