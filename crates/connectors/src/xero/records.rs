//! Xero's records, and what each is to us.

use std::collections::BTreeMap;

use countersign_domain::{
    invoice::{Kind, PastInvoice},
    order::Order,
};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::{
    Bill, Pulled,
    pulled::{filled, row, with_sums, yes_or_no},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Contact {
    #[serde(rename = "ContactID")]
    id: String,
    name: String,
    contact_status: String,
    is_supplier: bool,
    is_customer: bool,
    email_address: String,
    website: String,
    tax_number: String,
    company_number: String,
    bank_account_details: String,
    batch_payments: BatchPayments,
    addresses: Vec<Address>,
    phones: Vec<Phone>,
    payment_terms: PaymentTerms,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct BatchPayments {
    bank_account_number: String,
    bank_account_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Address {
    address_type: String,
    address_line1: String,
    address_line2: String,
    city: String,
    postal_code: String,
    country: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Phone {
    phone_type: String,
    phone_country_code: String,
    phone_area_code: String,
    phone_number: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct PaymentTerms {
    bills: Option<Term>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Term {
    day: i64,
    r#type: String,
}

impl Contact {
    /// Xero marks a supplier only at its first bill.
    pub(super) fn is_supplier(&self) -> bool {
        self.is_supplier || !self.is_customer && !self.bank_account_details.is_empty()
    }

    pub(super) fn row(self) -> BTreeMap<String, String> {
        let given =
            self.addresses.into_iter().filter(|it| !it.city.is_empty() || !it.country.is_empty());
        let address = given.max_by_key(|it| it.address_type == "POBOX").unwrap_or_default();
        let phones =
            self.phones.iter().filter(|it| it.phone_type != "FAX" && !it.phone_number.is_empty());
        let days = self.payment_terms.bills.filter(|term| term.r#type == "DAYSAFTERBILLDATE");
        row([
            ("vendor_id", vec![self.id]),
            ("name", vec![self.name]),
            ("blocked", yes_or_no(!["ACTIVE", ""].contains(&self.contact_status.as_str()))),
            ("email", vec![self.email_address]),
            ("website", vec![self.website]),
            ("phone", phones.map(Phone::dialled).collect()),
            ("tax_id", vec![self.tax_number]),
            ("company_number", vec![self.company_number]),
            ("street", vec![address.address_line1, address.address_line2]),
            ("postcode", vec![address.postal_code]),
            ("city", vec![address.city]),
            ("country", vec![address.country]),
            (
                "account_number",
                vec![self.bank_account_details, self.batch_payments.bank_account_number],
            ),
            ("account_holder", vec![self.batch_payments.bank_account_name]),
            ("terms_days", Vec::from_iter(days.map(|term| term.day.to_string()))),
        ])
    }
}

impl Phone {
    fn dialled(&self) -> String {
        let national = format!("{} {}", self.phone_area_code, self.phone_number);
        match self.phone_country_code.trim_start_matches(['+', '0']) {
            "" => national.trim().to_owned(),
            country => format!("+{country} {}", national.trim().trim_start_matches('0')),
        }
    }
}

/// A bill, a credit note or a purchase order, told by which id it has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Document {
    #[serde(rename = "InvoiceID")]
    invoice_id: Option<String>,
    #[serde(rename = "CreditNoteID")]
    credit_note_id: Option<String>,
    #[serde(rename = "PurchaseOrderID")]
    order_id: Option<String>,
    invoice_number: String,
    credit_note_number: String,
    purchase_order_number: String,
    contact: Contact,
    status: String,
    date: String,
    currency_code: String,
    total: Decimal,
    amount_due: Option<Decimal>,
    remaining_credit: Option<Decimal>,
}

impl Document {
    pub(super) fn id(&self) -> String {
        let ids = [&self.order_id, &self.credit_note_id, &self.invoice_id];
        ids.into_iter().flatten().next().cloned().unwrap_or_default()
    }

    pub(super) fn add_to(self, pulled: &mut Pulled) {
        let (id, is_draft) = (self.id(), ["DRAFT", "SUBMITTED"].contains(&self.status.as_str()));
        let (supplier_id, supplier_name) =
            (filled(self.contact.id).map(Into::into), filled(self.contact.name));
        let currency = filled(self.currency_code);
        if ["DELETED", "VOIDED"].contains(&self.status.as_str())
            || is_draft && self.order_id.is_some()
        {
            pulled.gone.push(id);
        } else if self.order_id.is_some() {
            let (number, total) = (self.purchase_order_number, Some(self.total));
            let order =
                Order { number, supplier_id, supplier_name, currency, total, excludes_tax: false };
            pulled.orders.push((id, order));
        } else {
            let (kind, number, left) = match self.credit_note_id {
                Some(_) => (Kind::CreditNote, self.credit_note_number, self.remaining_credit),
                None => (Kind::Invoice, self.invoice_number, self.amount_due),
            };
            let (number, issue_date) = (filled(number), day(&self.date));
            let bill = PastInvoice {
                kind,
                supplier_id,
                supplier_name,
                number,
                issue_date,
                currency,
                ..PastInvoice::default()
            };
            let left = if self.status == "PAID" {
                Some(Decimal::ZERO)
            } else {
                left.filter(|_| !is_draft)
            };
            pulled.bills.push(Bill { id, invoice: with_sums(bill, self.total, left), is_draft });
        }
    }
}

/// Written as `/Date(1573755038314+0000)/`.
fn day(written: &str) -> Option<Date> {
    let millis = written.strip_prefix("/Date(")?.split(['+', ')']).next()?.parse().ok()?;
    Some(TimeZone::UTC.to_datetime(Timestamp::from_millisecond(millis).ok()?).date())
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Payment {
    invoice: Option<Document>,
}

impl Payment {
    pub(super) fn bill_id(self) -> Option<String> {
        self.invoice?.invoice_id
    }
}
