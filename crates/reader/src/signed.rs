//! Takes the content out of a PKCS #7 signature (RFC 5652), as S/MIME and `.p7m` files have it.
//!
//! The signature is not checked: anyone can get a certificate.

use crate::limits;

/// The identifier 1.2.840.113549.1.7, whose next number says what kind of message this is.
const PKCS7: &[u8] = b"\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07";
const SIGNED: u8 = 2;
const ENVELOPED: u8 = 3;
/// The identifier 1.2.840.113549.1.9.16.1.23, for authenticated encryption.
const AUTH_ENVELOPED: &[u8] = b"\x06\x0B\x2A\x86\x48\x86\xF7\x0D\x01\x09\x10\x01\x17";
const SEQUENCE: u8 = 0x30;
const CONSTRUCTED: u8 = 0x20;
const INDEFINITE: u8 = 0x80;

/// One BER value: its tag, its length unless that is indefinite, and all that follows its header.
fn header(bytes: &[u8]) -> Option<(u8, Option<usize>, &[u8])> {
    let (&[tag, first], rest) = bytes.split_first_chunk()?;
    match first {
        ..INDEFINITE => Some((tag, Some(first.into()), rest)),
        INDEFINITE => Some((tag, None, rest)),
        _ => {
            let (digits, rest) = rest.split_at_checked(usize::from(first - INDEFINITE))?;
            Some((
                tag,
                Some(digits.iter().fold(0, |length, &digit| length << 8 | usize::from(digit))),
                rest,
            ))
        }
    }
}

fn enter(bytes: &[u8]) -> Option<&[u8]> {
    header(bytes)
        .map(|(_, length, rest)| length.and_then(|length| rest.get(..length)).unwrap_or(rest))
}

/// Passes over one value, and collects the plain bytes in it.
fn pass<'a>(bytes: &'a [u8], depth: usize, plain: &mut Vec<u8>) -> Option<&'a [u8]> {
    let (tag, length, rest) = header(bytes).filter(|_| depth < limits::NESTING)?;
    let (mut inside, after) = rest.split_at_checked(length.unwrap_or(rest.len()))?;
    if tag & CONSTRUCTED == 0 {
        plain.extend(inside);
        return Some(after);
    }
    while !inside.is_empty() {
        if let (None, [0, 0, after @ ..]) = (length, inside) {
            return Some(after);
        }
        inside = pass(inside, depth + 1, plain)?;
    }
    Some(after)
}

fn identifier(bytes: &[u8]) -> &[u8] {
    enter(bytes).filter(|_| bytes[0] == SEQUENCE).unwrap_or_default()
}

pub(crate) fn is_signed(bytes: &[u8]) -> bool {
    matches!(identifier(bytes).strip_prefix(PKCS7), Some([SIGNED, ..]))
}

pub(crate) fn is_encrypted(bytes: &[u8]) -> bool {
    matches!(identifier(bytes).strip_prefix(PKCS7), Some([ENVELOPED, ..]))
        || identifier(bytes).starts_with(AUTH_ENVELOPED)
}

/// Empty for a signature that travels beside what it signs; `None` for a damaged one.
pub(crate) fn content(bytes: &[u8]) -> Option<Vec<u8>> {
    let skip = |bytes| pass(bytes, 0, &mut Vec::new());
    let signed_data = enter(enter(skip(enter(bytes)?)?)?)?;
    let after_version_and_digests = skip(skip(signed_data)?)?;
    let after_type = skip(enter(after_version_and_digests)?)?;
    let mut content = Vec::new();
    if !matches!(after_type, [] | [0, 0, ..]) {
        pass(after_type, 0, &mut content)?;
    }
    Some(content)
}
