//! The DATEV format (EXTF 700): a Buchungsstapel, or Debitoren/Kreditoren. DATEV reads the fields
//! by their places, so each row is filled up to its format's length.

use countersign_domain::{account::Account, money::Money};
use jiff::{Timestamp, ToSpan, civil::Date};

use super::{Bookings, Choices, Creditor, Unwritable, VerifiedChange};
use crate::spreadsheet::Datum;

struct Format {
    /// Its category, name and version, as the first line gives them.
    identity: &'static str,
    length: usize,
    /// Those that we fill, each after its place, counted from 1.
    fields: &'static [(usize, &'static str)],
}

const BOOKINGS: Format = Format {
    identity: r#"21;"Buchungsstapel";13"#,
    length: 125,
    fields: &[
        (1, "Umsatz (ohne Soll/Haben-Kz)"),
        (2, "Soll/Haben-Kennzeichen"),
        (3, "WKZ Umsatz"),
        (7, "Konto"),
        (8, "Gegenkonto (ohne BU-Schlüssel)"),
        (10, "Belegdatum"),
        (11, "Belegfeld 1"),
        (14, "Buchungstext"),
    ],
};

const CREDITORS: Format = Format {
    identity: r#"16;"Debitoren/Kreditoren";5"#,
    length: 254,
    fields: &[
        (1, "Konto"),
        (2, "Name (Adressatentyp Unternehmen)"),
        (7, "Adressatentyp"),
        (44, "Länderkennzeichen 1"),
        (45, "IBAN 1"),
        (48, "Abw. Kontoinhaber 1"),
        (49, "Kennz. Hauptbankverb. 1"),
    ],
};

struct Booking<'a> {
    creditor: &'a Creditor,
    /// Of the supplier's account: `H` for a bill, `S` for a payment.
    side: &'static str,
    day: Date,
    money: &'a Money,
    number: &'a str,
}

