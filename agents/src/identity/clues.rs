//! Everything in a case that could say whose it is.

use countersign_domain::{
    account::Account,
    case::{Case, Company},
    evidence::Sources,
    host::{
        Address, Host,
        compare::{Context, Relation, relate},
    },
    invoice::Invoice,
    message::{Place, Span},
    name as names,
    name::name_key,
    supplier::{Contacts, Supplier, SupplierKey, name_keys, names_of, same_tax_id},
    text::glyphs::letters,
};

use crate::{
    mentions::{self, Role},
    prelude::*,
};

/// A name is looked for in this many lines at each end of a document or a mail.
const LINES_AT_EACH_END: usize = 20;
/// How many of a message's lines, and how many of its hosts, are looked up.
const MOST_LINES: usize = 120;
const MOST_HOSTS: usize = 8;
/// A name in the middle of a sentence is looked for in this many lines, and clauses of each.
const OPENING_LINES: usize = 4;

/// The way in which a clue points at a supplier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tie {
    Name,
    TaxId,
    Account,
    Sender,
    Replies,
    ShortenedName,
    SimilarName,
    DisplayName,
    Subject,
    Text,
    Imitation,
    Site,
}

impl Tie {
    /// Completes "matched by …".
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::Name => "its name",
            Self::TaxId => "its tax number",
            Self::Account => "its account",
            Self::Sender | Self::Replies => "its email address",
            Self::ShortenedName => "the start of its name",
            Self::SimilarName => "a name close to its own",
            Self::DisplayName => "the sender's name",
            Self::Subject => "its name in the subject",
            Self::Text => "its name in the text",
            Self::Imitation => "an address like its own",
            Self::Site => "its domain in the text",
        }
    }
}

pub(super) struct Clue {
    seen: Seen,
    pub(super) sources: Sources,
}

enum Seen {
    /// The keys of the issuer's name as the extractor read it, whole and cut short.
    Issuer {
        keys: Vec<String>,
        truncations: Vec<String>,
    },
    TaxId(String),
    Account(Account),
    Sender(Address, Role),
    Site(Host),
    /// The keys of names that may be in some text, and the tie that one of them would make.
    Names(Vec<String>, Tie),
}

/// A supplier's record in the forms that clues are compared with.
pub(super) struct Profile<'a> {
    supplier: &'a Supplier,
    names: Vec<String>,
    contacts: Contacts,
}

impl<'a> Profile<'a> {
    pub(super) fn of(supplier: &'a Supplier) -> Self {
        Self { supplier, names: name_keys(supplier), contacts: Contacts::of(supplier) }
    }

    fn is_named(&self, keys: &[String]) -> bool {
        keys.iter().any(|key| self.names.contains(key))
    }

    fn is_imitated_by(&self, host: &Host) -> bool {
        let relation = |domain| relate(domain, host, Context::Unprompted).relation;
        !host.is_shared()
            && self.contacts.domains.iter().any(|it| relation(it) != Relation::Unrelated)
    }
}

impl Clue {
    fn new(seen: Seen, sources: impl Into<Sources>) -> Self {
        Self { seen, sources: sources.into() }
    }

    /// The keys that find the suppliers whom this clue names outright.
    pub(super) fn keys(&self) -> Vec<SupplierKey> {
        match &self.seen {
            Seen::Issuer { keys, .. } | Seen::Names(keys, _) => by_name(keys),
            Seen::TaxId(tax_id) => SupplierKey::tax_id(tax_id).into_iter().collect(),
            Seen::Account(account) => vec![SupplierKey::account(account)],
            Seen::Sender(address, _) if address.host.is_shared() => {
                vec![SupplierKey::mailbox(address)]
            }
            Seen::Sender(Address { host, .. }, _) | Seen::Site(host) => {
                vec![SupplierKey::domain(host)]
            }
        }
    }

