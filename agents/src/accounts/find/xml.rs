//! The accounts of an electronic invoice: in the elements that its format has for them, or in free
//! text. Its other values are searched each by itself, since two neighbours have nothing in common.

use alloc::collections::BTreeSet;

use countersign_domain::{
    account::{Account, Scheme},
    message::{Channel, Span, SpanId},
};

use super::{Details, Excerpt, Fragment, Sighting, domestic};
use crate::{
    prelude::*,
    text::{Passage, digits, folded},
    xml_formats::{Element, Values},
};

/// A value with fewer holds no account by itself.
const FEWEST_DIGITS: usize = 8;

impl<'a> Details<'a> {
    pub(super) fn search_xml(&mut self, passage: &Passage<'a>) {
        let starts = (0..passage.len()).filter(|&at| passage.line(at).start == at);
        let spans: Vec<&Span> = starts.map(|at| passage.span(at)).collect();
        let formats: Vec<_> = Values::of(&spans).collect();
        if formats.is_empty() {
            return self.search(passage);
        }
        let mut placed = BTreeSet::<SpanId>::new();
        for values in &formats {
            let table = &values.format.accounts;
            let own = values.all(&table.payee).chain(values.all(&table.others));
            placed.extend(own.map(|element| element.span.id));
            let currency = values.text(&values.format.fields.currency);
            let is_in_aud = currency.is_some_and(|code| code.value == "AUD");
            values.all(&table.payee).for_each(|it| self.read_payee(it, values, is_in_aud));
        }
        let rest = spans.into_iter().filter(|span| !placed.contains(&span.id));
        let (prose, codes): (Vec<_>, Vec<_>) = rest.partition(|span| is_prose(&span.text));
        self.search(&Passage::new(prose));
        for code in codes.into_iter().filter(|code| could_hold_one(&code.text)) {
            self.search(&Passage::new(vec![code]));
        }
    }

    fn read_payee(&mut self, element: &Element<'a>, values: &Values<'a>, is_in_aud: bool) {
        let table = &values.format.accounts;
        let whole = |it: &Element<'a>| -> Excerpt<'a> { (it.span, 0..it.span.text.len()) };
        let mut excerpts = vec![whole(element)];
        let account = if let Some(iban) = iban_in(element) {
            Some(iban)
        } else if values.beside(element, &table.payee).any(|it| iban_in(it).is_some())
            && !element.text().contains(char::is_alphabetic)
        {
            // It is that IBAN again, in its domestic form.
            return;
        } else {
            let (country, number) = (table.country.as_deref().unwrap_or_default(), element.text());
            domestic::in_country(country, "", number).or_else(|| {
                values.beside(element, &table.bank_code).find_map(|bank| {
                    let account = domestic::in_country(country, bank.text(), number)
                        .or_else(|| numbered(bank.text(), number, is_in_aud))?;
                    excerpts.insert(0, whole(bank));
                    Some(account)
                })
            })
        };
        let (digits, hidden) = (digits(element.text()), element.span.hidden);
        match account {
            Some(account) => self.sightings.push(Sighting {
                account,
                channel: Channel::Xml,
                hidden,
                excerpts,
                is_debited: false,
            }),
            None if digits.is_empty() => self.search(&Passage::new(vec![element.span])),
            None => self.fragments.push(Fragment { digits, is_payees: true, excerpts }),
        }
    }
}

fn iban_in(element: &Element) -> Option<Account> {
    Account::iban(folded(element.text()).trim_start_matches("iban"))
}

/// The XML does not name the scheme, so the code's form has to.
fn numbered(bank: &str, number: &str, is_in_aud: bool) -> Option<Account> {
    let (code, number) = (folded(bank), folded(number));
    let scheme = match code.len() {
        6 if is_in_aud || bank.find(['-', ' ']) == Some(3) => Scheme::Bsb,
        6 => Scheme::SortCode,
        8 if code.starts_with(|c: char| c.is_ascii_digit()) => Scheme::Blz,
        9 => Scheme::Aba,
        11 if code.get(4..5) == Some("0") => Scheme::Ifsc,
        _ => Scheme::Swift,
    };
    Account::numbered(scheme, &code, &number).filter(|_| !digits(&number).is_empty())
}

/// Several words, one of which is not a figure or a code.
fn is_prose(text: &str) -> bool {
    let is_word = |word: &str| {
        word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit())
    };
    text.contains(char::is_whitespace) && text.split_whitespace().any(is_word)
}

fn could_hold_one(code: &str) -> bool {
    code.chars().filter(|c| c.is_numeric()).count() >= FEWEST_DIGITS || code.contains('/')
}
