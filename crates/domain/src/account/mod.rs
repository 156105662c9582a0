//! A bank account, in each notation that we know.

pub mod check_digits;

use core::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// An account as someone wrote it down. Holding one says nothing of whose it is, and money cannot
/// be sent to it: that takes the host's verified account, which is another type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Account {
    /// Upper case, without spaces.
    Iban(String),
    /// An account number at the bank that `bank` names under this scheme.
    Numbered { scheme: Scheme, bank: String, number: String },
    /// A PayPal address, in lower case.
    PayPal(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scheme {
    Aba,
    SortCode,
    Bsb,
    Ifsc,
    Swift,
    /// A German Bankleitzahl.
    Blz,
}

impl Scheme {
    const ALL: [Self; 6] =
        [Self::Aba, Self::SortCode, Self::Bsb, Self::Ifsc, Self::Swift, Self::Blz];

    fn prefix(self) -> &'static str {
        match self {
            Self::Aba => "aba",
            Self::SortCode => "uk",
            Self::Bsb => "bsb",
            Self::Ifsc => "ifsc",
            Self::Swift => "swift",
            Self::Blz => "blz",
        }
    }

    /// `None` where the code has letters too.
    pub fn digits_in_bank_code(self) -> Option<usize> {
        match self {
            Self::Aba => Some(9),
            Self::Blz => Some(8),
            Self::SortCode | Self::Bsb => Some(6),
            Self::Ifsc | Self::Swift => None,
        }
    }

    fn accepts(self, bank: &str, number: &str) -> bool {
        let bank_fits = match self.digits_in_bank_code() {
            Some(length) => bank.len() == length && bank.bytes().all(|byte| byte.is_ascii_digit()),
            None => bank.len() == 11 || (self == Self::Swift && bank.len() == 8),
        };
        bank_fits && (3..=34).contains(&number.len())
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not an account: write an IBAN, or aba:ROUTING:ACCOUNT, uk:SORTCODE:ACCOUNT, \
     bsb:BSB:ACCOUNT, ifsc:IFSC:ACCOUNT, blz:BLZ:ACCOUNT, swift:BIC:ACCOUNT or paypal:ADDRESS"
)]
pub struct NotAnAccount(String);

impl Account {
    /// Anything shaped like an IBAN, whatever its spacing, case or check digits.
    pub fn iban(written: &str) -> Option<Self> {
        let iban = compact(written)?;
        let (country, check) = (iban.get(..2)?, iban.get(2..4)?);
        let shaped = country.bytes().all(|byte| byte.is_ascii_uppercase())
            && check.bytes().all(|byte| byte.is_ascii_digit())
            && (12..=40).contains(&iban.len());
        shaped.then_some(Self::Iban(iban))
    }

    pub fn numbered(scheme: Scheme, bank: &str, number: &str) -> Option<Self> {
        let (bank, number) = (compact(bank)?, compact(number)?);
        scheme.accepts(&bank, &number).then_some(Self::Numbered { scheme, bank, number })
    }

    /// The IBAN that a country's domestic number is the rest of.
    pub fn from_domestic(country: &str, number: &str) -> Self {
        Self::Iban(with_check_digits(country, &number.to_ascii_uppercase()))
    }

    /// As banks print it, and as a person would read it out.
    pub fn printed(&self) -> String {
        let in_groups = |text: &str, size, gap| {
            let letters: Vec<char> = text.chars().collect();
            letters.chunks(size).map(String::from_iter).collect::<Vec<_>>().join(gap)
        };
        match self {
            Self::Iban(iban) => in_groups(iban, 4, " "),
            Self::Numbered { scheme, bank, number } => match scheme {
                Scheme::SortCode => format!("{} {number}", in_groups(bank, 2, "-")),
                Scheme::Bsb => format!("BSB {} {number}", in_groups(bank, 3, "-")),
                Scheme::Aba => format!("Routing {bank}, account {number}"),
                Scheme::Ifsc => format!("IFSC {bank}, account {number}"),
                Scheme::Swift => format!("SWIFT {bank}, account {number}"),
                Scheme::Blz => format!("BLZ {bank}, account {number}"),
            },
            Self::PayPal(address) => format!("PayPal {address}"),
        }
    }

    /// In our notation, or as [`Self::printed`] writes it.
    pub fn typed(text: &str) -> Result<Self, NotAnAccount> {
        let lower = text.to_lowercase();
        let words: Vec<_> =
            lower.split([' ', ',']).filter(|word| !["", "account"].contains(word)).collect();
        let notation = match words[..] {
            ["paypal", address] => format!("paypal:{address}"),
            ["routing", bank, number] => format!("aba:{bank}:{number}"),
            [scheme @ ("bsb" | "ifsc" | "swift" | "blz"), bank, number] => {
                format!("{scheme}:{}:{number}", bank.replace('-', ""))
            }
            [sort_code, number] if sort_code.split('-').map(str::len).eq([2, 2, 2]) => {
                format!("uk:{}:{number}", sort_code.replace('-', ""))
            }
            _ => return text.parse(),
        };
        notation.parse()
    }

