//! An electronic invoice's totals, and what they leave to pay.

use countersign_domain::{
    claim::Claim, evidence::Cited, invoice::Invoice, message::Document,
    signal::extractor::AMOUNT_DUE_UNEXPLAINED,
};
use rust_decimal::Decimal;

use super::values_in;
use crate::{
    prelude::*,
    text::shortened,
    xml_formats::{Query, Values},
};

pub(super) struct Sums<'s> {
    pub(super) values: &'s Values<'s>,
    pub(super) currency: Option<&'s str>,
}

impl Sums<'_> {
    pub(super) fn total(&self) -> Option<Cited<Decimal>> {
        self.amount(&self.values.format.sums.total)
    }

    pub(super) fn net_and_tax(&self) -> Option<(Cited<Decimal>, Cited<Decimal>)> {
        let (values, sums) = (self.values, &self.values.format.sums);
        let must_add_up =
            values.first(&sums.strict_profile).is_some() && values.first(&sums.rounding).is_none();
        self.amount(&sums.net).zip(self.amount(&sums.tax)).filter(|(net, tax)| {
            must_add_up || self.total().is_some_and(|total| net.value + tax.value == total.value)
        })
    }

    /// As it is stated, less any withheld tax and part payments that it does not allow for.
    pub(super) fn due(&self) -> Option<Cited<Decimal>> {
        let sums = &self.values.format.sums;
        let stated = self.amount(&sums.due);
        let Some(mut due) = stated.clone().or_else(|| self.total()) else { return stated };
        let is_gross = self.amount(&sums.gross).is_some_and(|gross| gross.value == due.value);
        let withheld = sums.withheld.iter().filter(|_| is_gross).map(core::slice::from_ref);
        let deductions = withheld.chain([&sums.part_paid[..]]).filter_map(|it| self.amount(it));
        let before = due.value;
        for deduction in deductions.filter(|it| !it.value.is_zero()) {
            let left = (due.value.abs() - deduction.value.abs()).max(Decimal::ZERO);
            let left = if before.is_sign_negative() { -left } else { left };
            due = Cited::new(left, due.sources.and(&deduction));
        }
        if due.value == before { stated } else { Some(due) }
    }

    pub(super) fn is_prepaid(&self) -> bool {
        !self.or_zero(&self.values.format.sums.prepaid).is_zero()
    }

    fn amount(&self, queries: &[Query]) -> Option<Cited<Decimal>> {
        self.values.amount(queries, self.currency)
    }

    fn or_zero(&self, queries: &[Query]) -> Decimal {
        self.amount(queries).map_or(Decimal::ZERO, |amount| amount.value)
    }
}

/// A claim if the amount to pay does not follow from the XML's own total, as `read` gave them. A
/// page that openly asks for it explains it, as one that adds arrears does.
pub(in crate::extractor) fn unexplained_amount_due(
    document: &Document,
    invoice: &Invoice,
    asked_on_page: &[Decimal],
) -> Option<Claim> {
    let (total, due) = (invoice.total.as_ref()?, invoice.amount_due.as_ref()?);
    let values = values_in(document)?;
    let (table, sums) = (&values.format.sums, Sums { values: &values, currency: None });
    if let (Some(asked), Some(billed)) = (values.text(&table.due_currency), &invoice.currency)
        && !asked.value.eq_ignore_ascii_case(&billed.value)
    {
        let text = format!(
            "The invoice's XML is made out in {}, but asks for payment in {}.",
            shortened(&billed.value),
            shortened(&asked.value)
        );
        return Some(Claim::new(&AMOUNT_DUE_UNEXPLAINED, text, &asked).citing(billed));
    }
    // No prepayment below zero, and no vast "rounding" or surcharge, may account for a larger sum.
    let rounding = sums.or_zero(&table.rounding).min(total.value.abs() / Decimal::ONE_HUNDRED);
    let surcharges = sums.or_zero(&table.surcharges).min(total.value.abs());
    let left = total.value - sums.or_zero(&table.prepaid).abs() + rounding + surcharges;
    // Cash rounding of up to one unit often goes undeclared.
    let is_excessive = due.value > Decimal::ZERO && due.value > left + Decimal::ONE;
    (is_excessive && !asked_on_page.contains(&due.value)).then(|| {
        let text = format!(
            "The invoice's XML asks for {}, but its total of {} leaves only {} to pay.",
            due.value,
            total.value,
            left.round_dp(total.value.scale())
        );
        Claim::new(&AMOUNT_DUE_UNEXPLAINED, text, due).citing(total)
    })
}