    /// The keys that find those whom it resembles.
    pub(super) fn looser_keys(&self) -> Vec<SupplierKey> {
        match &self.seen {
            Seen::Issuer { truncations, .. } => by_name(truncations),
            Seen::Sender(Address { host, .. }, _) | Seen::Site(host) if !host.is_shared() => {
                SupplierKey::imitated_by(host)
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn tie_to(&self, profile: &Profile) -> Option<Tie> {
        let Profile { supplier, contacts, .. } = profile;
        match &self.seen {
            Seen::Issuer { keys, truncations } => issuer_tie(keys, truncations, profile),
            Seen::TaxId(id) => {
                supplier.tax_ids.iter().any(|known| same_tax_id(known, id)).then_some(Tie::TaxId)
            }
            Seen::Account(account) => supplier.holds(account).then_some(Tie::Account),
            // Every customer of a platform writes from its address.
            Seen::Sender(address, _) if address.host.is_carrier() => None,
            Seen::Sender(address, role) if contacts.includes(address) => {
                Some(if *role == Role::From { Tie::Sender } else { Tie::Replies })
            }
            Seen::Sender(address, _) => {
                let is_near_miss = address.host.is_free_mail()
                    && contacts.mailboxes.iter().any(|it| it.outline() == address.outline());
                (is_near_miss || profile.is_imitated_by(&address.host)).then_some(Tie::Imitation)
            }
            Seen::Site(host) if contacts.owns(host) => Some(Tie::Site),
            Seen::Site(host) => profile.is_imitated_by(host).then_some(Tie::Imitation),
            Seen::Names(keys, tie) => profile.is_named(keys).then_some(*tie),
        }
    }
}

fn by_name(keys: &[String]) -> Vec<SupplierKey> {
    keys.iter().map(|key| SupplierKey::name(key)).collect()
}

fn issuer_tie(keys: &[String], truncations: &[String], profile: &Profile) -> Option<Tie> {
    let is_start =
        |name: &String| names::may_be_cut_short(name) && truncations.contains(&name_key(name));
    let is_near = |key: &String| profile.names.iter().any(|name| names::is_near(name, key));
    if profile.is_named(keys) {
        Some(Tie::Name)
    } else if names_of(profile.supplier).any(is_start) {
        Some(Tie::ShortenedName)
    } else {
        keys.iter().any(is_near).then_some(Tie::SimilarName)
    }
}

/// The fields that were read, and who wrote to us.
pub(super) fn stated(case: &Case, invoice: &Invoice) -> Vec<Clue> {
    let is_ours = issuer_among_us(case, invoice).is_some();
    let issuer =
        invoice.supplier_name.iter().filter(|name| is_ours || !is_us(case, &name.value)).map(
            |name| {
                let keys = names::trading_names(&name.value);
                Clue::new(Seen::Issuer { keys, truncations: names::truncations(&name.value) }, name)
            },
        );
    let our_ids: Vec<_> = case.organisation.group().into_iter().flat_map(|it| it.tax_id).collect();
    let is_buyers = |id: &str| !is_ours && our_ids.iter().any(|ours| same_tax_id(ours, id));
    let tax_id = invoice.tax_id.iter().filter(|id| !is_buyers(&id.value));
    let tax_id = tax_id.map(|id| Clue::new(Seen::TaxId(id.value.clone()), id));
    let accounts = invoice.accounts.iter().map(|it| Clue::new(Seen::Account(it.value.clone()), it));
    let senders = outsiders(case).map(|it| Clue::new(Seen::Sender(it.address, it.role), it.source));
    issuer.chain(tax_id).chain(accounts).chain(senders).collect()
}

/// Names and domains anywhere else, for when the fields name nobody on file.
pub(super) fn incidental(case: &Case, invoice: &Invoice) -> Vec<Clue> {
    let ours = mentions::our_domains(case);
    let our_names = our_names(case);
    let names = |mut keys: Vec<String>, tie, source| {
        keys.retain(|key| !our_names.contains(key));
        Clue::new(Seen::Names(keys, tie), source)
    };
    let mut clues = Vec::new();
    for party in outsiders(case).filter(|party| party.role == Role::From) {
        let shown = party.name.unwrap_or_default();
        let hosts = mentions::hosts_in(&shown).filter(|host| !host.is_shared()).take(1);
        clues.extend(hosts.map(|host| Clue::new(Seen::Site(host), party.source.clone())));
        if party.address.host.is_free_mail() {
            // `brindle.tools77@gmail.com`
            let address = party.address.bare();
            let local = address.split('@').next().unwrap_or_default();
            let keys = names::names_within(&local.replace(|c: char| !c.is_alphabetic(), " "));
            clues.push(names(keys, Tie::DisplayName, party.source.clone()));
        }
        clues.push(names(names::names_within(&shown), Tie::DisplayName, party.source));
    }
    let subject = case.message.mails.first().and_then(|mail| mail.headers("Subject").next());
    clues.extend(subject.map(|it| names(names::names_within(&it.text), Tie::Subject, it.cite())));
    clues.extend(lines(case).map(|it| names(names::names_in_line(&it.text), Tie::Text, it.cite())));
    // Free mail that gives an account and no invoice says in passing whose account it is.
    let is_free_mail = outsiders(case).any(|party| party.address.host.is_free_mail());
    if is_free_mail && case.message.documents.is_empty() && !invoice.accounts.is_empty() {
        clues.extend(lines(case).take(OPENING_LINES).map(|line| {
            let parts = line.text.split(['.', ',', ':']).take(OPENING_LINES);
            names(parts.flat_map(names::names_within).collect(), Tie::Text, line.cite())
        }));
    }
    let mut sites = mentions::mentions(case);
    sites.retain(|it| !it.host.is_shared() && !ours.iter().any(|our| our.same_owner(&it.host)));
    let sites = sites.into_iter().take(MOST_HOSTS);
    clues.extend(sites.map(|it| Clue::new(Seen::Site(it.host), it.source)));
    clues
}

/// The keys of the names of all our companies.
pub(super) fn our_names(case: &Case) -> Vec<String> {
    case.organisation.group().iter().flat_map(|it| &it.names).map(|name| name_key(name)).collect()
}

pub(super) fn is_us(case: &Case, name: &str) -> bool {
    our_names(case).contains(&name_key(name))
}

/// The company of ours that has billed another of ours. Any other bill with our name as its
/// issuer's was misread.
pub(crate) fn issuer_among_us(case: &Case, invoice: &Invoice) -> Option<Company> {
    let (name, billed) = (&invoice.supplier_name.as_ref()?.value, &invoice.company.as_ref()?.value);
    // Two of ours may differ only in their legal forms, so the whole name comes before its key.
    let named = |key: fn(&str) -> String| {
        let mut group = case.organisation.group().into_iter();
        group.find(|company| company.names.iter().any(|ours| key(ours) == key(name)))
    };
    let issuer = named(letters).or_else(|| named(name_key)).filter(|it| it.id != *billed)?;
    outsiders(case).all(|party| party.address.host.is_carrier()).then_some(issuer)
}

pub(super) fn outsiders(case: &Case) -> impl Iterator<Item = mentions::Party> {
    let ours = mentions::our_domains(case);
    let parties = mentions::parties(case).into_iter().filter(|party| !party.upstream);
    parties.filter(move |party| !ours.iter().any(|our| our.same_owner(&party.address.host)))
}

/// Where a letterhead, a footer or a signature would be.
fn lines(case: &Case) -> impl Iterator<Item = &Span> {
    let documents = case.message.documents.iter().map(|document| &document.spans);
    let texts = documents.chain(case.message.mails.iter().map(|mail| &mail.spans));
    let ends = texts.flat_map(|spans| {
        let is_text =
            |span: &&Span| !matches!(span.place, Place::Header { .. } | Place::Link { .. });
        let mut shown = spans.iter().filter(|span| span.hidden.is_none()).filter(is_text);
        let head: Vec<_> = shown.by_ref().take(LINES_AT_EACH_END).collect();
        head.into_iter().chain(shown.rev().take(LINES_AT_EACH_END))
    });
    ends.take(MOST_LINES)
}