pub(super) fn write(
    bookings: &Bookings,
    choices: &Choices,
    until: Date,
    now: Timestamp,
) -> Result<Vec<u8>, Unwritable> {
    let (adviser, client) = choices.adviser.zip(choices.client).ok_or_else(|| {
        Unwritable(
            "DATEV needs your adviser’s number (Berater) and your client number (Mandant).".into(),
        )
    })?;
    let year = choices.year_starts.unwrap_or(until.first_of_year());
    let (format, rows, batch) = match bookings {
        Bookings::Changes(changes) => {
            let rows = changes.iter().map(creditor_row).collect::<Result<_, _>>()?;
            (&CREDITORS, rows, r#";;"";"";;;;"""#.to_owned())
        }
        _ => {
            let bookings = in_year(bookings_of(bookings), year, choices.year_starts.is_some())?;
            let days = || bookings.iter().map(|it| it.day);
            let [first, last] =
                [days().min(), days().max()].map(|day| day.unwrap_or(year).strftime("%Y%m%d"));
            let rows = bookings.iter().map(|it| it.row(choices)).collect::<Result<Vec<_>, _>>()?;
            (&BOOKINGS, rows, format!(r#"{first};{last};"Countersign";"";1;0;0;"EUR""#))
        }
    };
    // A supplier's account has one digit more than those of the general ledger.
    let account = format.fields.iter().position(|(_, name)| *name == "Konto");
    let digits = rows.first().zip(account).map_or(4, |(row, at)| row[at].len() - 1);
    let (identity, made, year) =
        (format.identity, now.strftime("%Y%m%d%H%M%S000"), year.strftime("%Y%m%d"));
    let head = format!(
        r#""EXTF";700;{identity};{made};;"RE";"";"";{adviser};{client};{year};{digits};{batch};;"";;;"";;;"";"""#
    );
    let headers = format.fields.iter().map(|(_, name)| (*name).to_owned()).collect();
    let lines = [headers].into_iter().chain(rows).map(|row| format.line(row));
    let file: String = [head].into_iter().chain(lines).map(|line| line + "\r\n").collect();
    Ok(encoding_rs::WINDOWS_1252.encode(&file).0.into_owned())
}

fn bookings_of(bookings: &Bookings) -> Vec<Booking<'_>> {
    match bookings {
        Bookings::Bills(bills) => Vec::from_iter(bills.iter().map(|it| Booking {
            creditor: &it.creditor,
            side: "H",
            day: it.issue_date,
            money: &it.money,
            number: &it.number,
        })),
        Bookings::Payments(payments) => Vec::from_iter(payments.iter().map(|it| Booking {
            creditor: &it.creditor,
            side: "S",
            day: it.day,
            money: &it.money,
            number: &it.invoice_number,
        })),
        Bookings::Changes(_) => Vec::new(),
    }
}

/// A booking's date has no year, so a file holds one financial year.
fn in_year(
    mut bookings: Vec<Booking>,
    start: Date,
    is_chosen: bool,
) -> Result<Vec<Booking>, Unwritable> {
    let year = start..start.saturating_add(1.year());
    match bookings.extract_if(.., |it| !year.contains(&it.day)).last() {
        Some(Booking { number, day, .. }) if !is_chosen => Err(Unwritable(format!(
            "Invoice {number} is booked on {day}, and DATEV takes one financial year in a file. \
             Export each year by itself, and give its first day."
        ))),
        _ => Ok(bookings),
    }
}

impl Booking<'_> {
    fn row(&self, choices: &Choices) -> Result<Vec<String>, Unwritable> {
        let against = choices.account.clone().filter(|it| is_number(it)).ok_or_else(|| {
            Unwritable("DATEV needs the number of the account to book against.".into())
        })?;
        let is_allowed = |c: &char| c.is_ascii_alphanumeric() || "$&%*+-/".contains(*c);
        Ok(vec![
            format!("{:.2}", self.money.amount).replace('.', ","),
            text(self.side, 1),
            text(&self.money.currency.to_string(), 3),
            account_of(self.creditor)?,
            against,
            self.day.strftime("%d%m").to_string(),
            text(
                String::from_iter(self.number.chars().filter(is_allowed))
                    .trim_start_matches(['+', '-']),
                36,
            ),
            text(&self.creditor.record.name, 60),
        ])
    }
}

fn creditor_row(change: &VerifiedChange) -> Result<Vec<String>, Unwritable> {
    let name = &change.creditor.record.name;
    // The key of a German bank code and number is their IBAN.
    let ([Account::Iban(iban), _] | [_, Account::Iban(iban)]) =
        [change.account.clone(), change.account.key().parse().unwrap_or(change.account.clone())]
    else {
        return Err(Unwritable(format!(
            "The new account of {name} is not an IBAN. Key it into DATEV by hand, from our own columns."
        )));
    };
    let holder = Some(change.holder()).filter(|holder| holder != name).unwrap_or_default();
    let (is_company, is_main_account) = (text("2", 1), text("1", 1));
    let account = account_of(&change.creditor)?;
    Ok(vec![
        account,
        text(name, 50),
        is_company,
        text(&iban, 2),
        text(&iban, 34),
        text(holder, 70),
        is_main_account,
    ])
}

fn account_of(creditor: &Creditor) -> Result<String, Unwritable> {
    creditor.erp_ids.iter().find(|id| is_number(id)).cloned().ok_or_else(|| {
        Unwritable(format!(
            "{} has no creditor number here. Give it one in DATEV, and import your suppliers again.",
            creditor.record.name
        ))
    })
}

fn is_number(text: &str) -> bool {
    (4..=9).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// In quotes, and in the letters that Windows-1252 has.
fn text(words: &str, longest: usize) -> String {
    let is_lost = |c: char| encoding_rs::WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).2;
    let words: String =
        Datum::from(words).written().replace(is_lost, "?").chars().take(longest).collect();
    format!("\"{}\"", words.replace('"', "\"\""))
}

impl Format {
    fn line(&self, values: Vec<String>) -> String {
        let mut fields = vec![String::new(); self.length];
        self.fields.iter().zip(values).for_each(|((place, _), value)| fields[place - 1] = value);
        fields.join(";")
    }
}
