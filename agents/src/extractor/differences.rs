//! Holds an invoice whose page says one thing and whose XML or payment code says another.
//!
//! A person approves what the page shows, while a program pays what the data says. We may misread
//! a page, so a value that it shows elsewhere is mostly given the benefit of the doubt.

use core::fmt::Display;

use countersign_domain::{
    claim::Claim,
    evidence::Cited,
    invoice::{Invoice, Kind},
    message::{Document, Format},
    name::name_key,
    number::{groups, same_number, unpadded},
    signal::{
        Signal,
        extractor::{
            AMOUNTS_TO_PAY_DIFFER, CURRENCIES_DIFFER, INVOICE_NUMBERS_DIFFER,
            PAYMENT_VALUES_DIFFER, TOTALS_DIFFER,
        },
    },
    text::glyphs::outline,
};
use countersign_letters::caption::fold;
use rust_decimal::Decimal;

use super::{einvoice, layout::seen, page::Page, reading::Reading, vocabulary::Money};
use crate::{prelude::*, text::shortened};

const XML: &str = "the invoice's XML";
const CODE: &str = "the QR code";

/// The differences within one case, whose leading document comes first.
pub(super) fn among(readings: &[Reading]) -> Vec<Claim> {
    let mut claims = Vec::new();
    if let Some(Reading { xml: Some(xml), document, .. }) = readings.first() {
        let mut asked = Vec::new();
        for reading in readings.iter().filter(|reading| shows_the_invoice(reading)) {
            asked.extend(&reading.page.shown.asked);
            claims.extend(Comparison::of(reading, xml, XML).of_every_value());
        }
        let copies = readings[1..].iter().filter_map(|reading| reading.xml.as_ref());
        claims.extend(copies.filter_map(|copy| between_copies(xml, copy)));
        claims.extend(einvoice::unexplained_amount_due(document, xml, &asked));
    }
    claims.extend(readings.iter().filter(|it| it.is_bill()).flat_map(with_codes));
    claims
}

/// The pages that an XML file carries may be a timesheet or a contract instead.
fn shows_the_invoice(reading: &Reading) -> bool {
    let is_hybrid = reading.xml.is_some() && reading.document.format != Format::Xml;
    is_hybrid
        || reading.is_bill()
            && matches!(reading.page.invoice.kind(), Kind::Invoice | Kind::CreditNote)
}

/// Beside a code for the whole sum there may be others for instalments, so one that agrees will do.
fn with_codes(reading: &Reading) -> Vec<Claim> {
    let differences = |code| {
        let comparison = Comparison::of(reading, code, CODE);
        [comparison.amount_to_pay(), comparison.currency()].into_iter().flatten().collect()
    };
    reading.codes.iter().map(differences).min_by_key(Vec::len).unwrap_or_default()
}

fn between_copies(xml: &Invoice, copy: &Invoice) -> Option<Claim> {
    let terms = |invoice: &Invoice| {
        let texts = [&invoice.currency, &invoice.payment_reference];
        let texts = texts.map(|text| text.as_ref().map(|text| fold(&text.value)));
        (invoice.kind(), invoice.payable().map(|sum| sum.value), texts)
    };
    let text = "The invoice came as two XML files, which do not ask for the same payment.";
    let claim = Claim::new(&AMOUNTS_TO_PAY_DIFFER, text, xml.payable()?).citing(copy.payable()?);
    (terms(xml) != terms(copy)).then_some(claim)
}

struct Comparison<'a> {
    document: &'a Document,
    page: &'a Page,
    data: &'a Invoice,
    /// What a claim calls the data.
    carrier: &'static str,
}

impl<'a> Comparison<'a> {
    fn of(reading: &'a Reading, data: &'a Invoice, carrier: &'static str) -> Self {
        Self { document: reading.document, page: &reading.page, data, carrier }
    }

    fn of_every_value(&self) -> impl Iterator<Item = Claim> + use<> {
        let claims = [
            self.total().or_else(|| self.amount_to_pay()),
            self.currency(),
            self.number(),
            self.reference(),
            self.kind(),
            self.payee(),
        ];
        claims.into_iter().flatten()
    }