    /// Its last four characters, for those who must not be told all of it.
    pub fn ending(&self) -> String {
        let written: Vec<char> = self.to_string().chars().collect();
        written[written.len().saturating_sub(4)..].iter().collect()
    }

    /// Equal for two notations of one account.
    pub fn key(&self) -> String {
        match self {
            // Ireland's sort codes are a range of the same series as Britain's.
            Self::Iban(iban) if matches!(iban.get(..2), Some("GB" | "IE")) && iban.len() == 22 => {
                format!("uk:{}:{}", &iban[8..14], &iban[14..])
            }
            Self::Numbered { scheme: Scheme::SortCode, bank, number } => {
                format!("uk:{bank}:{number:0>8}")
            }
            Self::Numbered { scheme: Scheme::Blz, bank, number } => {
                with_check_digits("DE", &format!("{bank}{number:0>10}"))
            }
            // `XXX` is the head office, which a BIC without a branch means too.
            Self::Numbered { scheme: Scheme::Swift, bank, number }
                if bank.get(8..) == Some("XXX") =>
            {
                format!("swift:{}:{number}", &bank[..8])
            }
            other => other.to_string(),
        }
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    /// Whether these digits, leading zeros aside, are a part of the account.
    pub fn contains_number(&self, digits: &str) -> bool {
        let significant = digits.trim_start_matches('0');
        !significant.is_empty() && self.to_string().replace(':', "").contains(significant)
    }

    /// False only where the notation has check digits or a fixed length, and they are wrong.
    pub fn checks_out(&self) -> bool {
        match self {
            Self::Iban(iban) => matches!(
                iban.parse::<iban::Iban>(),
                Ok(_) | Err(iban::ParseIbanError::UnknownCountry(_))
            ),
            Self::Numbered { scheme: Scheme::Aba, bank, .. } => {
                let digits = bank.chars().filter_map(|digit| digit.to_digit(10));
                let weighted = digits.zip([3, 7, 1].into_iter().cycle());
                weighted.map(|(digit, weight)| digit * weight).sum::<u32>() % 10 == 0
            }
            Self::Numbered { .. } | Self::PayPal(_) => true,
        }
    }
}

/// The IBAN of a domestic account, by ISO 13616.
fn with_check_digits(country: &str, domestic: &str) -> String {
    let rearranged = domestic.chars().chain(country.chars()).chain(['0', '0']);
    let values = rearranged.filter_map(|c| c.to_digit(36));
    let rest =
        values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97);
    format!("{country}{:02}{domestic}", 98 - rest)
}

/// Drops the separators that people write, and refuses anything else.
fn compact(written: &str) -> Option<String> {
    let kept = written.chars().filter(|c| !c.is_whitespace() && !matches!(c, '-' | '.'));
    kept.map(|c| c.is_ascii_alphanumeric().then(|| c.to_ascii_uppercase())).collect()
}

impl FromStr for Account {
    type Err = NotAnAccount;

    fn from_str(written: &str) -> Result<Self, NotAnAccount> {
        let account = match written.trim().split(':').collect::<Vec<_>>()[..] {
            [iban] => Self::iban(iban),
            ["paypal", address] if address.contains('@') => {
                Some(Self::PayPal(address.to_lowercase()))
            }
            [prefix, bank, number] => Scheme::ALL
                .into_iter()
                .find(|scheme| scheme.prefix() == prefix)
                .and_then(|scheme| Self::numbered(scheme, bank, number)),
            _ => None,
        };
        account.ok_or_else(|| NotAnAccount(written.to_owned()))
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Iban(iban) => f.write_str(iban),
            Self::Numbered { scheme, bank, number } => {
                write!(f, "{}:{bank}:{number}", scheme.prefix())
            }
            Self::PayPal(address) => write!(f, "paypal:{address}"),
        }
    }
}

impl TryFrom<String> for Account {
    type Error = NotAnAccount;

    fn try_from(written: String) -> Result<Self, NotAnAccount> {
        written.parse()
    }
}

impl From<Account> for String {
    fn from(account: Account) -> Self {
        account.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::Account;

    #[test]
    fn an_account_can_be_typed_as_it_is_printed() {
        for (printed, notation) in [
            ("20-00-00 55779911", "uk:200000:55779911"),
            ("Routing 021000021, account 1234567", "aba:021000021:1234567"),
            ("BSB 062-000 12345678", "bsb:062000:12345678"),
            ("DE89 3704 0044 0532 0130 00", "DE89370400440532013000"),
        ] {
            assert_eq!(Account::typed(printed), notation.parse());
            assert_eq!(Account::typed(printed).unwrap().printed(), printed);
        }
    }
}
