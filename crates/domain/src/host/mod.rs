//! Host names and mail addresses, in one spelling each.

pub mod compare;
mod distance;
mod imitations;
#[cfg(test)]
mod tests;
mod vocabulary;

use core::fmt;

pub use self::imitations::likeliest_imitations;
use self::vocabulary::VOCABULARY;
use crate::{prelude::*, text::glyphs};

/// What DNS allows.
const LONGEST_NAME: usize = 253;
const LONGEST_LABEL: usize = 63;

/// A host name that has a registrable part, in lower-case ASCII.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Host {
    ascii: String,
    registrable_at: usize,
    suffix_at: usize,
    listed_suffix: bool,
}

impl Host {
    /// Takes Unicode or punycode, in any case, with or without the root's dot.
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.trim().trim_end_matches('.');
        if written.chars().count() > LONGEST_NAME {
            return None;
        }
        // A name that IDNA forbids can still be written in a header, and still deceive.
        let ascii = idna::domain_to_ascii(written).ok().or_else(|| encode_anyway(written))?;
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let fits = |label: &str| (1..=LONGEST_LABEL).contains(&label.len());
        if !ascii.split('.').all(|label| fits(label) && label.bytes().all(allowed)) {
            return None;
        }
        let domain = psl::domain(ascii.as_bytes())?;
        Some(Self {
            registrable_at: ascii.len() - domain.as_bytes().len(),
            suffix_at: ascii.len() - domain.suffix().as_bytes().len(),
            listed_suffix: domain.suffix().is_known(),
            ascii,
        })
    }

    pub fn as_str(&self) -> &str {
        &self.ascii
    }

    /// `brindle.co.uk` of `mail.brindle.co.uk`.
    pub fn registrable(&self) -> &str {
        &self.ascii[self.registrable_at..]
    }

    pub fn suffix(&self) -> &str {
        &self.ascii[self.suffix_at..]
    }

    pub fn has_listed_suffix(&self) -> bool {
        self.listed_suffix
    }

    /// The label that its owner chose, in Unicode: `brindle` of `mail.brindle.co.uk`.
    pub fn name(&self) -> String {
        decode(&self.ascii[self.registrable_at..self.suffix_at - 1])
    }

    /// Every label before the suffix, in Unicode.
    pub fn labels(&self) -> Vec<String> {
        self.ascii[..self.suffix_at - 1].split('.').map(decode).collect()
    }

    pub fn same_owner(&self, other: &Self) -> bool {
        self.registrable() == other.registrable()
    }

    pub fn is_free_mail(&self) -> bool {
        let is_listed = VOCABULARY.free_mail.contains(self.registrable())
            || VOCABULARY.free_mail_in_every_country.contains(&self.name()) && self.is_national();
        // Zoho has both free mail and, on a subdomain, a billing service.
        is_listed && !VOCABULARY.billing_platforms.contains(self.as_str())
    }

    /// A service that sends mail, hosts pages or wraps links for anyone who signs up.
    pub fn is_carrier(&self) -> bool {
        let lists = [&VOCABULARY.billing_platforms, &VOCABULARY.hosts, &VOCABULARY.link_wrappers];
        let names = [self.as_str(), self.registrable(), self.suffix()];
        lists.iter().any(|list| names.iter().any(|name| list.contains(name)))
    }

    /// Anyone can have an address here, so the domain vouches for nobody.
    pub fn is_shared(&self) -> bool {
        self.is_free_mail() || self.is_carrier()
    }

    fn is_national(&self) -> bool {
        self.suffix().rsplit('.').next().is_some_and(|top| top.len() == 2 || top == "com")
    }
}

/// Shows both spellings of an international name, since the Unicode one is made to be misread.
impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unicode = self.ascii.split('.').map(decode).collect::<Vec<_>>().join(".");
        if unicode == self.ascii {
            f.write_str(&self.ascii)
        } else {
            write!(f, "{unicode} ({})", self.ascii)
        }
    }
}

/// The domains of the services that send mail in a customer's name.
pub fn billing_platforms() -> impl Iterator<Item = &'static str> {
    VOCABULARY.billing_platforms.iter()
}

fn decode(label: &str) -> String {
    let decoded = label.strip_prefix("xn--").and_then(idna::punycode::decode_to_string);
    decoded.unwrap_or_else(|| label.to_owned())
}

fn encode_anyway(written: &str) -> Option<String> {
    let encode = |label: &str| match label.is_ascii() {
        true => Some(label.to_owned()),
        false => Some(format!("xn--{}", idna::punycode::encode_str(label)?)),
    };
    Some(written.to_lowercase().split('.').map(encode).collect::<Option<Vec<_>>>()?.join("."))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub local: String,
    pub host: Host,
}

impl Address {
    pub fn parse(written: &str) -> Option<Self> {
        let (local, host) = written.trim().rsplit_once('@')?;
        Some(Self { local: local.to_lowercase(), host: Host::parse(host)? })
    }

    /// In lower-case ASCII, as a record keeps it.
    pub fn bare(&self) -> String {
        format!("{}@{}", self.local, self.host.as_str())
    }

    /// Whether mail to both reaches one person.
    pub fn same_mailbox(&self, other: &Self) -> bool {
        self.delivered_to() == other.delivered_to()
    }

    /// The one spelling of all those that reach this person.
    pub fn mailbox(&self) -> String {
        let (local, host) = self.delivered_to();
        format!("{local}@{host}")
    }

    fn delivered_to(&self) -> (String, &str) {
        match self.host.as_str() {
            "gmail.com" | "googlemail.com" => (self.untagged().replace('.', ""), "gmail.com"),
            host if self.host.is_free_mail() => (self.untagged().to_owned(), host),
            // A platform's tag names the merchant, so it stays.
            host => (self.local.clone(), host),
        }
    }

    /// Whether an address at a platform is one customer's, and not the one that all send from.
    pub(crate) fn is_reserved_for(&self, name: &str) -> bool {
        let first_word = glyphs::letters(name.split_whitespace().next().unwrap_or_default());
        self.local.contains('+') || glyphs::letters(&self.to_string()).contains(&first_word)
    }

    fn untagged(&self) -> &str {
        self.local.split('+').next().unwrap_or_default()
    }

    /// The part before the `@` at a glance, without the digits that get a taken name accepted.
    pub fn outline(&self) -> String {
        let stem = self.untagged().trim_end_matches(|c: char| c.is_ascii_digit());
        glyphs::outline(if stem.is_empty() { self.untagged() } else { stem })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.local, self.host)
    }
}
