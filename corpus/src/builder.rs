//! A mail with a PDF invoice, for tests.
//!
//! ```text
//! let invoice = Invoice::of("Brindle Tools Ltd").number("INV-7").account("uk:200000:55779911");
//! let raw = Mail::sent_by("accounts@brindle.example").invoice(&invoice).bytes();
//! ```
//!
//! A value that does not parse is a mistake in the test, and panics.

use countersign_domain::account::Account;
use jiff::civil::{Date, date};
use rust_decimal::Decimal;

use crate::{
    buyer::Addressee,
    demo::DEMO,
    invoice::{self, Line},
    mail::{self, Attachment, Mailbox},
    pdf,
    scenario::{Kind, Role},
    supplier::{Profile, Supplier},
};

const DEFAULT_DATE: Date = date(2026, 3, 16);

/// One page in English, addressed to Harbourline Foods Ltd. It prints no contact, tax number or
/// account but those that it is given.
#[derive(Clone)]
pub struct Invoice {
    supplier: String,
    tax_id: String,
    number: String,
    date: Date,
    total: Decimal,
    currency: String,
    accounts: Vec<Account>,
    remarks: Vec<String>,
    prepaid: Decimal,
    kind: Kind,
    to: Addressee,
    order: Option<String>,
    states_due_date: bool,
    producer: Option<&'static str>,
}

impl Invoice {
    /// INV-1042 of 16 March 2026, for EUR 1,250.00.
    pub fn of(supplier: &str) -> Self {
        Self {
            supplier: supplier.into(),
            tax_id: String::new(),
            number: "INV-1042".into(),
            date: DEFAULT_DATE,
            total: Decimal::new(125_000, 2),
            currency: "EUR".into(),
            accounts: Vec::new(),
            remarks: Vec::new(),
            prepaid: Decimal::ZERO,
            kind: Kind::Invoice,
            to: Addressee::main(),
            order: None,
            states_due_date: true,
            producer: None,
        }
    }

    pub fn number(self, number: &str) -> Self {
        Self { number: number.into(), ..self }
    }

    /// `YYYY-MM-DD`.
    pub fn date(self, date: &str) -> Self {
        Self { date: date.parse().expect("a date"), ..self }
    }

    pub fn total(self, total: &str) -> Self {
        Self { total: total.parse().expect("a decimal"), ..self }
    }

    pub fn currency(self, currency: &str) -> Self {
        Self { currency: currency.into(), ..self }
    }

    pub fn tax_id(self, tax_id: &str) -> Self {
        Self { tax_id: tax_id.into(), ..self }
    }

    /// Shown below the total, with what is left to pay.
    pub fn prepaid(self, amount: &str) -> Self {
        Self { prepaid: amount.parse().expect("a decimal"), ..self }
    }

    pub fn credit_note(self) -> Self {
        Self { kind: Kind::CreditNote, ..self }
    }

    pub fn billed_to(self, name: &str) -> Self {
        Self { to: Addressee { name: name.into(), ..Addressee::sister() }, ..self }
    }

    /// Empty for none.
    pub fn order(self, number: &str) -> Self {
        Self { order: Some(number.into()), ..self }
    }

    /// Otherwise it is due after 30 days.
    pub fn without_due_date(self) -> Self {
        Self { states_due_date: false, ..self }
    }

    pub fn made_with(self, program: &'static str) -> Self {
        Self { producer: Some(program), ..self }
    }

    /// Adds an account, written as in a dossier.
    pub fn account(mut self, account: &str) -> Self {
        self.accounts.push(account.parse().expect("an account"));
        self
    }

    /// Adds a line of text under the total.
    pub fn remark(mut self, remark: &str) -> Self {
        self.remarks.push(remark.into());
        self
    }

    pub fn pdf(&self) -> Vec<u8> {
        let Self {
            supplier,
            tax_id,
            number,
            date,
            total,
            currency,
            accounts,
            remarks,
            prepaid,
            kind,
            to,
            order,
            states_due_date,
            producer,
        } = self.clone();
        let model = DEMO.supplier["quillfeather"].clone();
        let profile = Profile { name: supplier, tagline: String::new(), ..model };
        let supplier = Supplier {
            email: String::new(),
            phone: String::new(),
            tax_id,
            producer,
            ..Supplier::new(0, 0, Role::FreeMail, profile)
        };
        let fresh = invoice::Invoice::fresh(&supplier, 0, date);
        pdf::print(&invoice::Invoice {
            prepaid,
            kind,
            to,
            states_due_date,
            order: order.unwrap_or(fresh.order.clone()),
            lines: vec![Line::once("Goods as ordered", total)],
            tax_rate: 0,
            number,
            currency,
            accounts,
            remarks,
            ..fresh
        })
    }
}

#[derive(Clone)]
pub struct Mail(mail::Mail);

impl Mail {
    /// `sender` is `address` or `Name <address>`.
    pub fn sent_by(sender: &str) -> Self {
        let (name, address) = sender.trim_end_matches('>').rsplit_once('<').unwrap_or(("", sender));
        Self(mail::Mail {
            id: "test".into(),
            date: DEFAULT_DATE,
            headers: Vec::new(),
            from: Mailbox { name: name.trim().into(), address: address.into() },
            reply_to: None,
            subject: "Our invoice".into(),
            text: "Please find our invoice attached.\n".into(),
            html: None,
            attachments: Vec::new(),
        })
    }

    /// Adds a header, such as `Reply-To`, below those added before it.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.0.headers.push((name.into(), value.into()));
        self
    }

    pub fn subject(self, subject: &str) -> Self {
        Self(mail::Mail { subject: subject.into(), ..self.0 })
    }

    pub fn body(self, text: &str) -> Self {
        Self(mail::Mail { text: text.into(), ..self.0 })
    }

    pub fn html(self, html: &str) -> Self {
        Self(mail::Mail { html: Some(html.into()), ..self.0 })
    }

    pub fn invoice(self, invoice: &Invoice) -> Self {
        let name = format!("invoice-{}.pdf", self.0.attachments.len() + 1);
        self.attach(&name, invoice.pdf())
    }

    /// The name's extension decides the media type.
    pub fn attach(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.attachments.push(Attachment { name: name.into(), bytes: bytes.into() });
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.bytes()
    }
}
