//! The bank accounts in a row.

use std::collections::BTreeSet;

use countersign_domain::account::{Account, Scheme, check_digits};

use crate::{
    Problem, Problems, contacts, datev,
    layout::Column,
    notation,
    table::{Cell, Row},
    words::WORDS,
};

const SEPARATORS: &[char] = &[';', ',', '|', '/', '\n', '\r'];
const UK_ACCOUNT_DIGITS: usize = 8;
const LONGEST_DATE: usize = "20/01/2009".len();

/// A scheme whose bank codes are digits alone, and so lose leading zeros in a spreadsheet.
struct National {
    scheme: Scheme,
    country: &'static str,
    digits: usize,
}

const NATIONAL: [National; 3] = [
    National { scheme: Scheme::Aba, country: "US", digits: 9 },
    National { scheme: Scheme::SortCode, country: "GB", digits: 6 },
    National { scheme: Scheme::Bsb, country: "AU", digits: 6 },
];

/// Every account that can be read whole. `country` is the supplier's.
pub(crate) fn read(row: Row, country: Option<&str>, problems: &mut Problems) -> Vec<Account> {
    let blocks: BTreeSet<_> = Column::ACCOUNTS
        .into_iter()
        .flat_map(|column| row.cells(column))
        .map(|cell| cell.block)
        .collect();
    let mut accounts = Vec::new();
    for number in blocks {
        let block = Block { row, number, country };
        if problems.keep(block.in_use()).is_some() {
            accounts.extend(block.accounts(problems));
        }
    }
    accounts
}

/// The accounts that have a holder's name beside them. [`read`] reports what is wrong with them.
pub(crate) fn holders(row: Row, country: Option<&str>) -> Vec<(Account, String)> {
    let held = row.cells(Column::Holder).flat_map(|cell| {
        let accounts =
            Block { row, number: cell.block, country }.accounts(&mut Problems::default());
        accounts.into_iter().map(move |account| (account, contacts::name(cell.text)))
    });
    held.collect()
}

/// The cells that describe one account. Most rows have one such block.
struct Block<'a> {
    row: Row<'a>,
    number: u8,
    country: Option<&'a str>,
}

impl<'a> Block<'a> {
    fn values(&self, column: Column) -> Vec<Cell<'a>> {
        let cells = self.row.cells(column).filter(|cell| cell.block == self.number);
        let separators = |cell: Cell| if became_a_date(cell.text) { &[] } else { SEPARATORS };
        cells.flat_map(|cell| cell.values(separators(cell))).collect()
    }

    fn cell(&self, column: Column) -> Option<Cell<'a>> {
        self.row.cells(column).find(|cell| cell.block == self.number)
    }

    /// An account that the ERP would not pay must not become a verified one here.
    fn in_use(&self) -> Result<(), Problem> {
        if let Some(cell) = self.cell(Column::AccountTrusted).filter(|it| WORDS.no.has(it.text)) {
            return Err(cell.problem("says that this account is not trusted"));
        }
        match self.cell(Column::AccountValidUntil).filter(|cell| datev::has_passed(cell.text)) {
            Some(cell) => Err(cell.problem("says that this account has expired")),
            None => Ok(()),
        }
    }

    fn accounts(&self, problems: &mut Problems) -> Vec<Account> {
        let ibans = self.values(Column::Iban);
        let mut found: Vec<_> = ibans.iter().map(|&cell| (cell, self.iban(cell))).collect();
        found.extend(self.values(Column::Paypal).into_iter().map(|cell| (cell, paypal(cell))));

        let (numbers, banks) = (self.values(Column::AccountNumber), self.banks());
        for (index, &cell) in numbers.iter().enumerate() {
            let account = match (spelled_out(cell), banks.as_slice()) {
                (Some(account), _) => cell.intact().map(|_| account),
                // The IBAN beside it is this account, in a notation that we can compare.
                (None, [] | [(Scheme::Swift, _)]) if !ibans.is_empty() => continue,
                (None, []) => self.run_together(cell),
                (None, [bank]) => numbered(*bank, cell),
                (None, _) if banks.len() == numbers.len() => numbered(banks[index], cell),
                (None, _) => Err(cell.problem("has several bank codes; give each account a row")),
            };
            found.push((cell, account));
        }
        if let (true, Some((_, bank))) = (found.is_empty(), banks.first()) {
            problems.add(bank.problem("has no account number beside it"));
        }

        let accounts = found.into_iter().filter_map(|(cell, account)| {
            let account = problems.keep(account)?;
            if !account.checks_out() {
                problems.add(cell.problem("fails its check digits; it is kept as written"));
            }
            Some(account)
        });
        accounts.collect()
    }

    fn iban(&self, cell: Cell) -> Result<Account, Problem> {
        let written = cell.intact()?;
        let account =
            spelled_out(cell).or_else(|| domestic(written, self.bank_country().as_deref()));
        account.ok_or_else(|| cell.problem("is not an IBAN"))
    }

    fn bank_country(&self) -> Option<String> {
        let stated = self.cell(Column::BankCountry).and_then(|cell| WORDS.country(cell.text));
        stated.or_else(|| self.country.map(str::to_owned))
    }

    /// The bank codes of the best scheme that the row has.
    fn banks(&self) -> Vec<(Scheme, Cell<'a>)> {
        let under = |column, scheme| -> Vec<_> {
            self.values(column).into_iter().map(|cell| (scheme, cell)).collect()
        };
        let country = self.bank_country();
        let by_shape = self
            .values(Column::BankCode)
            .into_iter()
            .find_map(|cell| scheme_of(cell.text, country.as_deref()).map(|scheme| (scheme, cell)));
        let choices = [
            under(Column::RoutingNumber, Scheme::Aba),
            under(Column::SortCode, Scheme::SortCode),
            under(Column::Bsb, Scheme::Bsb),
            under(Column::Ifsc, Scheme::Ifsc),
            Vec::from_iter(by_shape),
            under(Column::Bic, Scheme::Swift),
        ];
        choices.into_iter().find(|banks| !banks.is_empty()).unwrap_or_default()
    }

    /// Xero and Odoo have one field for the bank code and the number together.
    fn run_together(&self, cell: Cell) -> Result<Account, Problem> {
        let digits = cell.intact()?.replace([' ', '-', '.'], "");
        let country = self.bank_country();
        let split = |national: &National| {
            let (bank, number) = digits.split_at_checked(national.digits)?;
            let account = Account::numbered(national.scheme, bank, number)?;
            let at_home = country.as_deref() == Some(national.country);
            let fits = match national.scheme {
                Scheme::SortCode => {
                    let written_as_bsb = cell.text.find(['-', ' ']) == Some(3);
                    number.len() == UK_ACCOUNT_DIGITS
                        && (at_home || country.is_none() && !written_as_bsb)
                }
                // No Australian account number alone is this long.
                Scheme::Bsb => at_home && (5..=9).contains(&number.len()),
                _ => at_home && number.len() >= 4 && account.checks_out(),
            };
            fits.then_some(account)
        };
        let account = NATIONAL.iter().find_map(split);
        account.or_else(|| domestic(cell.text, country.as_deref())).ok_or_else(|| {
            cell.problem(
                "needs an IBAN, or a routing number, sort code, BSB, IFSC or BIC beside it",
            )
        })
    }
}

