//! Someone outside who poses as one of our own people: by name, by title or by manner.

use countersign_domain::{
    case::Case,
    claim::Claim,
    evidence::{Source, Sources},
    message::{Place, Span},
    name::{name_key, names_within},
    signal::wording::COLLEAGUE_IMPERSONATED,
    text::glyphs::{letters, outline},
};

use super::{clues, vocabulary::VOCABULARY};
use crate::{
    mentions::{Party, is_from_colleague},
    prelude::*,
    wording::{Errand, Sentence, Wording},
};

/// A mail's first lines say whom it is to, and not whom it is from.
const LINES_OF_ADDRESS: usize = 1;
const WORDS_OF_A_TITLE: usize = 3;
/// What parts a name from a title, and a title from a company.
const SEPARATORS: [char; 9] = [',', '|', '-', '–', '—', '/', '(', ')', '·'];

/// How the mail is written.
pub(super) struct Manner<'a> {
    pub(super) wording: &'a Wording<'a>,
    pub(super) errand: Option<(Errand, Sentence<'a>)>,
    pub(super) has_bill: bool,
    pub(super) names_supplier: bool,
}

pub(super) fn claim(case: &Case, party: &Party, manner: &Manner) -> Option<Claim> {
    let shown = party.name.as_deref().unwrap_or_default();
    // A service says openly whom it writes for: "Helen Marsh via DocuSign".
    if party.address.host.is_carrier() || shown.contains("via ") {
        return None;
    }
    let (how, sources) = by_name(case, party, manner)
        .or_else(|| by_title(case, party, manner))
        .or_else(|| by_manner(party, manner))?;
    let text = format!("{} is not one of our addresses, but the mail {how}.", party.address);
    Some(Claim::new(&COLLEAGUE_IMPERSONATED, text, party.source.clone()).citing(sources))
}

fn by_name(case: &Case, party: &Party, manner: &Manner) -> Option<(String, Sources)> {
    let shown = words(party.name.as_deref().unwrap_or_default());
    let is_free_mail = party.address.host.is_free_mail();
    case.organisation.executives.iter().find_map(|executive| {
        let name = words(executive);
        let (first, last) = (name.first()?, name.last()?);
        let is_shown = (shown.contains(first) && shown.contains(last))
            || (is_free_mail && party.address.outline().contains(&format!("{first}{last}")));
        let is_signed = |line: &&Span| line.text.split(SEPARATORS).any(|it| words(it) == name);
        let signed = signature(case).find(is_signed).filter(|_| manner.errand.is_some());
        let source = if is_shown { party.source.clone() } else { signed?.cite() };
        let sources = Sources::from(source).and(Source::Organisation);
        Some((format!("goes by the name of {executive}"), sources))
    })
}

/// A sole trader is a managing director too, so a title needs our name or a request beside it.
fn by_title(case: &Case, party: &Party, manner: &Manner) -> Option<(String, Sources)> {
    let is_title = |text: &str| VOCABULARY.titles.contains(&letters(text));
    // "Finance Director", or "Finance Director at Harbourline".
    let opens_with_title = |part: &str| {
        let mut ends = part.match_indices(' ').map(|(at, _)| at).take(WORDS_OF_A_TITLE);
        is_title(part) || ends.any(|end| is_title(&part[..end]))
    };
    let has_title = |text: &str| text.split(SEPARATORS).map(str::trim).any(opens_with_title);
    let ours = clues::our_names(case);
    let names_us = |text: &str| {
        names_within(text).iter().chain([&name_key(text)]).any(|key| ours.contains(key))
    };
    let shown = party.name.as_deref().unwrap_or_default();
    let is_free_mail = party.address.host.is_free_mail();
    let is_request = is_free_mail && manner.errand.is_some() && !manner.names_supplier;
    let how = "claims to be from our management".to_owned();
    if (is_free_mail && is_title(shown)) || (has_title(shown) && (is_request || names_us(shown))) {
        return Some((how, party.source.clone().into()));
    }
    let lines: Vec<&Span> = signature(case).collect();
    let is_signed = |&at: &usize| {
        let is_ours = || lines[at..].iter().take(2).any(|line| names_us(&line.text));
        has_title(&lines[at].text) && (is_request || (manner.errand.is_some() && is_ours()))
    };
    (0..lines.len()).find(is_signed).map(|at| (how, lines[at].cite().into()))
}

/// Only a colleague has a salary with us, or can ask a clerk for a favour or for silence.
fn by_manner(party: &Party, manner: &Manner) -> Option<(String, Sources)> {
    let Manner { wording, errand, has_bill, names_supplier } = *manner;
    let is_personal = party.address.host.is_free_mail() && !names_supplier;
    let sentence = match errand {
        Some((Errand::Payroll | Errand::GiftCards, sentence)) => sentence,
        Some((Errand::Transfer, _)) if !is_personal => wording.secrecy()?,
        _ if is_personal => {
            wording.secrecy().or_else(|| wording.familiarity().filter(|_| !has_bill))?
        }
        _ => return None,
    };
    Some((format!("is written as if by a colleague: “{}”", sentence.quote()), sentence.cite()))
}

/// The lines in which the first sender from outside may have signed.
fn signature(case: &Case) -> impl Iterator<Item = &Span> {
    let mut mails = case.message.mails.iter();
    let mail = mails.find(|mail| !is_from_colleague(case, mail));
    let lines = mail.into_iter().flat_map(|mail| mail.body().skip(LINES_OF_ADDRESS));
    lines.filter(|line| matches!(line.place, Place::Body { quoted: false, .. }))
}

/// As they look, so that `Helen Marsh`, `MARSH, Helen` and `He1en Marsh` have the same.
fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c == '.' || SEPARATORS.contains(&c));
    words.map(outline).filter(|word| !word.is_empty()).collect()
}
