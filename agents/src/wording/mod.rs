//! What a message says in words: whether it touches on how we should pay, and what it is after.
//!
//! There is no end to the ways of wording a request, but a topic has few words. So a sentence on
//! the topic is a [`Doubt`] unless it is recognised as harmless, and prose that only hints is
//! left to [`suspicion`].

mod destination;
mod doubt;
mod errand;
mod sentence;
pub mod suspicion;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod timing;
mod vocabulary;
mod warning;

use countersign_domain::{
    case::Case,
    evidence::{Source, Sources},
    invoice::{Invoice, Kind},
    message::{Channel, Concealment, Document, Format, Mail, SpanId},
};

pub(crate) use self::{doubt::Doubt, errand::Errand, sentence::Sentence};
use self::{
    text::{Origin, Text},
    vocabulary::Meaning,
};
use crate::{
    mentions::{self, Party, Role},
    prelude::*,
    text::passages_of,
};

/// A document with more words than this is small print, and no letter.
const LONGEST_LETTER: usize = 350;
const MOST_KEYS: usize = 20;

pub(crate) struct Wording<'a> {
    texts: Vec<Text<'a>>,
    has_link: bool,
    has_list_header: bool,
    /// From free mail, with nothing attached.
    is_private: bool,
}

impl<'a> Wording<'a> {
    pub(crate) fn of(case: &'a Case, invoice: &Invoice) -> Self {
        let (mails, documents) = (&case.message.mails, &case.message.documents);
        let in_mails = mails.iter().map(|mail| (&mail.spans, origin_of_mail(mail, case)));
        let in_documents = documents.iter().map(|it| (&it.spans, origin_of_document(it, invoice)));
        let texts = in_mails.chain(in_documents).flat_map(|(spans, origin)| {
            // What was painted over or replaced is the screener's to report.
            passages_of(spans)
                .filter(|it| it.channel != Channel::EarlierRevision)
                .filter(|it| it.hidden != Some(Concealment::Covered))
                .map(move |passage| Text::new(passage, origin))
        });
        let is_private = |it: &Party| it.role == Role::From && it.address.host.is_free_mail();
        Self {
            texts: texts.collect(),
            is_private: documents.is_empty() && mentions::parties(case).iter().any(is_private),
            has_link: case.message.spans().any(|span| span.text.contains("://")),
            has_list_header: mails.iter().any(|it| it.headers("List-Unsubscribe").next().is_some()),
        }
    }

    /// All but quoted history, links and headers other than the subject.
    fn sentences(&self) -> impl Iterator<Item = Sentence<'_>> {
        self.texts.iter().flat_map(Text::sentences)
    }

    /// What a person wrote to us in a mail or a letter, without its disclaimers.
    fn prose(&self) -> impl Iterator<Item = Sentence<'_>> {
        self.sentences().filter(|it| it.origin() != Origin::Print && !it.is_disclaimer())
    }

    fn says(&self, wanted: &[Meaning]) -> bool {
        self.prose().any(|sentence| sentence.has(wanted))
    }

    fn is_circular(&self) -> bool {
        self.has_list_header || self.sentences().any(|it| it.has(&[Meaning::Circular]))
    }

    /// A newsletter, or someone who hopes to sell us something.
    fn is_promotion(&self) -> bool {
        self.is_circular() || self.says(&[Meaning::Pitch])
    }

    /// Whether something tells what kind of everyday mail this is.
    pub(crate) fn is_everyday(&self) -> bool {
        use Meaning::{Holiday, NothingDue, Owed, Paid, Routine};
        self.is_promotion() || self.says(&[Routine, Holiday, Paid, Owed, NothingDue])
    }

    fn unaccounted(&self) -> impl Iterator<Item = Sentence<'_>> {
        self.prose().filter(|it| !it.is_formula() && !it.warns())
    }

    /// The lines of the sentences that are news, and that no rule could account for. For a model.
    pub(crate) fn remainder(&self, standing: &[String]) -> Vec<SpanId> {
        let news = self.unaccounted().filter(|it| !standing.contains(&it.key()));
        let mut spans: Vec<_> = news.flat_map(Sentence::spans).collect();
        spans.dedup();
        spans
    }

    /// Of the sentences that would be worth knowing as standing ones.
    pub(crate) fn keys(&self) -> Vec<String> {
        let doubted = self.doubts(true).into_iter().map(|(_, sentence)| sentence);
        doubted.chain(self.unaccounted()).take(MOST_KEYS).map(Sentence::key).collect()
    }
}

/// Where the case shows itself to be a bill. A mail that is only headed "Reminder" is none.
pub(crate) fn bill(case: &Case, invoice: &Invoice) -> Option<Sources> {
    let kind = invoice.kind.as_ref()?;
    let is_attached = case.message.documents.iter().any(|it| cites(&kind.sources, it));
    let is_bill = !matches!(kind.value, Kind::Other | Kind::BankChange);
    (is_bill && (is_attached || invoice.payable().is_some())).then(|| kind.into())
}

fn cites(sources: &Sources, document: &Document) -> bool {
    sources.iter().any(|source| match source {
        Source::Excerpt { span, .. } => document.spans.iter().any(|it| it.id == *span),
        other => *other == Source::Document(document.id),
    })
}

fn origin_of_mail(mail: &Mail, case: &Case) -> Origin {
    if mentions::is_from_colleague(case, mail) { Origin::Colleague } else { Origin::Mail }
}

fn origin_of_document(document: &Document, invoice: &Invoice) -> Origin {
    let total = invoice.total.as_ref().filter(|_| invoice.kind() != Kind::Other);
    let is_the_bill = total.is_some_and(|total| cites(&total.sources, document));
    let mut words = document.spans.iter().flat_map(|span| span.text.split_whitespace());
    let is_print =
        is_the_bill || document.format == Format::Xml || words.nth(LONGEST_LETTER).is_some();
    if is_print { Origin::Print } else { Origin::Letter }
}