    fn claim(
        &self,
        signal: &'static Signal,
        what: &str,
        shown: &Cited<impl Display>,
        stated: &Cited<impl Display>,
    ) -> Claim {
        let text = format!(
            "The page gives {what} as {}, but {} says {}.",
            shortened(&shown.value.to_string()),
            self.carrier,
            shortened(&stated.value.to_string())
        );
        Claim::new(signal, text, shown).citing(stated)
    }

    /// The page's total must be beyond doubt, and the XML's nowhere on the page.
    fn total(&self) -> Option<Claim> {
        let Page { invoice, shown, .. } = self.page;
        let (stated, total) = (self.data.total.as_ref()?, invoice.total.as_ref()?);
        let is_amount_due =
            self.data.amount_due.as_ref().is_some_and(|due| due.value.abs() == total.value.abs());
        if !shown.is_total_sure || is_amount_due || shown.amounts.contains(&stated.value.abs()) {
            return None;
        }
        let text =
            format!("The page shows a total of {}, but {XML} says {}.", total.value, stated.value);
        Some(Claim::new(&TOTALS_DIFFER, text, total).citing(stated))
    }

    fn amount_to_pay(&self) -> Option<Claim> {
        // Data that asks for nothing loses nobody any money, and its page may just say "paid".
        let stated = self.data.payable().filter(|sum| !sum.value.is_zero())?;
        if self.may_ask_for(stated.value.abs()) {
            return None;
        }
        if let Some(shown) = self.page.invoice.payable() {
            return Some(self.claim(&AMOUNTS_TO_PAY_DIFFER, "the amount to pay", shown, stated));
        }
        let text =
            format!("The page nowhere shows the {} that {} asks for.", stated.value, self.carrier);
        let first_sum = self.page.shown.first_sum.clone()?;
        Some(Claim::new(&AMOUNTS_TO_PAY_DIFFER, text, stated).citing(first_sum))
    }

    fn may_ask_for(&self, sum: Decimal) -> bool {
        let Page { invoice, shown, .. } = self.page;
        let is = |field: &Option<Cited<Decimal>>| field.iter().any(|it| it.value.abs() == sum);
        if is(&invoice.amount_due) {
            return true;
        }
        if is(&invoice.total) {
            return !shown.is_due_sure;
        }
        let Some(total) = invoice.total.as_ref().filter(|_| shown.is_total_sure) else {
            return shown.amounts.contains(&sum);
        };
        // Under a caption that we do not know, it is the total less a deduction, or rounded.
        let gap = (total.value.abs() - sum).abs();
        let follows_from_total = shown.amounts.contains(&sum)
            && (gap < Decimal::ONE || shown.amounts.contains(&gap))
            && !is(&invoice.net)
            && !is(&invoice.tax);
        shown.asked.contains(&sum) || follows_from_total
    }

    /// A currency in the bank's details does not outweigh the one that the total is written in.
    fn currency(&self) -> Option<Claim> {
        let shown = &self.page.shown;
        let (stated, money) = (self.data.currency.as_ref()?, shown.money.as_ref()?);
        // We do not know every currency that is written as `$`.
        let is_rare = Money::written_as(&fold(&stated.value)).is_none();
        let may_be_stated = |money: &&Money| {
            money.codes().contains(&&*stated.value) || is_rare && matches!(money, Money::OneOf(_))
        };
        let monies =
            if shown.monies_asked.is_empty() { &shown.monies } else { &shown.monies_asked };
        let written = money.clone().map(|money| money.codes()[0]);
        (!monies.iter().any(may_be_stated)).then(|| match &self.page.invoice.currency {
            Some(settled) => self.claim(&CURRENCIES_DIFFER, "the currency", settled, stated),
            None => self.claim(&CURRENCIES_DIFFER, "the currency", &written, stated),
        })
    }

