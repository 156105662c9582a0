//! Invented suppliers.

use std::sync::LazyLock;

use countersign_domain::account::Account;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::{
    locale::Country,
    look::Look,
    pattern::{self, fill, pick},
    scenario::{Making, Role},
};

/// Reserved by RFC 2606, so that no domain under it can be anyone's.
pub(crate) const SUFFIX: &str = "example";
pub(crate) const FREE_MAIL: &str = "gmail.com";
pub(crate) const FACTOR: &str = "Ashgrove Receivables Finance";

/// A prime: stepping by it visits every name once, and neighbours get unlike names.
const NAME_STRIDE: usize = 7919;

static NAMES: LazyLock<Names> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/names.toml")).expect("names.toml is valid")
});

#[derive(Deserialize)]
struct Names {
    starts: Vec<String>,
    newcomers_starts: Vec<String>,
    middles: Vec<String>,
    ends: Vec<String>,
}

impl Names {
    fn nth(&self, seed: u64, index: usize, role: Role) -> String {
        let starts = if role.is_on_file() { &self.starts } else { &self.newcomers_starts };
        let mut rest = index * NAME_STRIDE + usize::from(seed as u16);
        let parts = [starts, &self.middles, &self.ends].map(|parts| {
            let part = parts[rest % parts.len()].as_str();
            rest /= parts.len();
            part
        });
        parts.concat()
    }
}

/// What a letterhead shows, and what the supplier sells.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Profile {
    pub(crate) name: String,
    pub(crate) tagline: String,
    pub(crate) country: String,
    pub(crate) street: String,
    pub(crate) town: String,
    pub(crate) domain: String,
    pub(crate) contact: String,
    pub(crate) look: Look,
    pub(crate) typical_net: u32,
    pub(crate) goods: Vec<(String, Decimal)>,
}

impl Profile {
    pub(crate) fn invent(seed: u64, index: usize, role: Role, country: &Country) -> Self {
        let rng = &mut pattern::rng(seed, "profile", index);
        let language = country.language();
        let trade =
            if role.is_on_file() { pick(rng, &language.trades) } else { &language.newcomers_trade };
        let mut stem = NAMES.nth(seed, index, role);
        match role {
            Role::Twin => stem.push('s'),
            Role::Idn => stem.push('é'),
            _ => {}
        }
        let joint = pick(rng, &["", "-"]);
        let street = pick(rng, &country.streets);
        Self {
            name: format!("{stem} {} {}", trade.name, pick(rng, &country.legal_forms)),
            tagline: trade.tagline.clone(),
            country: country.code.clone(),
            street: fill(rng, street),
            town: pick(rng, &country.towns).clone(),
            domain: format!("{stem}{joint}{}.{SUFFIX}", trade.name).to_lowercase(),
            contact: pick(rng, &language.people).clone(),
            look: Look::invent(rng),
            typical_net: rng.u32(2_000..20_000),
            goods: trade.goods.clone(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Supplier {
    pub(crate) id: String,
    pub(crate) role: Role,
    pub(crate) profile: Profile,
    pub(crate) country: &'static Country,
    pub(crate) email: String,
    pub(crate) phone: String,
    pub(crate) tax_id: String,
    pub(crate) accounts: Vec<Account>,
    /// What its PDFs say that they were made with.
    pub(crate) producer: Option<&'static str>,
    /// In place of one of its country's.
    pub(crate) numbering: Option<&'static str>,
    /// Decides its wordings, formats and past invoices.
    pub(crate) habits: u64,
}

impl Supplier {
    pub(crate) fn new(seed: u64, index: usize, role: Role, profile: Profile) -> Self {
        let purpose = if role.is_on_file() { "supplier" } else { "newcomer" };
        let rng = &mut pattern::rng(seed, purpose, index);
        let country = Country::coded(&profile.country);
        let mut account = || pattern::account(rng, &country.account);
        let accounts = match role {
            Role::TwoAccounts => vec![account(), account()],
            Role::Factored => {
                vec![pattern::account(&mut pattern::rng(seed, &country.code, 0), &country.account)]
            }
            _ => vec![account()],
        };
        let email = if role.has_domain() {
            format!("{}@{}", pick(rng, &["accounts", "billing", "finance"]), profile.domain)
        } else {
            format!("{}@{FREE_MAIL}", label(&profile.domain).replace('-', "."))
        };
        Self {
            id: format!("V{}", 1001 + index),
            phone: fill(rng, &country.phone),
            tax_id: fill(rng, &country.tax_id),
            habits: rng.u64(..),
            producer: (role == Role::Established).then_some("Ledgerline Print 4.2"),
            numbering: None,
            role,
            profile,
            country,
            email,
            accounts,
        }
    }

    /// As it appears on an invoice that was made in this way.
    pub(crate) fn making(mut self, making: Making) -> Self {
        if matches!(making, Making::NewSoftware | Making::Retyped) {
            self.profile.look = self.profile.look.another();
        }
        match making {
            Making::AsEver | Making::Retyped => self,
            Making::Edited => Self { producer: Some("Quickfix PDF Editor 9"), ..self },
            Making::NewSoftware => {
                Self { producer: Some("Cloudfolio"), numbering: Some("CF-{n}"), ..self }
            }
        }
    }

    pub(crate) fn name_on_file(&self) -> String {
        let name = &self.profile.name;
        match self.role {
            Role::Renamed => name.split(' ').take(2).collect::<Vec<_>>().join(" ").to_uppercase(),
            _ => name.clone(),
        }
    }

    pub(crate) fn website(&self) -> Option<&str> {
        self.role.has_domain().then_some(&self.profile.domain)
    }

    /// The one of `choices` that this supplier always makes on this `matter`.
    pub(crate) fn habit<'a, T>(&self, matter: &str, choices: &'a [T]) -> &'a T {
        pick(&mut pattern::rng(self.habits, matter, 0), choices)
    }

    pub(crate) fn says(&self, phrase: &str) -> &'static str {
        self.habit::<String>(phrase, &self.country.language().phrases[phrase])
    }

    pub(crate) fn writes(&self, date: Date) -> String {
        self.country.date(date, self.habit::<String>("dates", &self.country.dates))
    }
}

/// A domain without its suffix.
pub(crate) fn label(domain: &str) -> &str {
    domain.rsplit_once('.').map_or(domain, |(label, _)| label)
}
