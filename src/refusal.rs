//! Why a person's request was not carried out. Each says whose fault it was.

use crate::{inboxes::gate::Overload, store::StoreError};

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("The name, password or code is wrong.")]
    WrongCredentials,
    #[error("Too many attempts. Try again in {seconds} seconds.")]
    Throttled { seconds: i64 },
    #[error("Your session has ended. Log in again.")]
    SessionEnded,
    /// This person may not, though another might.
    #[error("{0}")]
    Forbidden(String),
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    /// The request itself is wrong.
    #[error("{0}")]
    Invalid(String),
    /// Nobody may, as things stand.
    #[error("{0}")]
    Conflict(String),
    /// The same request may succeed later.
    #[error("The server is busy: {0}. It is safe to try again.")]
    Busy(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<Overload> for Refusal {
    fn from(overload: Overload) -> Self {
        Self::Busy(overload.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Refusal>;

pub(crate) fn require(holds: bool, otherwise: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Refusal::Conflict(otherwise.into())) }
}

/// Free text that goes on the record: trimmed, and neither empty nor an essay.
pub(crate) fn stated(text: &str, what: &str) -> Result<String> {
    const LONGEST: usize = 2000;
    match text.trim() {
        "" => Err(Refusal::Invalid(format!("Give {what}."))),
        text if text.chars().count() > LONGEST => {
            Err(Refusal::Invalid(format!("Keep {what} under {LONGEST} characters.")))
        }
        text => Ok(text.to_owned()),
    }
}

/// As [`stated`], for text that may be left out.
pub(crate) fn stated_if_any(text: &str, what: &str) -> Result<String> {
    if text.trim().is_empty() { Ok(String::new()) } else { stated(text, what) }
}