    fn number(&self) -> Option<Claim> {
        let invoice = &self.page.invoice;
        let (stated, shown) =
            (self.data.invoice_number.as_ref()?, invoice.invoice_number.as_ref()?);
        let is = |other: &Cited<String>| {
            same_number(&other.value, &stated.value)
                || outline(&other.value) == outline(&stated.value)
        };
        let is_elsewhere = || self.shows(&stated.value) && !invoice.order_number.iter().any(is);
        // With no number of its own, a page may lead with the contract's, which the XML extends.
        let is_extended =
            !self.page.shown.is_number_sure && has_code([stated.value.as_str()], &shown.value);
        (!is(shown) && !is_extended && !is_elsewhere())
            .then(|| self.claim(&INVOICE_NUMBERS_DIFFER, "the invoice number", shown, stated))
    }

    /// The XML's reference may put words around the one that is printed.
    fn reference(&self) -> Option<Claim> {
        let stated = self.data.payment_reference.as_ref()?;
        let shown = self.page.invoice.payment_reference.as_ref()?;
        let agrees = has_code([stated.value.as_str()], &shown.value) || self.shows(&stated.value);
        (!agrees)
            .then(|| self.claim(&PAYMENT_VALUES_DIFFER, "the payment reference", shown, stated))
    }

    fn kind(&self) -> Option<Claim> {
        let Page { invoice, shown, .. } = self.page;
        let (stated, kind) = (self.data.kind.as_ref()?, invoice.kind.as_ref()?);
        let (on_page, in_data) = match (kind.value, stated.value) {
            (Kind::CreditNote, Kind::Invoice) if shown.speaks_of_credit || shown.is_total_sure => {
                ("a credit note", "an invoice to pay")
            }
            (Kind::Invoice, Kind::CreditNote) if shown.is_titled && !shown.speaks_of_credit => {
                ("an invoice to pay", "a credit note")
            }
            _ => return None,
        };
        let text = format!("The page is {on_page}, but its XML is {in_data}.");
        Some(Claim::new(&PAYMENT_VALUES_DIFFER, text, kind).citing(stated))
    }

    /// A name may be only in a logo, so the page must give another name and another tax id.
    fn payee(&self) -> Option<Claim> {
        let invoice = &self.page.invoice;
        let (stated, shown) = (self.data.supplier_name.as_ref()?, invoice.supplier_name.as_ref()?);
        let (stated_id, shown_id) = (self.data.telling_tax_id()?, invoice.telling_tax_id()?);
        let text: String = seen(self.document).iter().map(|span| fold(&span.text)).collect();
        let agrees = name_key(&stated.value) == name_key(&shown.value)
            || text.contains(&name_key(&stated.value))
            || text.contains(fold(&stated_id.value).trim_matches(char::is_alphabetic));
        (!agrees).then(|| {
            self.claim(&PAYMENT_VALUES_DIFFER, "the supplier", shown, stated)
                .citing(shown_id)
                .citing(stated_id)
        })
    }

    fn shows(&self, code: &str) -> bool {
        has_code(seen(self.document).into_iter().map(|span| span.text.as_str()), code)
    }
}

/// Whether the lines hold all of a code, however it is spaced, padded or wrapped. `BT-77` does not
/// hold `BT-7`.
pub(super) fn has_code<'a>(lines: impl IntoIterator<Item = &'a str>, code: &str) -> bool {
    let (written, wanted): (Vec<_>, _) =
        (lines.into_iter().flat_map(groups).collect(), groups(code));
    let spelled = wanted.concat();
    let is_regrouped = |from: &[String]| {
        let mut rests = from.iter().scan(spelled.as_str(), |rest, group| {
            *rest = rest.strip_prefix(group.as_str())?;
            Some(*rest)
        });
        rests.any(str::is_empty)
    };
    let is_repadded = |from: &[String]| {
        from.len() >= wanted.len()
            && from.iter().zip(&wanted).all(|(a, b)| unpadded(a) == unpadded(b))
    };
    (0..written.len()).any(|at| is_regrouped(&written[at..]) || is_repadded(&written[at..]))
}
