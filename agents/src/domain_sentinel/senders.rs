//! Judges each From and Reply-To.

use countersign_domain::{
    claim::{Claim, Findings},
    host::{
        Address, Host, billing_platforms,
        compare::{Context, Technique, relate, respelling},
    },
    message::Carriage,
    name::{name_key, names_within},
    signal::{Signal, domain_sentinel::*},
    text::glyphs::outline,
};

use super::{
    authentication::{Outcome, outcome, trusted_header},
    lookups::Doubt,
    standing::{Known, Owner},
    vocabulary::VOCABULARY,
};
use crate::{
    mentions::{Party, Role, hosts_in},
    prelude::*,
    wording::Wording,
};

/// From this many letters on, a name is not part of someone else's address by chance.
const DISTINCT_NAME: usize = 6;
/// A shorter word of a name, such as "The", says nothing of whose it is.
const SHORTEST_WORD: usize = 4;

/// Returns the domains whose age is worth asking for.
pub(super) fn judge(known: &Known, parties: &[Party], findings: &mut Findings) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for party in parties.iter().filter(|party| !repeats_sender(party, parties)) {
        let sender = Sender { known, party, parties };
        let claims = sender.claims();
        let stands_in = !claims.is_empty();
        claims.into_iter().for_each(|claim| findings.claim(claim));
        if !party.upstream && known.is_stranger(&party.address.host) {
            let (host, source) = (party.address.host.clone(), party.source.clone());
            doubts.push(Doubt { host, source, stands_in, sends: true });
        }
    }
    if !parties.is_empty() && known.supplier.as_ref().is_some_and(|it| it.contacts.is_empty()) {
        findings.skip("sender", "the supplier's file has no website or email address");
    }
    if !parties.is_empty() && known.us.contacts.is_empty() {
        findings.skip("our_domains", "the configuration names no domain of ours");
    }
    if let Some(claim) = malformed_sender(known, parties) {
        findings.claim(claim);
    }
    doubts
}

/// Writing an address that cannot be read must not be a way around these checks.
fn malformed_sender(known: &Known, parties: &[Party]) -> Option<Claim> {
    let mail =
        known.case.message.mails.first().filter(|mail| mail.carriage == Carriage::Delivered)?;
    let header = mail.headers("From").next().filter(|header| header.text.contains('@'))?;
    let supplier = known.supplier.as_ref()?;
    let text = format!("The sender's address is malformed, and not on file for {}.", supplier.name);
    let claim =
        Claim::new(&UNFAMILIAR_SENDER, text, header.cite()).citing(supplier.sources.clone());
    senders(parties).all(|sender| sender.carriage != Carriage::Delivered).then_some(claim)
}

/// A Reply-To that leads back to the sender adds nothing to what is said of the sender.
fn repeats_sender(party: &Party, parties: &[Party]) -> bool {
    let Party { address, .. } = party;
    let leads_to = |from: &Address| {
        from.same_mailbox(address) || from.host.same_owner(&address.host) && !from.host.is_shared()
    };
    party.role == Role::ReplyTo && senders(parties).any(|from| leads_to(&from.address))
}

fn senders(parties: &[Party]) -> impl Iterator<Item = &Party> {
    parties.iter().filter(|party| party.role == Role::From && !party.upstream)
}

struct Sender<'a> {
    known: &'a Known<'a>,
    party: &'a Party,
    parties: &'a [Party],
}

