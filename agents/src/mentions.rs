//! Who a message says it is from, and every other host that it names.

use alloc::collections::BTreeSet;

use countersign_domain::{
    case::Case,
    evidence::Source,
    host::{Address, Host},
    message::{Carriage, Channel, Mail, Mailbox, Place, Span},
};
use percent_encoding::percent_decode_str;

use crate::{prelude::*, text::bytes_within};

/// How many gateways may have wrapped one link.
const WRAPPINGS: usize = 3;
/// More senders than any honest message has, which bounds the work that one can ask for.
const MOST_PARTIES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    From,
    ReplyTo,
}

/// A mailbox in a From or Reply-To header.
#[derive(Clone, Debug)]
pub(crate) struct Party {
    pub(crate) role: Role,
    pub(crate) carriage: Carriage,
    /// In a mail that an outsider passed on, and so not the one who wrote to us.
    pub(crate) upstream: bool,
    pub(crate) name: Option<String>,
    pub(crate) address: Address,
    pub(crate) source: Source,
}

pub(crate) fn our_domains(case: &Case) -> Vec<Host> {
    case.organisation.domains.iter().filter_map(|domain| Host::parse(domain)).collect()
}

/// Whether a mail gives its sender as one of us, which our mail server may yet contradict.
pub(crate) fn is_from_colleague(case: &Case, mail: &Mail) -> bool {
    let ours = our_domains(case);
    let is_ours = |mailbox: &Mailbox| {
        let address = Address::parse(&mailbox.address);
        address.is_some_and(|address| ours.iter().any(|it| it.same_owner(&address.host)))
    };
    // A mailing list of ours signs an outsider's mail as "Jo via Accounts".
    let is_relayed = |it: &Mailbox| it.name.as_ref().is_some_and(|name| name.contains(" via "));
    !mail.from.is_empty() && mail.from.iter().all(|it| is_ours(it) && !is_relayed(it))
}

/// Outermost first. Colleagues' forwards are unwrapped down to the first sender from outside.
pub(crate) fn parties(case: &Case) -> Vec<Party> {
    let ours = our_domains(case);
    let mut parties: Vec<Party> = Vec::new();
    let (mut past_outsider, mut delivered_by_outsider) = (false, false);
    for mail in &case.message.mails {
        // A colleague may attach several mails side by side, each with a sender of its own.
        let upstream =
            if mail.carriage == Carriage::Attached { delivered_by_outsider } else { past_outsider };
        let senders: Vec<_> = in_header(mail, Role::From, upstream).collect();
        let is_ours = |party: &Party| ours.iter().any(|it| it.same_owner(&party.address.host));
        let from_outside = !senders.iter().all(is_ours);
        parties.extend(senders.into_iter().chain(in_header(mail, Role::ReplyTo, upstream)));
        past_outsider |= from_outside;
        delivered_by_outsider |= from_outside && mail.carriage == Carriage::Delivered;
    }
    parties.truncate(2 * MOST_PARTIES);
    parties
}

fn in_header(mail: &Mail, role: Role, upstream: bool) -> impl Iterator<Item = Party> {
    let (header, mailboxes) = match role {
        Role::From => ("From", &mail.from),
        Role::ReplyTo => ("Reply-To", &mail.reply_to),
    };
    let party = move |mailbox: &Mailbox| {
        let holding = mail.headers(header).find(|span| span.text.contains(&mailbox.address));
        let span = holding.or_else(|| mail.headers(header).next());
        Some(Party {
            role,
            carriage: mail.carriage,
            upstream,
            name: mailbox.name.clone(),
            address: Address::parse(&mailbox.address)?,
            source: span.map_or(Source::Message, Span::cite),
        })
    };
    mailboxes.iter().filter_map(party).take(MOST_PARTIES)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// Something to click on.
    Link,
    /// An address or a site in the text.
    Printed,
}

#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub(crate) form: Form,
    pub(crate) host: Host,
    /// The host that a link appears to lead to, where that is another.
    pub(crate) shown_as: Option<Host>,
    pub(crate) source: Source,
}

/// Each host once for each form in which it appears.
pub(crate) fn mentions(case: &Case) -> Vec<Mention> {
    let mut seen = BTreeSet::new();
    let all = case.message.spans().flat_map(in_span);
    all.filter(|it| seen.insert((it.form, it.host.clone(), it.shown_as.clone()))).collect()
}

