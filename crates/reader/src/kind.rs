//! What a file is, by its content.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Pdf,
    Xml,
    Mail,
}

impl Kind {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        if bytes.starts_with(b"%PDF") {
            Self::Pdf
        } else if crate::text::decode(bytes, None).trim_start().starts_with('<') {
            Self::Xml
        } else {
            Self::Mail
        }
    }
}