impl Sender<'_> {
    fn claims(&self) -> Vec<Claim> {
        let Self { known, party, .. } = self;
        if party.upstream {
            // Whoever passed it on is judged as the sender. Only an imitation counts down here.
            let likeness = known.likeness(self.host(), Context::Unprompted);
            let imitation = likeness.filter(|likeness| likeness.technique.is_some());
            return imitation.iter().map(|it| it.claim(&self.lead(), &party.source)).collect();
        }
        if known.us.contacts.owns(self.host()) {
            return self.forward().into_iter().collect();
        }
        if let Some(supplier) =
            known.supplier.as_ref().filter(|_| known.is_suppliers(&party.address))
        {
            let why = format!("which is on file for {}", supplier.name);
            let claim = self.claim(&KNOWN_SENDER, &why).citing(supplier.sources.clone());
            return self.supplier_wrote().then_some(claim).into_iter().collect();
        }
        if self.sent_another_invoice() {
            return Vec::new();
        }
        if self.host().is_carrier() {
            let why = "a service that anyone can send through, so it does not show who wrote";
            let unvouched = self.unvouched().filter(|_| party.role == Role::From);
            return [self.claim(&BILLING_PLATFORM, why)].into_iter().chain(unvouched).collect();
        }
        let who = (self.imitation())
            .or_else(|| self.near_miss())
            .or_else(|| self.false_platform())
            .or_else(|| self.diversion())
            .or_else(|| self.borrowed_name())
            .or_else(|| self.relay())
            .or_else(|| self.factor())
            .or_else(|| self.unfamiliar())
            .or_else(|| self.near_neighbour());
        who.into_iter().chain(self.unvouched()).collect()
    }

    fn host(&self) -> &Host {
        &self.party.address.host
    }

    fn lead(&self) -> String {
        let Party { role, carriage, address, .. } = self.party;
        match (role, carriage) {
            (Role::From, Carriage::Delivered) => format!("The mail comes from {address}"),
            (Role::From, _) => format!("The forwarded mail gives its sender as {address}"),
            (Role::ReplyTo, _) => format!("Replies would go to {address}"),
        }
    }

    fn claim(&self, signal: &'static Signal, why: &str) -> Claim {
        Claim::new(signal, format!("{}, {why}.", self.lead()), self.party.source.clone())
    }

    /// The claimed supplier, if its file says where it writes from.
    fn reachable_supplier(&self) -> Option<&Owner> {
        self.known.supplier.as_ref().filter(|supplier| !supplier.contacts.is_empty())
    }

    /// Whether the supplier, or a billing platform that we list, sent the mail. Anyone can put the
    /// supplier's address in Reply-To, or in From beside their own.
    fn supplier_wrote(&self) -> bool {
        let Self { known, parties, .. } = *self;
        let outsiders = || senders(parties).filter(|it| !known.us.contacts.owns(&it.address.host));
        let speaks_for_supplier =
            |from: &Party| known.is_suppliers(&from.address) || from.address.host.is_carrier();
        let is_accounted_for = |party| {
            speaks_for_supplier(party) || Sender { known, party, parties }.sent_another_invoice()
        };
        // Whoever hides behind a From that cannot be read is no colleague passing a mail on.
        let outermost = known.case.message.mails.first().map(|mail| mail.carriage);
        senders(parties).any(|from| Some(from.carriage) == outermost)
            && outsiders().any(speaks_for_supplier)
            && outsiders().all(is_accounted_for)
    }

    /// One of several suppliers whose mails a colleague forwards together.
    fn sent_another_invoice(&self) -> bool {
        let mut attached = senders(self.parties).filter(|it| it.carriage == Carriage::Attached);
        self.party.carriage == Carriage::Attached
            && attached.any(|sender| self.known.is_suppliers(&sender.address))
            && self.known.neighbours.iter().any(|it| it.contacts.includes(&self.party.address))
    }

    fn forward(&self) -> Option<Claim> {
        let Party { role, carriage, address, source, .. } = self.party;
        let forwards = (*role, *carriage) == (Role::From, Carriage::Delivered)
            && self.known.case.message.mails.len() > 1;
        let text = format!("{address} forwarded this mail, so we cannot check who first sent it.");
        forwards.then(|| Claim::new(&FORWARDED_BY_COLLEAGUE, text, source.clone()))
    }

    fn imitation(&self) -> Option<Claim> {
        let likeness = self.known.likeness(self.host(), Context::Claimed)?;
        if likeness.technique.is_none()
            && VOCABULARY.imitators_suffixes.contains(self.host().suffix())
        {
            return Some(likeness.claim_imitation(
                &self.lead(),
                "under another ending",
                &self.party.source,
            ));
        }
        Some(likeness.claim(&self.lead(), &self.party.source))
    }

    /// `brindle.tools1@gmail.com` or `brindle.tools@gmai1.com` for `brindle.tools@gmail.com`.
    fn near_miss(&self) -> Option<Claim> {
        let supplier = self.known.supplier.as_ref()?;
        let written = self.party.address.outline();
        let resembles = |on_file: &&Address| {
            let (wanted, host) = (on_file.outline(), self.host());
            let is_like_provider = host.is_free_mail()
                || relate(&on_file.host, host, Context::Claimed).technique.is_some()
                || on_file.host.name() == host.name();
            let extends = wanted.len() >= DISTINCT_NAME && written.contains(&wanted);
            is_like_provider
                && (extends || respelling(&wanted, &written, Context::Claimed).is_some())
        };
        let on_file = supplier.contacts.mailboxes.iter().find(resembles)?;
        let why = format!("which imitates {on_file}, the address on file for {}", supplier.name);
        Some(self.claim(&LOOKALIKE_MAILBOX, &why).citing(supplier.sources.clone()))
    }

    /// Many honest names are a typo from some platform's, so only look-alike letters count.
    fn false_platform(&self) -> Option<Claim> {
        let written = outline(self.host().registrable());
        let mut platforms = billing_platforms();
        let platform = platforms.find(|platform| outline(platform) == written)?;
        let claim =
            self.claim(&LOOKALIKE_DOMAIN, &format!("which imitates the service {platform}"));
        self.known.is_stranger(self.host()).then_some(claim)
    }

    fn diversion(&self) -> Option<Claim> {
        if self.party.role != Role::ReplyTo {
            return None;
        }
        let imitated = |from: &&Party| {
            let comparison = relate(&from.address.host, self.host(), Context::Unprompted);
            comparison.technique.is_some_and(|it| it != Technique::AddedWord)
        };
        if let Some(from) = senders(self.parties).find(imitated)
            && self.known.is_stranger(self.host())
        {
            let why = format!("which imitates the sender's domain, {}", from.address.host);
            return Some(self.claim(&LOOKALIKE_DOMAIN, &why).citing(from.source.clone()));
        }
        // A mailing list of ours signs as "Jo via Accounts", and moves the sender to Reply-To.
        let speaks_as_us = |from: &Party| {
            self.known.us.contacts.owns(&from.address.host)
                && !from.name.as_ref().is_some_and(|name| name.contains(" via "))
        };
        let as_us = senders(self.parties).all(speaks_as_us).then_some(&self.known.us);
        let owner = self.reachable_supplier().or(as_us).filter(|_| self.host().is_free_mail())?;
        let why = format!("a free-mail address that is not on file for {}", owner.name);
        Some(self.claim(&DIVERTED_REPLIES, &why).citing(owner.sources.clone()))
    }

    fn borrowed_name(&self) -> Option<Claim> {
        let shown = self.party.name.as_deref().unwrap_or_default();
        let spells_address = |owner: &&Owner| {
            let mut hosts = hosts_in(shown);
            shown.contains('@') && hosts.any(|host| owner.contacts.owns(&host))
                || owner.contacts.mailboxes.iter().any(|it| shown.contains(&it.to_string()))
        };
        // An unlisted billing service shows the supplier's name too, but not from free mail.
        let uses_name = |owner: &&Owner| self.host().is_free_mail() && self.bears_name_of(owner);
        let owners = || self.reachable_supplier().into_iter().chain([&self.known.us]);
        let owner = (owners().find(spells_address).filter(|_| !self.replies_reach_supplier()))
            .or_else(|| owners().find(uses_name))?;
        let why = format!("which passes itself off as {}, but is not their address", owner.name);
        Some(self.claim(&BORROWED_NAME, &why).citing(owner.sources.clone()))
    }

    fn bears_name_of(&self, owner: &Owner) -> bool {
        let in_display = names_within(self.party.name.as_deref().unwrap_or_default());
        let keys: Vec<_> = owner.names.iter().map(|name| name_key(name)).collect();
        let spelled = owner.contacts.domains.iter().map(Host::name).chain(keys.clone());
        let mut spelled = spelled.map(|name| outline(&name)).filter(|it| it.len() >= DISTINCT_NAME);
        let local = self.party.address.outline();
        keys.iter().any(|key| in_display.contains(key)) || spelled.any(|name| local.contains(&name))
    }

    /// No list holds every billing service. One sends in its own name, openly, and leaves the
    /// replies to the supplier, which an impostor can seldom afford.
    fn relay(&self) -> Option<Claim> {
        let supplier = self.reachable_supplier()?;
        let host = self.host();
        let first_word =
            supplier.name.split_whitespace().map(outline).find(|it| it.len() >= SHORTEST_WORD);
        let poses = first_word.is_some_and(|word| outline(host.registrable()).contains(&word))
            || self.party.name.as_ref().is_some_and(|name| name.contains('@'))
            || VOCABULARY.imitators_suffixes.contains(host.suffix());
        let is_relay = self.party.role == Role::From
            && self.known.is_stranger(host)
            && self.replies_reach_supplier()
            && !poses
            && !self.is_unproven();
        let why = format!(
            "which seems to send for {}, and has replies go to an address on file",
            supplier.name
        );
        is_relay.then(|| self.claim(&BILLING_PLATFORM, &why).citing(supplier.sources.clone()))
    }

    /// A factor writes in its own name, from its own domain. Only the supplier can tell whether the
    /// notice is true, but nobody is being imitated. A young domain still counts against it.
    fn factor(&self) -> Option<Claim> {
        let (supplier, Known { case, invoice, .. }) = (self.reachable_supplier()?, self.known);
        let is_factor = self.known.is_stranger(self.host())
            && !self.bears_name_of(supplier)
            && !self.is_unproven()
            && Wording::of(case, invoice).gives_notice_of_assignment();
        let why = format!("which says that it is to be paid in place of {}", supplier.name);
        is_factor.then(|| self.claim(&NOTICE_FROM_A_FACTOR, &why).citing(supplier.sources.clone()))
    }

    /// Our mail server checked the sender, and did not find it to be who it says.
    fn is_unproven(&self) -> bool {
        let case = self.known.case;
        let delivered =
            case.message.mails.first().filter(|_| self.party.carriage == Carriage::Delivered);
        let header = delivered.and_then(|mail| trusted_header(mail, &case.trusted_authserv));
        header.is_some_and(|header| outcome(&header.text, self.host()) != Outcome::Passed)
    }

    fn unfamiliar(&self) -> Option<Claim> {
        let supplier = self.reachable_supplier()?;
        let why = format!("which is not on file for {}", supplier.name);
        Some(self.claim(&UNFAMILIAR_SENDER, &why).citing(supplier.sources.clone()))
    }

    /// A likeness to a supplier that the message does not claim to be. Honest firms are a letter
    /// apart, but none spells its name with look-alike letters or around another's domain.
    fn near_neighbour(&self) -> Option<Claim> {
        let host = Some(self.host()).filter(|host| self.known.is_stranger(host))?;
        let mut neighbours = self.known.neighbours.iter();
        let likeness = neighbours.find_map(|it| it.likeness(host, Context::Unprompted))?;
        if matches!(likeness.technique, Some(Technique::Homoglyph | Technique::SuffixInName)) {
            return Some(likeness.claim(&self.lead(), &self.party.source));
        }
        let (domain, owner) = (likeness.domain, likeness.owner);
        let why =
            format!("which is close to {domain}, though it does not claim to be {}", owner.name);
        Some(self.claim(&SIMILAR_DOMAIN, &why).citing(owner.sources.clone()))
    }

    fn replies_reach_supplier(&self) -> bool {
        let replies = self.parties.iter().filter(|it| it.role == Role::ReplyTo && !it.upstream);
        let mut replies = replies.peekable();
        replies.peek().is_some() && replies.all(|reply| self.known.is_suppliers(&reply.address))
    }

    /// Nothing that a fraudster cannot copy ties this request to the supplier.
    fn unvouched(&self) -> Option<Claim> {
        let supplier = self.reachable_supplier()?;
        if self.replies_reach_supplier() {
            return None;
        }
        let why =
            format!("and no account is shown that would tie the request to {}", supplier.name);
        let claim = self.claim(&UNVOUCHED_REQUEST, &why).citing(supplier.sources.clone());
        self.known.asks_without_account().then_some(claim)
    }
}
