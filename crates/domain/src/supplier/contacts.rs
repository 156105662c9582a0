//! A supplier's domains and mailboxes.

use super::Supplier;
use crate::{
    host::{Address, Host},
    prelude::*,
    text::glyphs,
};

/// Where a supplier's file says that it can be reached.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// The domains that it alone controls.
    pub domains: Vec<Host>,
    /// Its addresses at domains that it shares with strangers.
    pub mailboxes: Vec<Address>,
}

impl Contacts {
    pub fn of(supplier: &Supplier) -> Self {
        let addresses = supplier.emails.iter().filter_map(|email| Address::parse(email));
        let (mut mailboxes, own): (Vec<_>, Vec<_>) = addresses.partition(|it| it.host.is_shared());
        mailboxes.retain(|it| !it.host.is_carrier() || it.is_reserved_for(&supplier.name));
        let sites = supplier.domains.iter().filter_map(|domain| Host::parse(domain));
        // A platform can be a supplier too, and then its domain is its own.
        let name = glyphs::letters(&supplier.name);
        let sites = sites.filter(|site| {
            !site.is_shared() || site.is_carrier() && name.starts_with(&site.name())
        });
        let mut domains: Vec<_> = sites.chain(own.into_iter().map(|it| it.host)).collect();
        domains.dedup_by(|one, other| one.same_owner(other));
        Self { domains, mailboxes }
    }

    pub fn is_empty(&self) -> bool {
        self.domains.is_empty() && self.mailboxes.is_empty()
    }

    pub fn owns(&self, host: &Host) -> bool {
        self.domains.iter().any(|domain| domain.same_owner(host))
    }

    pub fn includes(&self, address: &Address) -> bool {
        self.owns(&address.host) || self.mailboxes.iter().any(|known| known.same_mailbox(address))
    }
}
