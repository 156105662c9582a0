//! QuickBooks' records, and what each is to us.

use std::collections::{BTreeMap, BTreeSet};

use countersign_domain::{
    invoice::{Kind, PastInvoice},
    order::Order,
};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::{
    Bill, Pulled,
    pulled::{filled, row, with_sums, yes_or_no},
};

pub(super) const BILL: &str = "Bill";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Found {
    vendor: Vec<Vendor>,
    bill: Vec<Transaction>,
    vendor_credit: Vec<Transaction>,
    purchase_order: Vec<Transaction>,
    pub(super) bill_payment: Vec<Transaction>,
}

impl Found {
    pub(super) fn count(&self) -> usize {
        let lists = [&self.bill, &self.vendor_credit, &self.purchase_order, &self.bill_payment];
        self.vendor.len() + lists.map(Vec::len).iter().sum::<usize>()
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.vendor.extend(more.vendor);
        self.bill.extend(more.bill);
        self.vendor_credit.extend(more.vendor_credit);
        self.purchase_order.extend(more.purchase_order);
        self.bill_payment.extend(more.bill_payment);
    }

    pub(super) fn into_pulled(self, is_whole: bool) -> Pulled {
        let suppliers = self.vendor.into_iter().map(Vendor::row).collect();
        let (mut pulled, mut seen) =
            (Pulled { suppliers, is_whole, ..Pulled::default() }, BTreeSet::new());
        let lists = [
            (BILL, Some(Kind::Invoice), self.bill),
            ("VendorCredit", Some(Kind::CreditNote), self.vendor_credit),
            ("PurchaseOrder", None, self.purchase_order),
        ];
        for (entity, kind, transactions) in lists {
            // The latest reading of each stands.
            for transaction in transactions.into_iter().rev() {
                let id = format!("{entity}-{}", transaction.id);
                if seen.insert(id.clone()) {
                    transaction.add_to(&mut pulled, id, kind);
                }
            }
        }
        pulled
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Vendor {
    id: String,
    display_name: String,
    company_name: String,
    active: Option<bool>,
    primary_email_addr: Contact,
    primary_phone: Contact,
    alternate_phone: Contact,
    mobile: Contact,
    web_addr: Contact,
    bill_addr: Address,
    /// In Australia alone.
    vendor_payment_bank_detail: BankDetail,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contact {
    #[serde(rename = "Address", alias = "FreeFormNumber", alias = "URI")]
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Address {
    line1: String,
    line2: String,
    city: String,
    postal_code: String,
    country: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct BankDetail {
    bank_branch_identifier: String,
    bank_account_number: String,
    bank_account_name: String,
}

impl Vendor {
    /// The tax number is left out, since QuickBooks gives only its last digits.
    fn row(self) -> BTreeMap<String, String> {
        let (address, bank) = (self.bill_addr, self.vendor_payment_bank_detail);
        row([
            ("vendor_id", vec![self.id]),
            // It adds this to the name of a vendor that is made inactive.
            ("name", vec![self.display_name.trim_end_matches(" (deleted)").to_owned()]),
            ("trading_name", vec![self.company_name]),
            ("blocked", yes_or_no(self.active == Some(false))),
            ("email", vec![self.primary_email_addr.text]),
            ("website", vec![self.web_addr.text]),
            ("phone", vec![self.primary_phone.text, self.alternate_phone.text, self.mobile.text]),
            ("street", vec![address.line1, address.line2]),
            ("postcode", vec![address.postal_code]),
            ("city", vec![address.city]),
            ("country", vec![address.country]),
            ("bsb", vec![bank.bank_branch_identifier]),
            ("account_number", vec![bank.bank_account_number]),
            ("account_holder", vec![bank.bank_account_name]),
        ])
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Transaction {
    id: String,
    #[serde(rename = "status")]
    status: String,
    doc_number: String,
    txn_date: Option<Date>,
    vendor_ref: Reference,
    currency_ref: Reference,
    total_amt: Decimal,
    balance: Option<Decimal>,
    line: Vec<Line>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reference {
    value: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Line {
    linked_txn: Vec<Link>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Link {
    txn_id: String,
    txn_type: String,
}

impl Transaction {
    pub(super) fn is_deleted(&self) -> bool {
        self.status == "Deleted"
    }

    /// The ids of what a payment settles. They go into a query, so each is digits alone.
    pub(super) fn settled(&self, entity: &str) -> impl Iterator<Item = u64> {
        let links = self.line.iter().flat_map(|line| &line.linked_txn);
        links
            .filter(move |link| link.txn_type == entity)
            .filter_map(|link| link.txn_id.parse().ok())
    }

    /// Without a kind, it is an order.
    fn add_to(self, pulled: &mut Pulled, id: String, kind: Option<Kind>) {
        if self.is_deleted() {
            return pulled.gone.push(id);
        }
        let (supplier_id, supplier_name) =
            (filled(self.vendor_ref.value).map(Into::into), filled(self.vendor_ref.name));
        let currency = filled(self.currency_ref.value);
        let Some(kind) = kind else {
            let (number, total) = (self.doc_number, Some(self.total_amt));
            let order =
                Order { number, supplier_id, supplier_name, currency, total, excludes_tax: false };
            return pulled.orders.push((id, order));
        };
        let (number, issue_date) = (filled(self.doc_number), self.txn_date);
        let bill = PastInvoice {
            kind,
            supplier_id,
            supplier_name,
            number,
            issue_date,
            currency,
            ..PastInvoice::default()
        };
        let invoice = with_sums(bill, self.total_amt, self.balance);
        pulled.bills.push(Bill { id, invoice, is_draft: false });
    }
}