/// An IBAN's rest, with check digits of its own. A Belgian or Norwegian one is so short that it
/// takes the supplier's country to tell it from another's that passes by chance.
fn domestic(written: &str, country: Option<&str>) -> Option<Account> {
    let number = written.replace([' ', '-', '.'], "").to_ascii_lowercase();
    let (owner, is_sound) = match (number.len(), country) {
        (11, Some("NO")) => ("NO", check_digits::is_norwegian(&number)),
        (12, Some("BE")) => ("BE", check_digits::is_belgian(&number)),
        (20, _) => ("ES", check_digits::is_ccc(&number)),
        (21, _) => ("PT", check_digits::is_nib(&number)),
        (23, _) => ("FR", check_digits::is_rib(&number)),
        (24, Some("HU")) => ("HU", check_digits::is_hungarian(&number)),
        (26, None | Some("PL")) => {
            return Account::iban(&format!("PL{number}")).filter(Account::checks_out);
        }
        _ => return None,
    };
    let is_at_home = country.is_none_or(|country| country == owner);
    Some(Account::from_domestic(owner, &number))
        .filter(|it| is_sound && is_at_home && it.checks_out())
}

/// An IBAN, or an account in our own notation.
fn spelled_out(cell: Cell) -> Option<Account> {
    cell.text.trim_start_matches("IBAN").trim_start_matches([':', ' ']).parse().ok()
}

fn paypal(cell: Cell) -> Result<Account, Problem> {
    let address = contacts::email(cell.intact()?.trim_start_matches("paypal:"));
    address.map(Account::PayPal).ok_or_else(|| cell.problem("is not an email address"))
}

fn scheme_of(code: &str, country: Option<&str>) -> Option<Scheme> {
    let code = code.replace([' ', '-'], "");
    if code.starts_with(|c: char| c.is_ascii_alphabetic()) {
        // The fifth character of an IFSC is always zero, and of a BIC always a letter.
        return Some(if code.get(4..5) == Some("0") { Scheme::Ifsc } else { Scheme::Swift });
    }
    let fits = |national: &&National| match country {
        Some(country) => national.country == country,
        None => national.digits == code.len(),
    };
    NATIONAL.iter().find(fits).map(|national| national.scheme)
}

fn numbered((scheme, bank): (Scheme, Cell), number: Cell) -> Result<Account, Problem> {
    if scheme == Scheme::SortCode && became_a_date(bank.text) {
        return Err(
            bank.problem("was taken for a date by a spreadsheet; export the column as text")
        );
    }
    if let Some(national) = NATIONAL.iter().find(|national| national.scheme == scheme) {
        at_least(national.digits, bank)?;
    }
    // Spaces are dropped from a number, so a word beside it would become a part of it.
    if number.intact()?.split_whitespace().any(|word| word.chars().all(char::is_alphabetic))
        || scheme == Scheme::SortCode && number.text.contains(char::is_alphabetic)
    {
        return Err(number.problem("has letters beside the number; leave only the number"));
    }
    if scheme == Scheme::SortCode {
        at_least(UK_ACCOUNT_DIGITS, number)?;
    }
    Account::numbered(scheme, bank.text, number.intact()?)
        .ok_or_else(|| bank.problem("and the number beside it do not make an account"))
}

/// A spreadsheet takes the sort code 20-01-09 for a date, and saves it as 20/01/2009 or 20-Jan-09.
fn became_a_date(text: &str) -> bool {
    let is_reformatted = text.len() == LONGEST_DATE
        || text.len() < LONGEST_DATE && text.contains(|c: char| c == '/' || c.is_alphabetic());
    let has_three_parts = text.split(['/', '-', '.']).count() == 3;
    is_reformatted
        && has_three_parts
        && [true, false].into_iter().any(|day_first| notation::date(text, day_first).is_some())
}

/// Padding with zeros would be a guess, and money is sent to the result.
fn at_least(digits: usize, cell: Cell) -> Result<(), Problem> {
    if cell.intact()?.chars().filter(char::is_ascii_digit).count() >= digits {
        return Ok(());
    }
    Err(cell.problem(&format!("has fewer than {digits} digits; it may have lost leading zeros")))
}
