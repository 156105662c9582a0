//! What is to be paid, and the checks that every rail makes.

use std::collections::HashSet;

use countersign_domain::account::Account;
use iso_currency::Currency;
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;

use crate::Address;

/// The payments of one bank file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// Never used twice: banks refuse a repeated file by it. At most 35 characters.
    pub message_id: String,
    pub created: Timestamp,
    /// How many files were made earlier on the same UTC day. NACHA tells them apart by it.
    pub earlier_today: usize,
    pub execution_date: Date,
    pub transfers: Vec<Transfer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// Ours, and unique: it comes back on the bank statement. At most 35 characters.
    pub end_to_end_id: String,
    pub payee: String,
    /// ISO 3166 alpha-2.
    pub country: Option<String>,
    /// Written only together with `country`.
    pub address: Option<Address>,
    pub account: Account,
    pub amount: Decimal,
    /// ISO 4217.
    pub currency: String,
    pub invoice_number: Option<String>,
    pub payment_reference: Option<String>,
    /// Why the amount is not that invoice's: the others that it pays, and what was taken off.
    pub note: Option<String>,
}

/// Why a rail cannot carry a transfer or a batch, in words for the person who pays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);

pub(crate) fn require(holds: bool, otherwise: impl Into<String>) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal(otherwise.into())) }
}

impl Transfer {
    /// The amount with exactly as many decimals as its currency has.
    pub(crate) fn exact_amount(&self) -> Result<Decimal, Refusal> {
        let decimals = Currency::from_code(&self.currency).and_then(Currency::exponent);
        let unknown = || Refusal(format!("{} is not a currency that can be paid", self.currency));
        self.amount_with(decimals.ok_or_else(unknown)?.into())
    }

    /// Never rounds, since what is paid must be what was signed.
    pub(crate) fn amount_with(&self, decimals: u32) -> Result<Decimal, Refusal> {
        let Self { amount, currency, .. } = self;
        require(*amount > Decimal::ZERO, format!("the amount {amount} is not above zero"))?;
        let mut exact = amount.normalize();
        let too_fine =
            format!("{amount} has more than the {decimals} decimals that {currency} takes");
        require(exact.scale() <= decimals, too_fine)?;
        exact.rescale(decimals);
        Ok(exact)
    }

    pub(crate) fn check_digits(&self) -> Result<(), Refusal> {
        let why = format!("the account {} fails its check digits; correct it first", self.account);
        require(self.account.checks_out(), why)
    }

    /// What the payee needs to match the money to its invoice. Its own reference comes first, so
    /// that shortening spares it.
    pub fn remittance_text(&self) -> String {
        let reference = self.payment_reference.as_deref().unwrap_or_default();
        let number = self.invoice_number.as_deref().filter(|number| *number != reference);
        let parts = [Some(reference), number, self.note.as_deref()].into_iter().flatten();
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

impl Batch {
    /// Prepares every transfer, or names the first that cannot go.
    pub(crate) fn prepare<'a, T>(
        &'a self,
        prepare: impl Fn(&'a Transfer) -> Result<T, Refusal>,
    ) -> Result<Vec<T>, Refusal> {
        require(!self.transfers.is_empty(), "there is nothing to pay")?;
        let mut ids = HashSet::new();
        let prepared = self.transfers.iter().map(|transfer| {
            let Transfer { end_to_end_id: id, payee, .. } = transfer;
            require(ids.insert(id), "it is in the batch twice")
                .and_then(|()| prepare(transfer))
                .map_err(|why| Refusal(format!("payment {id} to {payee}: {why}")))
        });
        prepared.collect()
    }
}
