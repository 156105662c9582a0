//! What people have done to a case. It sits beside the dossier, which never changes.

use std::fmt;

use countersign_agents::{account::Account, invoice::Kind};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::Signature;
use crate::{
    dossier::{Dossier, Field},
    refusal::{Refusal, Result, stated},
    store::{self, Writer, cases::Stage, records::Attested},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Casework {
    pub case_id: String,
    /// Oldest first.
    pub corrections: Vec<Entered<Correction>>,
    /// Some may have been voided since: [`super::Review`] says which count.
    pub signatures: Vec<Signature>,
    pub decision: Option<Entered<Decision>>,
    /// The run that released it.
    pub run_id: Option<String>,
    pub updated_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entered<T> {
    pub what: T,
    pub reason: String,
    pub by: String,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Rejected,
    NothingToPay,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    /// The document is an invoice after all.
    IsInvoice,
    /// A supplier's id.
    Supplier(String),
    /// One of the supplier's verified accounts.
    Account(Account),
    InvoiceNumber(String),
    Amount(Decimal),
    Currency(String),
    /// Empty for none.
    PaymentReference(String),
}

impl Correction {
    /// From a form. `field` is a variant's name in snake case.
    pub fn parse(field: &str, value: &str) -> Result<Self> {
        let value = value.trim();
        let invalid = |advice: &str| Refusal::Invalid(advice.to_owned());
        match field {
            "is_invoice" => Ok(Self::IsInvoice),
            "supplier" => stated(value, "the supplier's id").map(Self::Supplier),
            "account" => {
                value.parse().map(Self::Account).map_err(|error| invalid(&format!("{error}")))
            }
            "invoice_number" => stated(value, "the invoice number").map(Self::InvoiceNumber),
            "amount" => Decimal::from_str_exact(value).map(Self::Amount).map_err(|_| {
                invalid("Write the amount as 1234.50, with a point and no other marks.")
            }),
            "currency" => iso_currency::Currency::from_code(&value.to_uppercase())
                .map(|currency| Self::Currency(currency.code().to_owned()))
                .ok_or_else(|| invalid("Write the currency as its code, such as EUR.")),
            "payment_reference" if value.is_empty() => Ok(Self::PaymentReference(String::new())),
            "payment_reference" => stated(value, "the reference").map(Self::PaymentReference),
            _ => Err(invalid("That field cannot be corrected.")),
        }
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IsInvoice => f.write_str("the document is an invoice"),
            Self::Supplier(id) => write!(f, "the supplier is {id}"),
            Self::Account(account) => write!(f, "the account to pay is {account}"),
            Self::InvoiceNumber(number) => write!(f, "the invoice number is {number}"),
            Self::Amount(amount) => write!(f, "the amount is {amount}"),
            Self::Currency(currency) => write!(f, "the currency is {currency}"),
            Self::PaymentReference(reference) => write!(f, "the reference is \"{reference}\""),
        }
    }
}

/// The dossier's payment fields, with the corrections laid over them. One that a model picked is
/// missing until a person enters it.
#[derive(Clone, Debug)]
pub struct Particulars {
    pub is_invoice: bool,
    pub supplier_id: Option<String>,
    pub chosen_account: Option<Account>,
    pub invoice_number: Option<String>,
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    pub payment_reference: Option<String>,
}

impl Casework {
    pub(super) fn particulars(&self, dossier: &Dossier) -> Particulars {
        let fields = &dossier.fields;
        let mut read = Particulars {
            is_invoice: dossier.kind() == Kind::Invoice,
            supplier_id: dossier.supplier.as_ref().map(|it| it.id.clone()),
            chosen_account: None,
            invoice_number: fields.invoice_number.as_ref().and_then(Field::by_rule),
            amount: fields.payable().and_then(Field::by_rule),
            currency: fields.currency.as_ref().map(|it| it.value.clone()),
            payment_reference: fields.payment_reference.as_ref().map(|it| it.value.clone()),
        };
        for correction in &self.corrections {
            match correction.what.clone() {
                Correction::IsInvoice => read.is_invoice = true,
                Correction::Supplier(id) => {
                    (read.supplier_id, read.chosen_account) = (Some(id), None)
                }
                Correction::Account(account) => read.chosen_account = Some(account),
                Correction::InvoiceNumber(number) => read.invoice_number = Some(number),
                Correction::Amount(amount) => read.amount = Some(amount),
                Correction::Currency(currency) => read.currency = Some(currency),
                Correction::PaymentReference(reference) => {
                    read.payment_reference = Some(reference).filter(|it| !it.is_empty());
                }
            }
        }
        read
    }

    pub(crate) async fn save(&mut self, writer: &mut Writer, stage: Stage) -> store::Result<()> {
        self.updated_at = writer.now();
        writer.put(self).await?;
        writer.move_case(&self.case_id, stage).await
    }
}

impl Attested for Casework {
    const KIND: &'static str = "casework";

    fn id(&self) -> String {
        self.case_id.clone()
    }

    fn at(&self) -> Timestamp {
        self.updated_at
    }

    /// The supplier that it was signed for.
    fn subject(&self) -> String {
        self.signatures.first().map(|it| it.terms.supplier_id.clone()).unwrap_or_default()
    }
}
