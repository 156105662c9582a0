//! A postal address in the parts that banks ask for.

use serde::Deserialize;

/// Anything shorter is likelier to be a building's number.
const SHORTEST_POSTCODE: usize = 4;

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
    /// Takes apart an address from a supplier's file, such as `Kade 4, 1000 AA Amsterdam`. The
    /// town is found beside the postcode, so an address without one gives `None`.
    pub fn from_line(line: &str) -> Option<Self> {
        let parts: Vec<_> = line.split([',', '\n']).map(str::trim).collect();
        let (street, rest) = parts.split_first()?;
        let at = rest.iter().rposition(|part| part.contains(|c: char| c.is_ascii_digit()))?;
        let (codes, words): (Vec<_>, Vec<_>) =
            rest[at].split_whitespace().partition(|it| is_code(it));
        let is_town = |part: &&&str| !part.split_whitespace().all(is_code);
        let town = if words.is_empty() {
            // `Austin, TX 78701`, or else `10115, Berlin`.
            (*rest[..at].iter().rfind(is_town).or_else(|| rest[at..].iter().find(is_town))?)
                .to_owned()
        } else {
            words.join(" ")
        };
        let postcode = codes.into_iter().skip_while(|code| code.chars().all(char::is_alphabetic));
        let postcode = postcode.collect::<Vec<_>>().join(" ");
        let street = Some((*street).to_owned());
        (postcode.len() >= SHORTEST_POSTCODE).then_some(Self {
            street,
            postcode: Some(postcode),
            town,
        })
    }
}

/// Part of a postcode, or a state's abbreviation.
fn is_code(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
        || word.len() <= 3 && word.chars().all(|c| c.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_town_is_found_beside_the_postcode() {
        for (line, postcode, town) in [
            ("Kade 4, 1000 AA Amsterdam", "1000 AA", "Amsterdam"),
            ("Hafenweg 2, 10115, Berlin", "10115", "Berlin"),
            ("9 Elm St, Suite 4, Austin, TX 78701", "78701", "Austin"),
            ("1 Mill Lane, Leeds LS1 4AB, United Kingdom", "LS1 4AB", "Leeds"),
        ] {
            let address = Address::from_line(line).unwrap();
            assert_eq!((address.postcode.as_deref(), &*address.town), (Some(postcode), town));
        }
        for line in ["The Old Mill, Yorkshire", "Unit 4, 12 High Street, Leeds"] {
            assert_eq!(Address::from_line(line), None);
        }
    }
}