fn in_span(span: &Span) -> Vec<Mention> {
    match &span.place {
        Place::Link { label } => link(&span.text, label.as_deref(), span.cite()),
        Place::Header { name } if !name.eq_ignore_ascii_case("Cc") => Vec::new(),
        // OCR itself reads `m` as `rn`, and an earlier revision is not what the reader is sent to.
        _ if matches!(
            span.channel,
            Channel::Ocr | Channel::TextLayer | Channel::EarlierRevision
        ) =>
        {
            Vec::new()
        }
        _ if !span.text.contains('.') || !span.text.contains(char::is_alphabetic) => Vec::new(),
        _ => dotted_words(&span.text).flat_map(|(at, word)| in_word(span, at, word)).collect(),
    }
}

fn in_word(span: &Span, at: usize, word: &str) -> Vec<Mention> {
    let source = span.cite_part(at..at + word.len());
    if word.contains("://") {
        return link(word, None, source);
    }
    let is_site_in_mail = span.channel == Channel::Mail && !word.contains('@');
    let form = if is_site_in_mail && word.contains('/') { Form::Link } else { Form::Printed };
    let mention = |host| Mention { form, host, shown_as: None, source };
    written_host(word).map(mention).into_iter().collect()
}

/// The words that have a dot inside them, with their offsets.
fn dotted_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| c.is_whitespace() || "<>()[]\"',;|".contains(c));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let dotted = words.filter(|word| word.contains('.') && word.contains(char::is_alphabetic));
    dotted.map(move |word| (bytes_within(text, word).start, word))
}

/// The host of `Mail:ar@brindle.com` or `www.brindle.com/terms`, and none for `invoice.pdf`.
fn written_host(word: &str) -> Option<Host> {
    let word = word.split_once("://").map_or(word, |(_, rest)| rest);
    let host = Host::parse(word.split(['/', '?']).next()?.rsplit(['@', ':']).next()?)?;
    (host.has_listed_suffix() || word.contains('@') || word.starts_with("www.")).then_some(host)
}

/// The hosts that a display name or a link's label spells out.
pub(crate) fn hosts_in(text: &str) -> impl Iterator<Item = Host> {
    dotted_words(text).filter_map(|(_, word)| written_host(word))
}

fn link(url: &str, label: Option<&str>, source: Source) -> Vec<Mention> {
    let Some((_, rest)) = url.split_once("://") else {
        let printed = |host| Mention { form: Form::Printed, host, shown_as: None, source };
        return written_host(url).map(printed).into_iter().collect();
    };
    let mut route: Vec<Host> = url_host(rest).into_iter().chain(wrapped_hosts(rest)).collect();
    // Microsoft's wrapper shares a domain with its free mail.
    route.retain(|host| !host.is_shared());
    // In `https://brindle.com@remit.net/` the real name is only a user name.
    let user = authority(rest).rsplit_once('@').map(|(user, _)| user);
    let shown = user.into_iter().chain(label).flat_map(hosts_in).next();
    let shown_as = shown.filter(|shown| !route.iter().any(|host| host.same_owner(shown)));
    let mention = |host| Mention {
        form: Form::Link,
        host,
        shown_as: shown_as.clone(),
        source: source.clone(),
    };
    route.into_iter().map(mention).collect()
}

fn authority(after_scheme: &str) -> &str {
    after_scheme.split(['/', '\\', '?', '#', '&']).next().unwrap_or_default()
}

fn url_host(after_scheme: &str) -> Option<Host> {
    let host = authority(after_scheme).rsplit('@').next()?.split(':').next()?;
    // Proofpoint's third form closes the link with two underscores.
    Host::parse(percent_decode_str(host).decode_utf8_lossy().split("__").next()?)
}

/// Where a gateway's or a redirector's link leads, read as text and never visited.
fn wrapped_hosts(after_scheme: &str) -> Vec<Host> {
    let mut text = after_scheme.to_owned();
    if text.contains("-3A__") {
        // Proofpoint's second form writes `%` as `-` and `/` as `_`.
        text = text.replace('-', "%").replace('_', "/");
    }
    for _ in 0..WRAPPINGS {
        text = percent_decode_str(&text).decode_utf8_lossy().into_owned();
    }
    // Mimecast keeps the link to itself, and names its host.
    let targets = text.split("://").skip(1).chain(text.split("domain=").skip(1));
    targets.take(WRAPPINGS).filter_map(url_host).collect()
}
