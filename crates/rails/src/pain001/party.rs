//! The payer or a payee: its name and address, its account and its bank.

use countersign_domain::account::{Account, Scheme};

use super::{
    Bank, Version,
    xml::{Element, leaf, nothing, parent},
};
use crate::{Address, Refusal, reference, text, transfer::require};

const MAX_NAME: usize = 70;
const MAX_STREET: usize = 70;
const MAX_POSTCODE: usize = 16;
const MAX_TOWN: usize = 35;
const MAX_IBAN: usize = 34;

/// ISO 20022's codes for the national clearing systems.
pub(crate) const CLEARING_SYSTEMS: [(Scheme, &str); 5] = [
    (Scheme::Aba, "USABA"),
    (Scheme::SortCode, "GBDSC"),
    (Scheme::Bsb, "AUBSB"),
    (Scheme::Ifsc, "INFSC"),
    (Scheme::Blz, "DEBLZ"),
];

const SEPA_COUNTRIES: [&str; 42] = [
    "AD", "AL", "AT", "BE", "BG", "CH", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GB", "GI",
    "GR", "HR", "HU", "IE", "IS", "IT", "LI", "LT", "LU", "LV", "MC", "MD", "ME", "MK", "MT", "NL",
    "NO", "PL", "PT", "RO", "RS", "SE", "SI", "SK", "SM", "VA",
];

pub(super) struct Party<'a> {
    pub name: &'a str,
    pub country: Option<&'a str>,
    pub address: Option<&'a Address>,
    pub account: &'a Account,
    pub bic: Option<&'a str>,
    pub bank: Option<&'a Bank>,
    pub version: Version,
}

impl Party<'_> {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        require(!self.name().is_empty(), "the name has no letters that a bank accepts")?;
        self.country.map_or(Ok(()), check_country)?;
        if let Some(bic) = self.bic() {
            require(is_bic(bic, self.version), format!("`{bic}` is not a valid BIC"))?;
        }
        match self.account {
            Account::PayPal(_) => Err(Refusal("a bank file cannot pay a PayPal address".into())),
            Account::Iban(iban) => require(iban.len() <= MAX_IBAN, "the IBAN is too long"),
            // Every bank has an account of this number, and a different customer behind it.
            Account::Numbered { .. } => require(
                self.bic().is_some() || self.clearing_member().is_some(),
                "the file has no way to name this account's bank",
            ),
        }
    }

    /// A QR-IBAN needs a reference that SEPA cannot carry.
    pub(super) fn is_in_sepa(&self) -> bool {
        let Account::Iban(iban) = self.account else { return false };
        SEPA_COUNTRIES.iter().any(|country| iban.starts_with(country))
            && !reference::is_qr_iban(self.account)
    }

    /// Its bank follows the Swiss Payment Standards.
    pub(super) fn is_swiss(&self) -> bool {
        self.swiss_institution().is_some()
    }

    /// The IID, which follows the check digits of a Swiss or Liechtenstein IBAN.
    fn swiss_institution(&self) -> Option<&str> {
        let Account::Iban(iban) = self.account else { return None };
        iban.strip_prefix("CH").or_else(|| iban.strip_prefix("LI"))?.get(2..7)
    }

    /// The Swiss schema has no `NOTPROVIDED` for a payer's bank.
    pub(super) fn swiss_bank(&self) -> Option<Element> {
        let member = clearing_member("CHBCC", self.swiss_institution()?);
        Some(parent("DbtrAgt", [parent("FinInstnId", [member])]))
    }

    pub(super) fn has_address(&self) -> bool {
        self.postal_address().is_some()
    }

    pub(super) fn name(&self) -> String {
        text::sepa(self.name, MAX_NAME)
    }

    pub(super) fn identity(&self, tag: &'static str) -> Element {
        parent(tag, [leaf("Nm", self.name()), self.postal_address().unwrap_or_else(nothing)])
    }

    fn postal_address(&self) -> Option<Element> {
        postal_address(self.address?, self.country?)
    }

    pub(super) fn account(&self, tag: &'static str) -> Element {
        let id = match self.account {
            Account::Iban(iban) => leaf("Id/IBAN", iban),
            Account::Numbered { number, .. } => leaf("Id/Othr/Id", number),
            Account::PayPal(_) => nothing(),
        };
        parent(tag, [id])
    }

    fn bic(&self) -> Option<&str> {
        match self.account {
            Account::Numbered { scheme: Scheme::Swift, bank, .. } => Some(bank),
            _ => self.bic,
        }
    }

    /// `None` for an IBAN without a BIC, which names its bank by itself.
    pub(super) fn bank(&self, tag: &'static str) -> Option<Element> {
        let bic_tag = if self.version == Version::V09 { "BICFI" } else { "BIC" };
        let bic = self.bic().map(|bic| leaf(bic_tag, bic));
        let described = self.bank.into_iter().flat_map(Bank::name_and_address);
        let ids: Vec<_> = bic.into_iter().chain(self.clearing_member()).chain(described).collect();
        (!ids.is_empty()).then(|| parent(tag, [parent("FinInstnId", ids)]))
    }

    fn clearing_member(&self) -> Option<Element> {
        let Account::Numbered { scheme, bank, .. } = self.account else { return None };
        let (_, system) = CLEARING_SYSTEMS.iter().find(|(known, _)| known == scheme)?;
        Some(clearing_member(system, bank))
    }
}

