//! The ways to pay that a team has configured.

use countersign_rails::{
    Batch, Nacha, Pain001, Transfer,
    paypal::{App, PayPal},
};
use jiff::{
    ToSpan,
    civil::{Date, Weekday},
};
use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, Result, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rail {
    Pain001,
    Nacha,
    PayPal,
    /// The team pays from its ERP or its bank's site. We record that, so it is not paid again.
    External,
}

impl Rail {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pain001 => "pain001",
            Self::Nacha => "nacha",
            Self::PayPal => "paypal",
            Self::External => "external",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Pain001 => "ISO 20022 file (pain.001)",
            Self::Nacha => "NACHA file",
            Self::PayPal => "PayPal Payouts",
            Self::External => "Paid outside Countersign",
        }
    }

    /// How long a remittance may be that names several invoices, if one transfer can pay several.
    pub(crate) fn room_for_remittance(self) -> Option<usize> {
        match self {
            Self::Pain001 => Some(140),
            // The addenda record has 80 characters, less the tags of two segments.
            Self::Nacha => Some(66),
            Self::PayPal | Self::External => None,
        }
    }

    /// The day on which the money leaves. A file is for a banking day, and by default for the next:
    /// a bank may charge more for the same day, or miss it.
    pub fn execution_date(self, asked: Option<Date>, today: Date) -> Result<Date> {
        require(asked.is_none_or(|day| day >= today), "The execution date is in the past.")?;
        let why = "The execution date is more than a year away. Check its year.";
        require(asked.is_none_or(|day| day <= today.saturating_add(1.year())), why)?;
        match self {
            Self::Pain001 | Self::Nacha => {
                let first = asked.unwrap_or(today.saturating_add(1.day()));
                Ok(first.series(1.day()).find(is_banking_day).unwrap_or(first))
            }
            Self::PayPal => {
                let why = "PayPal pays at once. Leave the date empty, or release it on that day.";
                require(asked.is_none_or(|day| day == today), why).map(|()| today)
            }
            Self::External => Ok(asked.unwrap_or(today)),
        }
    }
}

/// The `[payments]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rails {
    pub pain001: Option<Pain001>,
    pub nacha: Option<Nacha>,
    pub paypal: Option<App>,
}

impl Rails {
    pub fn available(&self) -> Vec<Rail> {
        let configured = [
            self.pain001.as_ref().map(|_| Rail::Pain001),
            self.nacha.as_ref().map(|_| Rail::Nacha),
            self.paypal.as_ref().map(|_| Rail::PayPal),
        ];
        configured.into_iter().flatten().chain([Rail::External]).collect()
    }

    /// Whether a bank would take our own details.
    pub fn check(&self) -> anyhow::Result<()> {
        use anyhow::Context;
        self.pain001.iter().try_for_each(Pain001::check).context("in [payments.pain001]")?;
        self.nacha.iter().try_for_each(Nacha::check).context("in [payments.nacha]")
    }

    pub fn carries(&self, rail: Rail, transfer: &Transfer) -> Result<()> {
        let carried = match rail {
            Rail::Pain001 => configured(&self.pain001, rail)?.carries(transfer),
            Rail::Nacha => configured(&self.nacha, rail)?.carries(transfer),
            Rail::PayPal => self.paypal()?.carries(transfer),
            Rail::External => Ok(()),
        };
        carried.map_err(|why| {
            Refusal::Conflict(format!("{} cannot be paid this way: {why}.", transfer.payee))
        })
    }

    /// The file for the bank and its extension, if the rail has one.
    pub(crate) fn write(
        &self,
        rail: Rail,
        batch: &Batch,
    ) -> Result<Option<(String, &'static str)>> {
        let (file, extension) = match rail {
            // Credits cover every invoice.
            _ if batch.transfers.is_empty() => return Ok(None),
            Rail::Pain001 => (configured(&self.pain001, rail)?.write(batch), "xml"),
            Rail::Nacha => (configured(&self.nacha, rail)?.write(batch), "ach"),
            Rail::PayPal | Rail::External => return Ok(None),
        };
        let file =
            file.map_err(|why| Refusal::Conflict(format!("The file cannot be written: {why}.")))?;
        Ok(Some((String::from_utf8_lossy(&file).into_owned(), extension)))
    }

    pub(crate) fn paypal(&self) -> Result<PayPal> {
        PayPal::new(configured(&self.paypal, Rail::PayPal)?)
            .map_err(|why| Refusal::Conflict(why.to_string()))
    }
}

/// A bank moves a payment from any other holiday of its own to the next day.
fn is_banking_day(day: &Date) -> bool {
    !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday)
        && !matches!((day.month(), day.day()), (1, 1) | (12, 25))
}

fn configured<T>(table: &Option<T>, rail: Rail) -> Result<&T> {
    table.as_ref().ok_or_else(|| {
        Refusal::Conflict(format!("[payments.{}] is not configured for this company.", rail.name()))
    })
}
