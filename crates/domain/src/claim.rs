//! What an agent reports: cited claims, and the checks that it could not make.

use core::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::{evidence::Sources, prelude::*, signal::Signal};

/// One statement about a case. There is no way to make one without a source.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    signal: &'static Signal,
    text: String,
    sources: Sources,
}

impl Claim {
    /// `text` is one plain sentence for the reviewer.
    pub fn new(
        signal: &'static Signal,
        text: impl Into<String>,
        sources: impl Into<Sources>,
    ) -> Self {
        let mut text = text.into();
        // A sentence that ends in "Inc." has its full stop already.
        if text.ends_with("..") && !text.ends_with("...") {
            text.pop();
        }
        Self { signal, text, sources: sources.into() }
    }

    pub fn citing(self, more: impl Into<Sources>) -> Self {
        Self { sources: self.sources.and(more), ..self }
    }

    pub fn signal(&self) -> &'static Signal {
        self.signal
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }
}

/// A check that was not made. It raises nothing: absence is not evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NotChecked {
    pub check: String,
    pub why: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub claims: Vec<Claim>,
    pub not_checked: Vec<NotChecked>,
}

impl Findings {
    pub fn claim(&mut self, claim: Claim) {
        if !self.claims.contains(&claim) {
            self.claims.push(claim);
        }
    }

    pub fn skip(&mut self, check: &str, why: impl Display) {
        let skipped = NotChecked { check: check.to_owned(), why: why.to_string() };
        if !self.not_checked.contains(&skipped) {
            self.not_checked.push(skipped);
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.claims.into_iter().for_each(|claim| self.claim(claim));
        other.not_checked.into_iter().for_each(|skipped| self.skip(&skipped.check, skipped.why));
    }

    pub fn has(&self, signal: &Signal) -> bool {
        self.claims.iter().any(|claim| claim.signal == signal)
    }
}
