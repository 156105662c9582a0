//! Finds out which of some names are registered, from the cheapest source that can tell.

use std::time::Duration;

use countersign_domain::{
    evidence::Cited,
    record::Receipts,
    tools::domains::{Registration, Sweep},
};

use super::namecom::{MAX_BATCH, NameCom};
use crate::{
    dns::{Dns, Presence},
    domain::Domain,
    rdap::Rdap,
};

/// Its clients are its own, so that a sweep spends none of the budget that invoices need.
pub(super) struct Surveyor {
    pub dns: Option<Dns>,
    pub rdap: Option<Rdap>,
    pub namecom: Option<NameCom>,
    /// After each RDAP question, since a registry that throttles a sweep throttles invoices too.
    pub pause: Duration,
}

impl Surveyor {
    /// The registered names that can receive mail come first: only they can hold a conversation.
    pub(super) async fn survey(&self, names: Vec<Domain>, receipts: &mut Receipts) -> Sweep {
        let mut sweep = Sweep::default();
        let open = self.ask_dns(names, &mut sweep, receipts).await;
        let open = self.ask_rdap(open, &mut sweep, receipts).await;
        sweep.unknown = self.ask_namecom(open, &mut sweep, receipts).await.len();
        sweep
    }

    /// Like the two after it, counts the names that it can settle and returns the rest.
    async fn ask_dns(
        &self,
        names: Vec<Domain>,
        sweep: &mut Sweep,
        receipts: &mut Receipts,
    ) -> Vec<Domain> {
        let Some(dns) = &self.dns else { return names };
        let (mut open, mut without_mail) = (Vec::new(), Vec::new());
        for name in names {
            match dns.presence(&name, receipts).await {
                Ok(Cited { value: Presence::Present { receives_mail }, sources }) => {
                    let list =
                        if receives_mail { &mut sweep.registered } else { &mut without_mail };
                    list.push(Cited::new(name.as_str().to_owned(), sources));
                }
                _ => open.push(name),
            }
        }
        sweep.registered.append(&mut without_mail);
        open
    }

    async fn ask_rdap(
        &self,
        names: Vec<Domain>,
        sweep: &mut Sweep,
        receipts: &mut Receipts,
    ) -> Vec<Domain> {
        let Some(rdap) = &self.rdap else { return names };
        let mut open = Vec::new();
        for name in names {
            match rdap.registration(&name, receipts).await {
                Ok(found) => {
                    count(sweep, &name, found.map(|found| found != Registration::NotRegistered))
                }
                Err(_) => open.push(name),
            }
            tokio::time::sleep(self.pause).await;
        }
        open
    }

    async fn ask_namecom(
        &self,
        names: Vec<Domain>,
        sweep: &mut Sweep,
        receipts: &mut Receipts,
    ) -> Vec<Domain> {
        let Some(namecom) = &self.namecom else { return names };
        let mut open = Vec::new();
        for batch in names.chunks(MAX_BATCH) {
            let answer = namecom.check(batch, receipts).await.ok();
            for name in batch {
                let settled = answer
                    .as_ref()
                    .and_then(|answer| Some(Cited::new(*answer.value.get(name.as_str())?, answer)));
                match settled {
                    Some(registered) => count(sweep, name, registered),
                    None => open.push(name.clone()),
                }
            }
        }
        open
    }
}

fn count(sweep: &mut Sweep, name: &Domain, registered: Cited<bool>) {
    if registered.value {
        sweep.registered.push(registered.map(|_| name.as_str().to_owned()));
    } else {
        sweep.not_registered += 1;
    }
}
