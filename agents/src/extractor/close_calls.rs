//! Leaves a field out when another value is nearly as likely, and offers both. A wrong value is
//! worse than none.

use countersign_domain::{
    claim::Claim,
    evidence::{Cited, Source},
    invoice::{Invoice, Kind},
    message::Message,
    signal::{
        Signal,
        extractor::{AMOUNT_UNCLEAR, INVOICE_NUMBER_UNCLEAR, VALUE_UNCLEAR},
    },
};

use super::{
    differences::has_code,
    layout::Layout,
    scoring::{Contest, Field},
};
use crate::{prelude::*, text::shortened};

/// What may settle a close call, besides the page.
pub(super) struct Witnesses<'a> {
    pub(super) message: &'a Message,
    pub(super) is_amount_corroborated: bool,
    /// Its name and its tax id have been compared with the file, and the checks on them must stand.
    pub(super) is_supplier_on_file: bool,
}

/// Takes each field that is too close to call out of the bill, and says what it could be.
pub(super) fn leave_out(bill: &mut Invoice, contests: &[Contest], by: &Witnesses) -> Vec<Claim> {
    if !matches!(bill.kind(), Kind::Invoice | Kind::CreditNote) {
        return Vec::new();
    }
    let judge = |contest: &Contest| {
        let field = contest.field;
        // A value from elsewhere, such as the XML, is not the page's to doubt.
        let is_read = |it: &&Cited<String>| source_of(bill, field) == Some(it.sources.first());
        let leader = contest.leader().filter(is_read)?;
        let rival = contest.rivals().find(|rival| !by.settle(field, bill, leader, rival))?;
        let text = format!(
            "The {} could be {} or {}, so it was left out.",
            field.phrase(),
            shortened(&leader.value),
            shortened(&rival.value)
        );
        let claim = Claim::new(signal(field, bill), text, leader).citing(rival);
        remove(bill, field);
        Some(claim)
    };
    contests.iter().filter_map(judge).collect()
}

impl Witnesses<'_> {
    fn settle(
        &self,
        field: Field,
        bill: &Invoice,
        leader: &Cited<String>,
        rival: &Cited<String>,
    ) -> bool {
        match field {
            Field::InvoiceNumber => {
                self.mail_names(&leader.value) && !self.mail_names(&rival.value)
            }
            Field::IssueDate => false,
            Field::DueDate => bill.instalments.is_some(),
            Field::Total => {
                let mut dues = bill.amount_due.iter();
                self.is_amount_corroborated || dues.any(|due| rival.value.parse() == Ok(due.value))
            }
            Field::AmountDue => self.is_amount_corroborated || bill.instalments.is_some(),
            Field::SupplierName | Field::TaxId => self.is_supplier_on_file,
        }
    }

    fn mail_names(&self, number: &str) -> bool {
        let mut mails = self.message.mails.iter().map(Layout::of_mail);
        mails.any(|mail| has_code(mail.spans.iter().map(|span| span.text.as_str()), number))
    }
}

/// Without its number or its amount a bill cannot be told from a duplicate, or paid.
fn signal(field: Field, bill: &Invoice) -> &'static Signal {
    match field {
        Field::InvoiceNumber => &INVOICE_NUMBER_UNCLEAR,
        _ if decides_payment(field, bill) && bill.settlement.is_none() => &AMOUNT_UNCLEAR,
        _ => &VALUE_UNCLEAR,
    }
}

fn decides_payment(field: Field, bill: &Invoice) -> bool {
    field == Field::AmountDue || field == Field::Total && bill.amount_due.is_none()
}

fn source_of(bill: &Invoice, field: Field) -> Option<&Source> {
    fn first<T>(value: &Option<Cited<T>>) -> Option<&Source> {
        value.as_ref().map(|it| it.sources.first())
    }
    match field {
        Field::InvoiceNumber => first(&bill.invoice_number),
        Field::IssueDate => first(&bill.issue_date),
        Field::DueDate => first(&bill.due_date),
        Field::Total => first(&bill.total),
        Field::AmountDue => first(&bill.amount_due),
        Field::SupplierName => first(&bill.supplier_name),
        Field::TaxId => first(&bill.tax_id),
    }
}

fn remove(bill: &mut Invoice, field: Field) {
    if decides_payment(field, bill) {
        (bill.discount, bill.instalments) = (None, None);
    }
    match field {
        Field::InvoiceNumber => bill.invoice_number = None,
        Field::IssueDate => bill.issue_date = None,
        Field::DueDate => bill.due_date = None,
        Field::Total => bill.total = None,
        // The total would be paid in its place.
        Field::AmountDue => (bill.amount_due, bill.total) = (None, None),
        Field::SupplierName => (bill.supplier_name, bill.supplier_address) = (None, None),
        Field::TaxId => bill.tax_id = None,
    }
}
