//! The one thing that a document may choose in a query: a well-formed name.

use countersign_domain::token::ToolError;

const MAX_NAME_BYTES: usize = 253;
const MAX_LABEL_BYTES: usize = 63;
/// Those in which a registry itself sells names, as in `co.uk` and `com.au`.
const OPEN_SECOND_LEVELS: [&str; 7] = ["co", "com", "ltd", "me", "net", "org", "plc"];

/// A registrable domain, in lower-case ASCII.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Domain(String);

impl Domain {
    /// The registrable part of a host name. A registry has never heard of the hosts under it.
    pub(crate) fn of(host: &str) -> Result<Self, ToolError> {
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        let is_label = |label: &str| {
            (1..=MAX_LABEL_BYTES).contains(&label.len())
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        let well_formed = host.len() <= MAX_NAME_BYTES && host.split('.').all(is_label);
        match psl::domain_str(&host).filter(|_| well_formed) {
            Some(domain) => Ok(Self(domain.to_owned())),
            None => Err(ToolError::Invalid("that is not a domain name".into())),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn top_level(&self) -> &str {
        self.0.rsplit('.').next().unwrap_or_default()
    }

    /// What it is registered under, such as `co.uk`.
    pub(crate) fn suffix(&self) -> &str {
        self.0.split_once('.').map_or("", |(_, suffix)| suffix)
    }

    /// Whether the top-level domain's registry is sure to know it. A host such as `github.io` hands
    /// out its own names, and so do the bodies that run `ac.uk`, `gov.br` and their like.
    pub(crate) fn is_sold_by_its_top_level(&self) -> bool {
        let suffix = psl::suffix(self.0.as_bytes());
        let is_private = suffix.is_some_and(|suffix| suffix.typ() == Some(psl::Type::Private));
        let level = self.suffix().rsplit_once('.').map(|(below_the_top, _)| below_the_top);
        !is_private && level.is_none_or(|level| OPEN_SECOND_LEVELS.contains(&level))
    }
}
