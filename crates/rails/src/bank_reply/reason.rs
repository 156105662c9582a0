//! Why a bank refused or returned a transfer.

use std::{collections::BTreeMap, fmt, sync::LazyLock};

use serde::Deserialize;

const LONGEST_REMARK: usize = 200;

/// The kinds of reason that call for more than paying again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The payee's account is closed, blocked or does not exist.
    Account,
    /// The bank has had this order before, and may have paid it then.
    Duplicate,
    Other,
}

/// For each cause, its codes and what they mean.
static CODES: LazyLock<BTreeMap<Cause, BTreeMap<String, String>>> = LazyLock::new(|| {
    toml::from_str(include_str!("reasons.toml")).expect("the built-in reasons are valid")
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reason {
    pub code: Option<String>,
    /// In the bank's own words.
    pub remark: Option<String>,
}

impl Reason {
    pub fn cause(&self) -> Cause {
        self.known().map_or(Cause::Other, |(cause, _)| cause)
    }

    fn known(&self) -> Option<(Cause, &'static str)> {
        let code = self.code.as_ref()?;
        CODES.iter().find_map(|(cause, codes)| Some((*cause, codes.get(code)?.as_str())))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let meaning = self.known().map(|(_, meaning)| meaning);
        let words = meaning.or(self.remark.as_deref()).unwrap_or("No reason is given");
        write!(f, "{:.LONGEST_REMARK$}", words.trim_end_matches('.'))?;
        self.code.iter().try_for_each(|code| write!(f, " ({code:.35})"))
    }
}
