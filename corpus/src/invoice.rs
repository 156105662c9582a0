//! What a bill says, apart from how it is printed.

use countersign_domain::account::{Account, Scheme};
use jiff::{ToSpan, civil::Date};
use rust_decimal::Decimal;

use crate::{
    buyer::Addressee,
    pattern,
    scenario::{Kind, Role},
    supplier::{FACTOR, Supplier},
};

/// Paid invoices count down from here, and new ones up.
const SERIAL_TODAY: usize = 3_000;
const DAYS_TO_PAY: i32 = 30;

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) description: String,
    pub(crate) quantity: u32,
    pub(crate) price: Decimal,
}

impl Line {
    pub(crate) fn once(description: impl Into<String>, price: Decimal) -> Self {
        Self { description: description.into(), quantity: 1, price }
    }

    pub(crate) fn amount(&self) -> Decimal {
        self.price * Decimal::from(self.quantity)
    }
}

#[derive(Clone)]
pub(crate) struct Invoice<'a> {
    pub(crate) supplier: &'a Supplier,
    pub(crate) to: Addressee,
    pub(crate) kind: Kind,
    pub(crate) number: String,
    pub(crate) order: String,
    pub(crate) date: Date,
    pub(crate) states_due_date: bool,
    pub(crate) currency: String,
    pub(crate) lines: Vec<Line>,
    pub(crate) tax_rate: u32,
    pub(crate) prepaid: Decimal,
    /// Added to the total with no line to explain it.
    pub(crate) padding: Decimal,
    /// Printed as payment details.
    pub(crate) accounts: Vec<Account>,
    pub(crate) remarks: Vec<String>,
}

impl<'a> Invoice<'a> {
    pub(crate) fn fresh(supplier: &'a Supplier, nth: usize, date: Date) -> Self {
        Self::numbered(supplier, SERIAL_TODAY + nth, date)
    }

    /// The paid invoices, latest first.
    pub(crate) fn paid(supplier: &'a Supplier, nth: usize, today: Date) -> Self {
        // Monthly for two years; a longer history fills the days between.
        let days_ago = 40 + (nth % 24) * 30 + (nth / 24) % 30;
        Self::numbered(
            supplier,
            SERIAL_TODAY.saturating_sub(1 + nth),
            today - (days_ago as i32).days(),
        )
    }

    fn numbered(supplier: &'a Supplier, serial: usize, date: Date) -> Self {
        let rng = &mut pattern::rng(supplier.habits, "invoice", serial);
        let Supplier { profile, country, .. } = supplier;
        // Each supplier has got to its own place in its numbering.
        let serial = serial + usize::from(supplier.habits as u16);
        let lines = if supplier.role == Role::Landlord {
            let period = format!("{}, {}", supplier.says("rent"), date.strftime("%m/%Y"));
            vec![Line::once(period, profile.typical_net.into())]
        } else {
            let goods = &profile.goods[..profile.goods.len().min(rng.u8(3..=6).into())];
            let lines = goods.iter().map(|(description, list_price)| {
                let share = profile.typical_net / goods.len() as u32 * rng.u32(60..140) / 100;
                let quantity = u32::try_from(Decimal::from(share) / list_price).unwrap_or_default();
                // Prices drift, so that two honest invoices do not share a total by chance.
                let price = list_price + Decimal::new(rng.i64(0..40), 2);
                Line { description: description.clone(), quantity: quantity.max(1), price }
            });
            lines.collect()
        };
        let numbering =
            supplier.numbering.unwrap_or(supplier.habit::<String>("numbering", &country.numbering));
        Self {
            supplier,
            to: Addressee::main(),
            kind: Kind::Invoice,
            number: numbering
                .replace("{n}", &serial.to_string())
                .replace("{year}", &date.year().to_string()),
            order: pattern::fill(rng, "PO-7#####"),
            date,
            states_due_date: true,
            currency: country.currency.clone(),
            lines,
            tax_rate: country.tax_rate,
            prepaid: Decimal::ZERO,
            padding: Decimal::ZERO,
            accounts: supplier.accounts.clone(),
            remarks: vec![supplier.says("terms").to_owned()],
        }
    }

