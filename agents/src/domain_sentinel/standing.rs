//! Where a host stands among the domains that we know.

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::{Cited, Source, Sources},
    host::{
        Address, Host,
        compare::{Context, Relation, Technique, relate},
    },
    invoice::Invoice,
    signal::domain_sentinel::{LOOKALIKE_DOMAIN, SIBLING_DOMAIN},
    supplier::{Contacts, Supplier, SupplierKey},
    text::glyphs::outline,
    token::Token,
    tools::records::FindSuppliers,
};

use crate::{
    extractor::Extracted,
    identity,
    mentions::{Mention, Party, our_domains},
    prelude::*,
};

/// How many hosts of one message are looked for in the supplier file.
const MOST_LOOKED_UP: usize = 32;

/// Someone whose domains we know.
pub(super) struct Owner {
    pub(super) name: String,
    /// All that it goes by. Ours are those of the whole group.
    pub(super) names: Vec<String>,
    pub(super) contacts: Contacts,
    pub(super) sources: Sources,
}

impl Owner {
    fn of(supplier: &Cited<Supplier>) -> Self {
        let (name, contacts) = (supplier.value.name.clone(), Contacts::of(&supplier.value));
        Self { names: vec![name.clone()], name, contacts, sources: supplier.into() }
    }

    /// The closest that a host comes to one of these domains, short of being one.
    pub(super) fn likeness(&self, host: &Host, context: Context) -> Option<Likeness<'_>> {
        let likenesses = self.contacts.domains.iter().filter_map(|domain| {
            let comparison = relate(domain, host, context);
            let resembles = matches!(comparison.relation, Relation::Sibling | Relation::Lookalike);
            // Portals give each customer a subdomain in its name, though never one with its suffix.
            let is_tenant = comparison.technique == Some(Technique::NameAsSubdomain)
                && !outline(host.as_str()).contains(&outline(domain.registrable()));
            let technique = comparison.technique.filter(|_| !is_tenant);
            resembles.then_some(Likeness { owner: self, domain, technique })
        });
        likenesses.min_by_key(|likeness| likeness.technique.is_some())
    }
}

pub(super) struct Likeness<'a> {
    pub(super) owner: &'a Owner,
    pub(super) domain: &'a Host,
    /// `None` for a host that merely shares the name, as a sibling does.
    pub(super) technique: Option<Technique>,
}

impl Likeness<'_> {
    /// `lead` ends with the host: "The mail comes from narne.com".
    pub(super) fn claim(&self, lead: &str, source: &Source) -> Claim {
        match self.technique {
            Some(technique) => self.claim_imitation(lead, technique.phrase(), source),
            None => self.claim_kinship(lead, source),
        }
    }

    pub(super) fn claim_imitation(&self, lead: &str, how: &str, source: &Source) -> Claim {
        let Self { owner, domain, .. } = self;
        let text = format!("{lead}, which imitates {domain}, the domain of {}, {how}.", owner.name);
        Claim::new(&LOOKALIKE_DOMAIN, text, source.clone()).citing(owner.sources.clone())
    }

    pub(super) fn claim_kinship(&self, lead: &str, source: &Source) -> Claim {
        let Self { owner, domain, .. } = self;
        let text = format!(
            "{lead}, which shares its name with {domain}, the domain of {}, but is not on file.",
            owner.name
        );
        Claim::new(&SIBLING_DOMAIN, text, source.clone()).citing(owner.sources.clone())
    }
}

/// What the sentinel judges a message against.
pub(super) struct Known<'a> {
    pub(super) case: &'a Case,
    pub(super) invoice: &'a Invoice,
    pub(super) record: Option<&'a Supplier>,
    pub(super) us: Owner,
    /// The supplier that the message claims to be from.
    pub(super) supplier: Option<Owner>,
    /// Other suppliers, whose domains the message uses or comes close to.
    pub(super) neighbours: Vec<Owner>,
}

impl<'a> Known<'a> {
    pub(super) fn new(case: &'a Case, extracted: &'a Extracted) -> Self {
        let supplier = extracted.identity.supplier.as_ref();
        let us = Owner {
            name: case.organisation.name.clone().unwrap_or_else(|| "our organisation".into()),
            names: case.organisation.group().into_iter().flat_map(|it| it.names).collect(),
            contacts: Contacts { domains: our_domains(case), mailboxes: Vec::new() },
            sources: Source::Organisation.into(),
        };
        Self {
            case,
            invoice: &extracted.invoice,
            record: supplier.map(|supplier| &supplier.value),
            us,
            supplier: supplier.map(Owner::of),
            neighbours: extracted.identity.others.iter().map(Owner::of).collect(),
        }
    }

    /// Asks the supplier file about the hosts that could be accused, or could be imitating.
    pub(super) async fn add_neighbours(
        &mut self,
        parties: &[Party],
        mentions: &[Mention],
        find_suppliers: &Token<FindSuppliers>,
        findings: &mut Findings,
    ) {
        let senders = parties.iter().map(|party| &party.address.host);
        let strangers = senders.filter(|host| self.is_stranger(host));
        let named = mentions.iter().map(|mention| &mention.host);
        let suspects = named.filter(|host| self.likeness(host, Context::Unprompted).is_some());
        let keys: Vec<_> = (strangers.flat_map(SupplierKey::imitated_by))
            .chain(suspects.take(MOST_LOOKED_UP).map(SupplierKey::domain))
            .collect();
        if keys.is_empty() {
            return;
        }
        match find_suppliers.call(FindSuppliers { keys }).await {
            Ok(found) => {
                let others = found.iter().filter(|it| Some(&it.value) != self.record);
                self.neighbours.extend(others.map(Owner::of));
            }
            Err(error) => findings.claim(identity::file_unavailable(&error)),
        }
    }

    pub(super) fn principals(&self) -> impl Iterator<Item = &Owner> {
        self.supplier.iter().chain([&self.us])
    }

    /// Not ours, not on file for anyone, and not a service that is open to all.
    pub(super) fn is_stranger(&self, host: &Host) -> bool {
        let mut owners = self.principals().chain(&self.neighbours);
        !host.is_shared() && !owners.any(|owner| owner.contacts.owns(host))
    }

    pub(super) fn is_suppliers(&self, address: &Address) -> bool {
        self.supplier.as_ref().is_some_and(|supplier| supplier.contacts.includes(address))
    }

    /// How a stranger resembles the supplier or us. A domain on file never accuses another.
    pub(super) fn likeness(&self, host: &Host, context: Context) -> Option<Likeness<'_>> {
        if !self.is_stranger(host) {
            return None;
        }
        let to_supplier = self.supplier.as_ref().and_then(|it| it.likeness(host, context));
        to_supplier.or_else(|| self.us.likeness(host, Context::Unprompted))
    }

    pub(super) fn shows_verified_account(&self) -> bool {
        let holds = |account| self.record.is_some_and(|supplier| supplier.holds(account));
        self.invoice.accounts.iter().any(|account| holds(&account.value))
    }

    /// With no account to hold against the file, only the sender and its links can be checked.
    pub(super) fn asks_without_account(&self) -> bool {
        self.invoice.accounts.is_empty() && identity::request(self.case, self.invoice).is_some()
    }
}
