//! Keys and passwords, which the configuration names and never holds.

use std::{env, fmt, fs, io, path::PathBuf};

use serde::{Deserialize, Deserializer};

const REDACTED: &str = "[redacted]";

/// A setting written as `{ env = "NAME" }` or `{ file = "PATH" }`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret(Option<Place>);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    Env(String),
    File(PathBuf),
}

impl<'de> Deserialize<'de> for Secret {
    /// Any other form is refused later, by [`Secret::read`]: a parser's error quotes the line,
    /// and would print a key that was pasted there.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Place::deserialize(deserializer).ok()))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    #[error(r#"write it as {{ env = "VARIABLE" }} or {{ file = "PATH" }}"#)]
    Misshapen,
    #[error("the environment variable {0} is not set")]
    Unset(String),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("it is empty")]
    Empty,
}

impl Secret {
    /// Reads the value, without the line end or byte-order mark that an editor adds.
    pub fn read(&self) -> Result<SecretValue, SecretError> {
        let text = match self.0.as_ref().ok_or(SecretError::Misshapen)? {
            Place::Env(name) => env::var(name).map_err(|_| SecretError::Unset(name.clone()))?,
            Place::File(path) => fs::read_to_string(path)
                .map_err(|cause| SecretError::Unreadable { path: path.clone(), cause })?,
        };
        match text.trim_start_matches('\u{feff}').trim() {
            "" => Err(SecretError::Empty),
            value => Ok(SecretValue(value.to_owned())),
        }
    }
}

/// A secret that has been read. It has no `Display`, and its `Debug` hides it.
#[derive(Clone)]
pub struct SecretValue(String);

impl SecretValue {
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// The text without this secret, for a reply that may echo it.
    pub fn redact(&self, text: &str) -> String {
        let in_url: String = url::form_urlencoded::byte_serialize(self.0.as_bytes()).collect();
        text.replace(&self.0, REDACTED).replace(&in_url, REDACTED)
    }
}

impl fmt::Debug for SecretValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(REDACTED)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn setting(value: &str) -> Secret {
        let table: HashMap<String, Secret> = toml::from_str(&format!("key = {value}")).unwrap();
        table["key"].clone()
    }

    #[test]
    fn a_file_is_read_as_editors_save_it_and_its_value_stays_hidden() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "\u{feff}s3/cret\r\n").unwrap();
        let value = setting(&format!("{{ file = {:?} }}", file.path())).read().unwrap();
        assert_eq!(value.expose(), "s3/cret");
        assert_eq!(format!("{value:?}"), REDACTED);
        assert_eq!(value.redact("s3/cret ?k=s3%2Fcret"), "[redacted] ?k=[redacted]");
    }

    #[test]
    fn a_variable_is_read_or_named_as_missing() {
        let value = setting(r#"{ env = "CARGO_PKG_NAME" }"#).read().unwrap();
        assert_eq!(value.expose(), env!("CARGO_PKG_NAME"));
        let error = setting(r#"{ env = "COUNTERSIGN_UNSET" }"#).read().unwrap_err();
        assert!(error.to_string().contains("COUNTERSIGN_UNSET"));
    }

    #[test]
    fn a_pasted_key_is_refused_without_being_repeated() {
        for written in [r#""s3cret""#, r#"{ value = "s3cret" }"#] {
            let secret = setting(written);
            let error = secret.read().unwrap_err();
            assert!(matches!(error, SecretError::Misshapen));
            assert!(!format!("{secret:?} {error}").contains("s3cret"));
        }
    }
}
