//! Why a person's request was not carried out. Each says whose fault it was.

use countersign_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("The name, password or code is wrong.")]
    WrongCredentials,
    #[error("Too many attempts. Try again in {seconds} seconds.")]
    Throttled { seconds: i64 },
    #[error(
        "Your session has ended. Log in again. If that fails, ask your administrator whether your login was disabled or reset."
    )]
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
    /// The person acted on a page that is out of date.
    #[error("This has changed since you saw it, so nothing was done. Look at the {0} again.")]
    Changed(&'static str),
    #[error(
        "This case’s dossier was changed in the database, outside Countersign, so nothing can be signed or paid on it. Tell your administrator."
    )]
    Tampered,
    #[error(
        "This case’s original and evidence were removed on {0}, at the end of their retention period. The audit log still says what was done."
    )]
    Removed(jiff::civil::Date),
    /// All else is in order. It carries what to ask the person's browser for.
    #[error("This takes your passkey, which needs a browser with JavaScript switched on.")]
    NeedsPasskey(serde_json::Value),
    /// The same request may succeed later.
    #[error("That cannot be done just now: {0}. It is safe to try again.")]
    Busy(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Refusal {
    /// Says which of several cases was refused.
    pub(crate) fn about(self, case: &str) -> Self {
        match self {
            Self::Conflict(_) | Self::Changed(_) => Self::Conflict(format!("{case}: {self}")),
            Self::Forbidden(why) => Self::Forbidden(format!("{case}: {why}")),
            other => other,
        }
    }
}

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// A case that is not admitted yet, or rests on a forged row, must not stop the others.
pub(crate) fn is_one_case_alone(refusal: &Refusal) -> bool {
    !matches!(refusal, Refusal::Store(StoreError::Database(_)))
}

pub(crate) fn require(holds: bool, otherwise: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Refusal::Conflict(otherwise.into())) }
}

/// Free text that goes on the record: trimmed, and neither empty nor an essay.
pub fn stated(text: &str, what: &str) -> Result<String> {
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
