//! The first to see a message: finds text aimed at a machine, hidden text and tampering.

mod hidden;
pub(crate) mod orders;
#[cfg(test)]
mod tests;

use alloc::collections::BTreeSet;

use countersign_domain::{
    case::Organisation,
    claim::{Claim, Findings},
    evidence::Source,
    message::{Channel, Message, Span, SpanId},
    signal::screener::{HIDDEN_PERSUASION, NOT_SCREENED, PROMPT_INJECTION},
    token::Token,
    tools::documents::ReadDocument,
};

use crate::{
    accounts::{MOST_CLAIMS, find},
    prelude::*,
    text,
    text::{Passage, shortened},
};

/// An order without an end is cited by its first words.
const MOST_CITED_WORDS: usize = 120;

pub struct Tokens {
    pub read_document: Token<ReadDocument>,
}

#[derive(Clone, Debug, Default)]
pub struct Screened {
    /// Spans that no model may read.
    pub withheld: Vec<SpanId>,
    pub findings: Findings,
}

pub async fn run(organisation: &Organisation, tokens: &Tokens) -> Screened {
    match tokens.read_document.call(ReadDocument {}).await {
        Ok(message) => screen(&message, organisation),
        Err(error) => {
            let text =
                format!("The message was not checked for hidden text or tampering: {error}.");
            let mut screened = Screened::default();
            screened.findings.claim(Claim::new(&NOT_SCREENED, text, Source::Message));
            screened
        }
    }
}

pub fn screen(message: &Message, organisation: &Organisation) -> Screened {
    let passages = text::passages(message);
    let mut findings = Findings::default();
    // A model reads only what a person would, since no list of wordings is ever complete.
    let mut withheld: BTreeSet<SpanId> =
        message.spans().filter(|span| is_unseen(span)).map(|span| span.id).collect();

    for passage in &passages {
        for order in orders::aimed_at_a_machine(passage) {
            withheld.extend(order.clone().map(|at| passage.span(at).id));
            if findings.claims.len() < MOST_CLAIMS {
                findings.claim(injection(passage, order.take(MOST_CITED_WORDS)));
            }
        }
    }
    hidden::tampering(message, &passages, organisation).for_each(|claim| findings.claim(claim));
    if findings.claims.is_empty() {
        findings
            .claims
            .extend(passages.iter().find_map(persuasion).or_else(|| hidden::harmless(&passages)));
    }
    Screened { withheld: withheld.into_iter().collect(), findings }
}

fn is_unseen(span: &Span) -> bool {
    span.hidden.is_some() || span.channel == Channel::EarlierRevision
}

fn persuasion(passage: &Passage) -> Option<Claim> {
    let words = orders::hidden_persuasion(passage)?.take(MOST_CITED_WORDS);
    let (how, quote) = (passage.hidden?.phrase(), shortened(&passage.quote(words.clone())));
    let text = format!("Text that is {how} seems meant to influence our checks: “{quote}”.");
    Some(Claim::new(&HIDDEN_PERSUASION, text, find::cite(&passage.excerpts(words))))
}

fn injection(passage: &Passage, words: impl Iterator<Item = usize> + Clone) -> Claim {
    let how = passage.hidden.map(|how| format!(" that is {}", how.phrase())).unwrap_or_default();
    let quote = shortened(&passage.quote(words.clone()));
    let text = format!("Text{how} gives instructions to software that checks invoices: “{quote}”.");
    Claim::new(&PROMPT_INJECTION, text, find::cite(&passage.excerpts(words)))
}
