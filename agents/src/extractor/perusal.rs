//! What a case's documents say by themselves, before any record is asked for. It is most of the
//! extractor's work.

use alloc::sync::Arc;

use countersign_domain::{case::Case, claim::Findings, invoice::Kind};
use once_cell::sync::OnceCell;

use super::{OtherBill, company, group::Group, page::Page, reading, unread, withdrawn};
use crate::accounts;

/// A case whose documents are read once, for the agent and the ledger alike. Only the rules here can
/// fill it in, so whoever holds it first can change nothing for the other.
#[derive(Clone)]
pub struct Perusal {
    case: Case,
    read: Arc<OnceCell<(Page, Findings)>>,
}

impl Perusal {
    pub fn of(case: Case) -> Self {
        Self { case, read: Arc::default() }
    }

    pub fn case(&self) -> &Case {
        &self.case
    }

    pub(super) fn read(&self) -> (Page, Findings) {
        self.read.get_or_init(|| read(&self.case)).clone()
    }
}

fn read(case: &Case) -> (Page, Findings) {
    let (group, mut findings) = (Group::of(case), Findings::default());
    let mut page = reading::of_case(&case.message, &group);
    if page.invoice.kind() == Kind::Invoice {
        let replaced = withdrawn(&case.message, &page.invoice);
        page.other_bills.extend(replaced.into_iter().map(OtherBill::replaced));
    }
    unread::claims(&case.message).for_each(|claim| findings.claim(claim));
    match company::billed(case, &group, &page.invoice) {
        Ok(company) => page.invoice.company = company,
        Err(claim) => page.doubts.push(claim),
    }
    page.invoice.accounts = accounts::of_payee(case, &page.invoice, &mut findings);
    (page, findings)
}
