//! Names and references in the few characters that banks take.

use deunicode::deunicode_with_tofu;

use crate::transfer::{Refusal, require};

const MAX_ID: usize = 35;

fn is_sepa(c: char) -> bool {
    c.is_ascii_alphanumeric() || "/-?:().,'+ ".contains(c)
}

/// In the SEPA character set, which every bank accepts.
pub(crate) fn sepa(text: &str, max: usize) -> String {
    plain(&text.replace('&', "+"), max, is_sepa)
}

/// In upper-case ASCII, without the separators of an addenda record.
pub(crate) fn nacha(text: &str, max: usize) -> String {
    plain(text, max, |c| c.is_ascii_graphic() && !"*\\~".contains(c)).to_ascii_uppercase()
}

fn plain(text: &str, max: usize, is_allowed: fn(char) -> bool) -> String {
    let ascii = deunicode_with_tofu(text, " ");
    let words: Vec<_> =
        ascii.split(|c| c == ' ' || !is_allowed(c)).filter(|it| !it.is_empty()).collect();
    let mut plain = words.join(" ");
    plain.truncate(max);
    plain.trim_end().to_owned()
}

/// An id is refused rather than altered, since two altered ids could become the same.
pub(crate) fn check_id(id: &str) -> Result<(), Refusal> {
    let slashes = id.starts_with('/') || id.ends_with('/') || id.contains("//");
    let fits = !id.trim().is_empty() && id.len() <= MAX_ID && id.chars().all(is_sepa) && !slashes;
    require(fits, format!("the id `{id}` must be 1 to {MAX_ID} letters, digits or hyphens"))
}
