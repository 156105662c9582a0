//! Text on its way into a query, and out of a reply.

use countersign_domain::token::ToolError;

const MAX_TERM_CHARS: usize = 160;

/// The words of a name or an address, with nothing that a search engine would take for an operator.
pub(crate) fn search_term(text: &str) -> Result<String, ToolError> {
    let plain = |c: char| if c.is_alphanumeric() || "&'.-".contains(c) { c } else { ' ' };
    let text: String = text.chars().take(MAX_TERM_CHARS).map(plain).collect();
    // A hyphen before a word excludes it.
    let words = text.split_whitespace().map(|word| word.trim_start_matches('-'));
    let term = joined(words, " ").filter(|term| term.contains(char::is_alphanumeric));
    term.ok_or_else(|| ToolError::Invalid("there is no name to search for".into()))
}

/// An ISO 3166 code in upper case, if it has the form of one.
pub(crate) fn country_code(code: &str) -> Option<String> {
    let well_formed = code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    well_formed.then(|| code.to_ascii_uppercase())
}

/// The parts that are not blank, if there are any.
pub(crate) fn joined<S: AsRef<str>>(
    parts: impl IntoIterator<Item = S>,
    between: &str,
) -> Option<String> {
    let parts: Vec<S> = parts.into_iter().collect();
    let filled: Vec<&str> =
        parts.iter().map(|part| part.as_ref().trim()).filter(|part| !part.is_empty()).collect();
    (!filled.is_empty()).then(|| filled.join(between))
}
