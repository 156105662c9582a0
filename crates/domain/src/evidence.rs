//! Sources: what a claim or a value points at.
//!
//! A [`Source`] is only a pointer, which anyone can make up. The host follows each one into its
//! own copy of the message and its own notebook before it seals a dossier.

use core::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    message::{DocumentId, Span, SpanId},
    prelude::*,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Some bytes of a span's text.
    Excerpt {
        span: SpanId,
        bytes: Range<usize>,
    },
    /// A document as a whole, such as one that could not be read.
    Document(DocumentId),
    /// The original as a whole.
    Message,
    /// Our own name, domains and accounts, from the configuration.
    Organisation,
    Record(RecordId),
}

/// Derived from a record's content, so that it does not depend on which agent asked first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RecordId(pub u64);

impl Span {
    pub fn cite(&self) -> Source {
        self.cite_part(0..self.text.len())
    }

    /// Cites these bytes of the text.
    pub fn cite_part(&self, bytes: Range<usize>) -> Source {
        Source::Excerpt { span: self.id, bytes }
    }
}

/// One source or more, each once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    first: Source,
    rest: Vec<Source>,
}

impl Sources {
    /// `None` if there is nothing to cite.
    pub fn gather(sources: impl IntoIterator<Item = Source>) -> Option<Self> {
        let mut sources = sources.into_iter();
        let mut gathered = Self::from(sources.next()?);
        sources.for_each(|source| gathered.push(source));
        Some(gathered)
    }

    pub fn push(&mut self, source: Source) {
        if !self.iter().any(|known| *known == source) {
            self.rest.push(source);
        }
    }

    pub fn and(mut self, more: impl Into<Self>) -> Self {
        more.into().iter().for_each(|source| self.push(source.clone()));
        self
    }

    pub fn first(&self) -> &Source {
        &self.first
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        core::iter::once(&self.first).chain(&self.rest)
    }
}

impl From<Source> for Sources {
    fn from(first: Source) -> Self {
        Self { first, rest: Vec::new() }
    }
}

impl<T> From<&Cited<T>> for Sources {
    fn from(cited: &Cited<T>) -> Self {
        cited.sources.clone()
    }
}

/// A value, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cited<T> {
    pub value: T,
    pub sources: Sources,
}

impl<T> Cited<T> {
    pub fn new(value: T, sources: impl Into<Sources>) -> Self {
        Self { value, sources: sources.into() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Cited<U> {
        Cited { value: change(self.value), sources: self.sources }
    }
}