    pub(crate) fn net(&self) -> Decimal {
        self.lines.iter().map(Line::amount).sum()
    }

    pub(crate) fn tax(&self) -> Decimal {
        (self.net() * Decimal::new(self.tax_rate.into(), 2)).round_dp(2)
    }

    pub(crate) fn total(&self) -> Decimal {
        self.net() + self.tax() + self.padding
    }

    pub(crate) fn amount_due(&self) -> Decimal {
        self.total() - self.prepaid
    }

    pub(crate) fn due_date(&self) -> Date {
        self.date + DAYS_TO_PAY.days()
    }

    pub(crate) fn title(&self) -> &'static str {
        self.supplier.says(self.kind.phrase())
    }

    /// Captions and values, as in the head of the page.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let (number, date) = (self.number.clone(), self.supplier.writes(self.date));
        let due = if self.states_due_date {
            self.supplier.writes(self.due_date())
        } else {
            String::new()
        };
        let facts = match self.kind {
            Kind::Statement => vec![("own_date", date)],
            Kind::CreditNote => vec![("own_number", number), ("own_date", date)],
            _ => vec![
                ("number", number),
                ("date", date),
                ("due", due),
                ("order", self.order.clone()),
            ],
        };
        let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
        facts.map(|(caption, value)| (self.supplier.says(caption), value)).collect()
    }

    /// Captions and amounts, ending with what is owed.
    pub(crate) fn sums(&self) -> Vec<(String, String)> {
        let says = |phrase| self.supplier.says(phrase).to_owned();
        let country = self.supplier.country;
        let mut sums = Vec::new();
        if self.tax_rate > 0 {
            sums.push((says("net"), self.net()));
            sums.push((format!("{} {}%", country.tax, self.tax_rate), self.tax()));
        } else if self.kind == Kind::Invoice {
            sums.push((says("net"), self.net()));
        }
        if self.kind == Kind::Statement {
            sums.push((says("amount_due"), self.total()));
        } else if self.prepaid.is_zero() {
            sums.push((says("total"), self.total()));
        } else {
            sums.push((says("gross"), self.total()));
            sums.push((says("prepaid"), self.prepaid));
            sums.push((says("amount_due"), self.amount_due()));
        }
        sums.into_iter().map(|(caption, amount)| (caption, self.money(amount))).collect()
    }

    fn money(&self, amount: Decimal) -> String {
        let country = self.supplier.country;
        if self.currency == country.currency {
            country.money.replace("{}", &country.number(amount))
        } else {
            format!("{} {}", self.currency, country.number(amount))
        }
    }

    pub(crate) fn payee(&self) -> &str {
        if self.supplier.role == Role::Factored { FACTOR } else { &self.supplier.profile.name }
    }
}

/// An account's captions and values, as an invoice prints them.
pub(crate) fn printed(account: &Account) -> Vec<(&'static str, String)> {
    let grouped = |text: &str, size, joint| {
        let groups = text.as_bytes().chunks(size).map(String::from_utf8_lossy);
        groups.collect::<Vec<_>>().join(joint)
    };
    match account {
        Account::Iban(iban) => vec![("IBAN", grouped(iban, 4, " "))],
        Account::PayPal(address) => vec![("PayPal", address.clone())],
        Account::Numbered { scheme, bank, number } => {
            let bank = match scheme {
                Scheme::Aba => ("Routing number", bank.clone()),
                Scheme::SortCode => ("Sort code", grouped(bank, 2, "-")),
                Scheme::Bsb => ("BSB", grouped(bank, 3, "-")),
                Scheme::Ifsc => ("IFSC", bank.clone()),
                Scheme::Swift => ("SWIFT", bank.clone()),
                Scheme::Blz => ("BLZ", bank.clone()),
            };
            vec![bank, ("Account number", number.clone())]
        }
    }
}

/// One of the supplier's sentences, with an account in it.
pub(crate) fn sentence(supplier: &Supplier, phrase: &str, account: &Account) -> String {
    let parts = printed(account).into_iter().map(|(caption, value)| format!("{caption} {value}"));
    supplier.says(phrase).replace("{account}", &parts.collect::<Vec<_>>().join(", "))
}
