//! Names, websites, email addresses and phone numbers, in the form that the agents compare.

use unicode_normalization::UnicodeNormalization;

const MIN_PHONE_DIGITS: usize = 5;
const MAX_HOST_BYTES: usize = 1024;

/// On one line, with single spaces and composed accents.
pub(crate) fn name(written: &str) -> String {
    let words = written.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").nfc().collect()
}

/// The same for a name however it is cased, spaced or punctuated.
pub(crate) fn slug(name: &str) -> String {
    let lower = name.nfc().filter(|c| !".'’".contains(*c)).collect::<String>().to_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    words.join("-")
}

/// The host of a URL or a bare domain name.
pub(crate) fn website(written: &str) -> Option<String> {
    let rest = written.split_once("://").map_or(written, |(_, rest)| rest);
    let host = host(rest.split(['/', '?', '#', ':']).next()?)?;
    Some(host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(&host).to_owned())
}

/// Takes `Ida <ida@brindle.example>` and `mailto:` links too.
pub(crate) fn email(written: &str) -> Option<String> {
    let address = written.split(['<', '>', ':', '(', ')', '"']).find(|part| part.contains('@'))?;
    let (local, domain) = address.trim().split_once('@').filter(|(local, _)| !local.is_empty())?;
    Some(format!("{}@{}", local.to_lowercase(), host(domain)?))
}

fn host(written: &str) -> Option<String> {
    let written = Some(written.trim_end_matches('.')).filter(|it| it.len() <= MAX_HOST_BYTES)?;
    idna::domain_to_ascii_strict(written).ok().filter(|host| host.contains('.'))
}

/// The numbers in a text such as `Phone: 555 0101 Fax: 555 0102`. Nobody answers a fax.
pub(crate) fn phones(written: &str) -> Vec<String> {
    let mut parts = written.split(':').peekable();
    let (mut numbers, mut label) = (Vec::new(), "");
    while let Some(part) = parts.next() {
        let before_label = part.trim_end_matches(|c: char| c.is_alphabetic() || c == '.');
        let number = if parts.peek().is_some() { before_label } else { part };
        let digits = number.chars().filter(char::is_ascii_digit).count();
        if digits >= MIN_PHONE_DIGITS && !label.eq_ignore_ascii_case("fax") {
            numbers.push(name(number));
        }
        label = &part[number.len()..];
    }
    numbers
}
