//! Reads the fields and every account, each anchored to its span, and matches the supplier.
//!
//! There are no templates. A document's visible text becomes a `layout` of phrases whose words are
//! looked up in the `vocabulary`. Each field then finds every value that could be it and names
//! its features: its `caption`, its place and what agrees with it. `scoring` weighs them.

mod acknowledged;
mod addressee;
mod addresses;
mod amounts;
mod bundle;
mod calendar;
mod caption;
mod cases;
mod choices;
mod close_calls;
mod codes;
mod company;
mod corroboration;
mod data_table;
mod dates;
mod deductions;
mod differences;
mod einvoice;
mod figures;
mod group;
mod invoice_number;
mod joint;
mod kind;
mod landmarks;
mod layout;
mod lessons;
mod lines;
mod locale;
mod misread;
mod names;
mod net_and_tax;
mod other_bills;
mod page;
mod parties;
mod paying;
mod payment_code;
mod perusal;
mod phrase;
mod picked;
mod rated_tax;
mod read_back;
mod reading;
mod references;
mod rows;
pub mod scoring;
mod sums;
mod supplier;
mod tally;
mod tax_id;
#[cfg(test)]
mod tests;
mod tokens;
mod totals;
mod unread;
mod vocabulary;
mod withdrawn;
mod wording;

use countersign_domain::{
    account::Account,
    claim::{Claim, Findings},
    dossier::Dossier,
    evidence::Cited,
    id::CaseId,
    invoice::{Invoice, PastInvoice},
    message::Message,
    signal::extractor::SETTLEMENT_UNCLEAR,
    supplier::PaymentMethod,
    token::Token,
    tools::records::{FindSuppliers, ReadHabits},
};

pub use self::acknowledged::acknowledged;
pub use self::choices::{Choice, Value, choices};
pub(crate) use self::landmarks::{bill_document, landmarks};
pub use self::lessons::layout_to_teach;
pub use self::other_bills::{Link, OtherBill};
pub use self::page::contests;
pub use self::perusal::Perusal;
pub use self::withdrawn::withdrawn;
pub use self::{cases::sort_into_cases, picked::read_picked, read_back::drop_misquoted};
use self::{close_calls::Witnesses, page::Page};
use crate::{identity, identity::Identity, prelude::*};

pub struct Tokens {
    pub find_suppliers: Token<FindSuppliers>,
    pub read_habits: Token<ReadHabits>,
}

#[derive(Clone, Debug, Default)]
pub struct Extracted {
    pub invoice: Invoice,
    pub identity: Identity,
    pub findings: Findings,
    pub other_bills: Vec<OtherBill>,
}

impl Extracted {
    /// This invoice as later cases will see it in the history.
    pub fn as_past_invoice(&self, case_id: &CaseId) -> PastInvoice {
        PastInvoice { case: Some(case_id.clone()), ..self.bill() }
    }

    /// The values that were read, without their sources.
    pub(crate) fn bill(&self) -> PastInvoice {
        let Self { invoice, identity, .. } = self;
        let supplier = identity.supplier.as_ref().map(|supplier| &supplier.value);
        let printed_name = invoice.supplier_name.as_ref().map(|name| &name.value);
        PastInvoice {
            case: None,
            kind: invoice.kind(),
            supplier_id: supplier.map(|supplier| supplier.id.clone()),
            supplier_name: supplier.map(|supplier| &supplier.name).or(printed_name).cloned(),
            number: invoice.invoice_number.as_ref().map(|number| number.value.clone()),
            issue_date: invoice.issue_date.as_ref().map(|date| date.value),
            currency: invoice.currency.as_ref().map(|currency| currency.value.clone()),
            total: invoice.total.as_ref().map(|total| total.value),
            accounts: invoice.accounts.iter().map(|account| account.value.clone()).collect(),
            unpaid: false,
            refers_to: invoice.refers_to.as_ref().map(|number| number.value.clone()),
            amount_due: invoice.amount_due.as_ref().map(|due| due.value),
            order_number: invoice.order_number.as_ref().map(|number| number.value.clone()),
            advance: invoice.advance.as_ref().map(|advance| advance.value),
        }
    }

