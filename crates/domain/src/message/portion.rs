//! The share of a message that one case is about. One file may hold several cases' invoices.

use core::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Document, DocumentId, Message, Place};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Portion {
    Whole(DocumentId),
    Part(DocumentId, Part),
}

/// Some of a file. What belongs to no other part, such as an XML file's header, belongs to each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Pages(RangeInclusive<u32>),
    /// The XML element at this path, without its namesakes.
    Element(String),
}

impl Portion {
    pub fn new(document: DocumentId, part: Option<Part>) -> Self {
        part.map_or(Self::Whole(document), |part| Self::Part(document, part))
    }

    pub fn document(&self) -> DocumentId {
        let (Self::Whole(document) | Self::Part(document, _)) = self;
        *document
    }

    pub fn covers(&self, other: &Self) -> bool {
        self == other || *self == Self::Whole(other.document())
    }
}

impl Part {
    pub fn has_page(&self, page: u32) -> bool {
        match self {
            Self::Pages(pages) => pages.contains(&page),
            Self::Element(_) => true,
        }
    }

    fn has(&self, place: &Place) -> bool {
        match (self, place) {
            (_, Place::Page(on)) => self.has_page(on.page),
            (Self::Element(own), Place::Xml { path }) => {
                let first = own.strip_suffix(']').and_then(|own| own.rsplit_once('['));
                let first = first.map_or(own.as_str(), |(first, _)| first);
                let goes_on = |start, with: &[char]| {
                    path.strip_prefix(start).is_some_and(|rest: &str| rest.starts_with(with))
                };
                goes_on(own.as_str(), &['/']) || !goes_on(first, &['/', '['])
            }
            _ => true,
        }
    }
}

impl Document {
    pub fn portion(&self) -> Portion {
        Portion::new(self.id, self.part.clone())
    }

    /// Its pages and spans keep the numbers that they have in the whole file.
    pub fn only(&self, part: &Part) -> Self {
        let gaps = self.gaps.iter().filter(|gap| gap.page.is_none_or(|page| part.has_page(page)));
        Self {
            id: self.id,
            name: self.name.clone(),
            format: self.format,
            sha256: self.sha256.clone(),
            producer: self.producer.clone(),
            part: Some(part.clone()),
            pages: self.pages.clone(),
            spans: self.spans.iter().filter(|span| part.has(&span.place)).cloned().collect(),
            gaps: gaps.cloned().collect(),
        }
    }
}

impl Message {
    /// What belongs to one case: all of the mail, and these documents or parts of them.
    pub fn only(&self, portions: &[Portion]) -> Self {
        let mut documents = Vec::new();
        for document in &self.documents {
            if portions.contains(&Portion::Whole(document.id)) {
                documents.push(document.clone());
                continue;
            }
            for (at, portion) in portions.iter().enumerate() {
                if let Portion::Part(id, part) = portion
                    && *id == document.id
                    && !portions[..at].contains(portion)
                {
                    documents.push(document.only(part));
                }
            }
        }
        Self { mails: self.mails.clone(), documents }
    }
}
