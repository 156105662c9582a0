//! Judges what was hidden, covered or replaced by what it says. Honest files hide things too.

use countersign_domain::{
    account::Account,
    case::Organisation,
    claim::Claim,
    message::{Channel, Concealment, Message, Place, Span},
    signal::screener::{ACCOUNT_PATCHED, ACCOUNT_REVISED, HIDDEN_ACCOUNT, HIDDEN_TEXT},
};

use super::is_unseen;
use crate::{
    accounts::{
        MOST_CLAIMS, find,
        find::{Details, Excerpt, Sighting},
        misreading::is_slip_of,
    },
    prelude::*,
    text::{Passage, digits, shortened},
};

/// So many of the places that show an account are searched for what lies under them.
const MOST_PLACES: usize = 200;
/// Fewer digits under an account are a stray figure.
const FEWEST_REPLACED_DIGITS: usize = 4;
const QUOTED_WORDS: usize = 30;

/// Accounts that were hidden, patched or revised.
pub(super) fn tampering(
    message: &Message,
    passages: &[Passage],
    organisation: &Organisation,
) -> impl Iterator<Item = Claim> {
    let has_layers =
        message.spans().any(|span| is_unseen(span) || span.channel == Channel::Annotation);
    let sightings = if has_layers { Details::of(passages).sightings } else { Vec::new() };
    let (unseen, mut shown): (Vec<_>, Vec<_>) =
        sightings.into_iter().partition(|it| it.excerpts.iter().any(|(span, _)| is_unseen(span)));
    // What only a program reads cannot vouch for what is hidden.
    shown.retain(|sighting| !matches!(sighting.channel, Channel::Xml | Channel::Qr));
    shown.truncate(MOST_PLACES);

    let ours: Vec<_> = organisation.group().into_iter().flat_map(|it| it.accounts).collect();
    let is_ours = |account: &Account| ours.iter().any(|ours| ours.same_as(account));
    let is_copy = |hidden: &Account| {
        shown.iter().any(|it| {
            it.account.same_as(hidden)
                || (it.channel == Channel::Ocr && is_slip_of(&it.account, hidden))
        })
    };
    let mut claims = Vec::new();
    let mut reported: Vec<&Span> = Vec::new();
    for former in
        unseen.iter().filter(|it| !is_ours(&it.account) && !is_copy(&it.account)).take(MOST_CLAIMS)
    {
        reported.extend(former.excerpts.iter().map(|(span, _)| *span));
        let (what, current) = (former.account.to_string(), successor(former, &shown, message));
        claims.extend(claim(&what, &former.excerpts, current));
    }
    for current in &shown {
        let is_news = |span: &&Span| reported.iter().all(|known| known.id != span.id);
        if let Some(former) = figures_under(current, message).find(is_news) {
            reported.push(former);
            let what = format!("“{}”", shortened(&former.text));
            claims.extend(claim(&what, &[(former, 0..former.text.len())], Some(current)));
        }
    }
    claims.into_iter().take(MOST_CLAIMS)
}

/// The account that a person sees instead: the one in its place, or else any in its document.
fn successor<'s, 'a>(
    former: &Sighting,
    shown: &'s [Sighting<'a>],
    message: &Message,
) -> Option<&'s Sighting<'a>> {
    let document = |it: &Sighting| message.document_of(it.excerpts.first()?.0.id).map(|it| it.id);
    let in_its_place = |it: &Sighting| {
        former
            .excerpts
            .iter()
            .any(|(span, _)| it.excerpts.iter().any(|over| lies_under(span, over)))
    };
    let own = document(former);
    let mut candidates = shown.iter().filter(|it| document(it) == own && !it.is_debited);
    candidates.clone().find(|it| in_its_place(it)).or_else(|| candidates.next())
}

/// A forger may replace a part alone, such as the number under an unchanged sort code.
fn figures_under<'m>(current: &Sighting, message: &'m Message) -> impl Iterator<Item = &'m Span> {
    let document = current.excerpts.first().and_then(|(span, _)| message.document_of(span.id));
    let was_replaced = move |former: &Span, over: &Excerpt| {
        let is_layered = former.hidden == Some(Concealment::Covered)
            || former.channel == Channel::EarlierRevision
            || (former.channel == Channel::Page && over.0.channel == Channel::Annotation);
        is_layered && lies_under(former, over) && differs(former, over, &current.account)
    };
    let spans = document.into_iter().flat_map(|document| &document.spans);
    spans.filter(move |former| current.excerpts.iter().any(|over| was_replaced(former, over)))
}

fn lies_under(former: &Span, (span, bytes): &Excerpt) -> bool {
    let (Place::Page(under), Place::Page(over)) = (&former.place, &span.place) else {
        return false;
    };
    under.page == over.page
        && under.bounds.overlaps(over.bounds)
        && under.bounds.overlaps(over.bounds_of(bytes))
}

fn differs(former: &Span, (span, bytes): &Excerpt, account: &Account) -> bool {
    let (old, new) = (digits(&former.text), digits(&span.text[bytes.clone()]));
    // Between revisions text may flow, and put an account where a total or a date was.
    let is_alike =
        former.hidden.is_some() || [new.len(), digits(&span.text).len()].contains(&old.len());
    old.len() >= FEWEST_REPLACED_DIGITS
        && is_alike
        && !old.contains(&new)
        && !account.contains_number(&old)
}

fn claim(what: &str, former: &[Excerpt], current: Option<&Sighting>) -> Option<Claim> {
    let (span, _) = former.first()?;
    let now = current.map(|current| &current.account);
    let (signal, text) = match (span.channel, span.hidden, now) {
        (Channel::EarlierRevision, _, None) => return None,
        (Channel::EarlierRevision, _, Some(now)) => (
            &ACCOUNT_REVISED,
            format!("The PDF first gave the account as {what}, and was edited to {now}."),
        ),
        (_, Some(Concealment::Covered) | None, Some(now)) => (
            &ACCOUNT_PATCHED,
            format!("The page shows account {now}, and {what} has been covered over."),
        ),
        (_, Some(Concealment::Covered) | None, None) => {
            (&ACCOUNT_PATCHED, format!("Account {what} has been covered over."))
        }
        (_, Some(how), now) => {
            let instead = now.map(|now| format!(", while a person sees {now}")).unwrap_or_default();
            (&HIDDEN_ACCOUNT, format!("Account {what} is {}{instead}.", how.phrase()))
        }
    };
    let claim = Claim::new(signal, text, find::cite(former));
    Some(current.iter().map(|current| current.sources()).fold(claim, Claim::citing))
}

/// A preheader, a producer's credit, an overflow: worth a note, so that nobody wonders.
pub(super) fn harmless(passages: &[Passage]) -> Option<Claim> {
    passages.iter().filter(|passage| passage.len() > 0).find_map(|passage| {
        let how = passage.hidden?.phrase();
        let words = passage.line(0).take(QUOTED_WORDS);
        let quote = shortened(&passage.quote(words.clone()));
        let text = format!(
            "Some text is {how}, but contains no other account and no instruction: “{quote}”."
        );
        Some(Claim::new(&HIDDEN_TEXT, text, find::cite(&passage.excerpts(words))))
    })
}