    /// The numbers of the other bills that it names in this way.
    pub fn names_bills(&self, link: Link) -> Vec<String> {
        let named = self.other_bills.iter().filter(|bill| bill.link == link);
        named.flat_map(|bill| &bill.numbers).map(|number| number.value.clone()).collect()
    }

    /// The keys of the sentences that are no news on this supplier's invoices.
    pub(crate) fn standing_sentences(&self) -> &[String] {
        self.identity.habits_on(&self.invoice).map_or(&[], |it| &it.value.standing_sentences)
    }

    /// The accounts that are shown, and are not on the supplier's file.
    pub(crate) fn unverified_accounts(&self) -> impl Iterator<Item = &Cited<Account>> {
        let supplier = self.identity.supplier.as_ref();
        let is_verified = move |account| supplier.is_some_and(|it| it.value.holds(account));
        self.invoice.accounts.iter().filter(move |account| !is_verified(&account.value))
    }
}

pub async fn run(perusal: &Perusal, tokens: &Tokens) -> Extracted {
    let (case, (page, mut findings)) = (perusal.case(), perusal.read());
    let Page { mut invoice, mut shown, other_bills, mut doubts, mut contests, .. } = page;
    let mut identity =
        identity::identify(case, &invoice, &tokens.find_suppliers, &mut findings).await;
    identity.recall_habits(&tokens.read_habits, &mut findings).await;
    if let Some(habits) = &identity.habits {
        let by_rules = invoice.payable().map(|amount| amount.value);
        let taught = lessons::apply(&case.message, habits, &mut invoice, &mut findings);
        contests.retain(|contest| !taught.iter().any(|field| lessons::settles(*field, contest)));
        if invoice.payable().map(|amount| amount.value) != by_rules {
            shown.is_corroborated = corroboration::by_mail(&invoice, &case.message.mails);
        }
    }
    invoice.settlement = invoice.settlement.or_else(|| identity.acknowledged.clone());
    let supplier = identity.supplier.as_ref();
    if invoice.currency.is_none() {
        invoice.currency =
            shown.money.zip(supplier).and_then(|(sign, it)| locale::currency_on_file(sign, it));
    }
    if invoice.currency.is_none() && shown.monies.is_empty() {
        let total = invoice.total.as_ref().zip(supplier);
        invoice.currency = total.and_then(|(total, it)| locale::currency_at_home(total, it));
    }
    let method = supplier.and_then(|supplier| supplier.value.payment_method);
    if invoice.settlement.is_some()
        || matches!(method, Some(PaymentMethod::DirectDebit | PaymentMethod::Card))
    {
        doubts.retain(|claim| claim.signal() != &SETTLEMENT_UNCLEAR);
    }
    let witnesses = Witnesses {
        message: &case.message,
        is_amount_corroborated: shown.is_corroborated,
        is_supplier_on_file: supplier.is_some(),
    };
    doubts.extend(misread::scan_without_amount(&invoice, &case.message));
    doubts.extend(misread::too_many_decimals(&invoice));
    doubts.extend(close_calls::leave_out(&mut invoice, &contests, &witnesses));
    doubts.extend(corroboration::note(&invoice).filter(|_| !shown.is_corroborated));
    doubts.into_iter().for_each(|claim| findings.claim(claim));
    Extracted { invoice, identity, findings, other_bills }
}

/// The claims about whatever in the message could not be read.
pub fn gaps(message: &Message) -> Vec<Claim> {
    unread::claims(message).collect()
}

/// What was investigated in place of the original, if this case says that it was set aside.
pub fn set_aside_in(case: &Dossier, original: &[u8]) -> Option<Message> {
    let unread = Message::set_aside(original);
    let gap = gaps(&unread).pop()?;
    case.claims.iter().any(|claim| claim.text == gap.text()).then_some(unread)
}
