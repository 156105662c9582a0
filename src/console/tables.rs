//! Uploaded tables, and what the person says about how to read them.

use base64::{Engine, prelude::BASE64_STANDARD};
use countersign_erp::{MAP_ADVICE, Options};

use super::uploads::Part;

#[derive(Default)]
pub(super) struct Tables {
    pub(super) files: Vec<Vec<u8>>,
    pub(super) options: Options,
}

impl Tables {
    pub(super) fn of(parts: &[Part]) -> Self {
        let mut tables = Self::default();
        for part in parts {
            match (part.name.as_str(), part.name.strip_prefix("map_")) {
                ("file", _) => tables.files.push(part.bytes.clone()),
                ("kept", _) => tables.files.extend(BASE64_STANDARD.decode(&part.bytes)),
                ("decimal", _) => tables.options.decimal_comma = Some(part.text() == "comma"),
                ("dates", _) => tables.options.day_first = Some(part.text() == "day-first"),
                (_, Some(column)) => tables.options.mapping.push((column.into(), part.text())),
                _ => {}
            }
        }
        tables
    }

    pub(super) fn slices(&self) -> Vec<&[u8]> {
        self.files.iter().map(Vec::as_slice).collect()
    }

    /// The files travel with a preview, so that what is imported is what was shown.
    pub(super) fn kept(&self) -> Vec<String> {
        self.files.iter().map(|file| BASE64_STANDARD.encode(file)).collect()
    }

    pub(super) fn header_of(&self, column: &str) -> &str {
        let mapped = self.options.mapping.iter().find(|(ours, _)| ours == column);
        mapped.map_or("", |(_, header)| header)
    }
}

/// Why a table cannot be read, with the form's own fields in place of the command line's flags.
pub(super) fn without_flags(why: &str) -> String {
    if let Some((fault, _)) = why.split_once(MAP_ADVICE) {
        return format!("{fault}Name its columns below.");
    }
    match why.replace("--map: ", "").split_once("--") {
        Some((before, _)) => {
            let fault = before.rsplit_once([';', '.']).map_or(before, |(fault, _)| fault);
            format!("{fault}. Say below how to read it.")
        }
        None => why.replace("--map: ", ""),
    }
}