impl Bank {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        check_country(&self.country)?;
        let is_whole = !text::sepa(&self.name, MAX_NAME).is_empty()
            && postal_address(&self.address, &self.country).is_some();
        require(is_whole, "it needs a name and a town")
    }

    fn name_and_address(&self) -> [Element; 2] {
        let address = postal_address(&self.address, &self.country);
        [leaf("Nm", text::sepa(&self.name, MAX_NAME)), address.unwrap_or_else(nothing)]
    }
}

/// A bank's national code, such as `aba:123456780`. `None` where an IBAN or a BIC names the bank.
pub(super) fn bank_code(account: &Account) -> Option<String> {
    let is_national =
        matches!(account, Account::Numbered { scheme, .. } if *scheme != Scheme::Swift);
    Some(account.to_string().rsplit_once(':').filter(|_| is_national)?.0.to_owned())
}

fn clearing_member(system: &str, member: &str) -> Element {
    parent("ClrSysMmbId", [leaf("ClrSysId/Cd", system), leaf("MmbId", member)])
}

fn postal_address(address: &Address, country: &str) -> Option<Element> {
    let town = Some(text::sepa(&address.town, MAX_TOWN)).filter(|town| !town.is_empty())?;
    let part = |part: &Option<String>, max| text::sepa(part.as_deref().unwrap_or_default(), max);
    let parts = [
        leaf("StrtNm", part(&address.street, MAX_STREET)),
        leaf("PstCd", part(&address.postcode, MAX_POSTCODE)),
        leaf("TwnNm", town),
        leaf("Ctry", country),
    ];
    Some(parent("PstlAdr", parts))
}

fn check_country(country: &str) -> Result<(), Refusal> {
    let is_code = country.len() == 2 && country.bytes().all(|it| it.is_ascii_uppercase());
    require(is_code, format!("the country `{country}` is not a two-letter code such as DE"))
}

/// By the pattern in each version's schema.
fn is_bic(bic: &str, version: Version) -> bool {
    let bic = bic.as_bytes();
    let letters = |part: &[u8]| part.iter().all(u8::is_ascii_uppercase);
    matches!(bic.len(), 8 | 11)
        && bic.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && letters(&bic[4..6])
        && (version == Version::V09
            || letters(&bic[..4]) && !b"01".contains(&bic[6]) && bic[7] != b'O')
}
