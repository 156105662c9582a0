//! When and how an electronic invoice is to be paid.

use countersign_domain::{
    evidence::{Cited, Sources},
    invoice::{Discount, Instalment, Invoice, Settlement},
};
use jiff::{Span, civil::Date};
use rust_decimal::{Decimal, RoundingStrategy};

use crate::{
    prelude::*,
    xml_formats::{Element, Values},
};

const MOST_INSTALMENTS: usize = 120;

pub(super) fn fill_in(invoice: &mut Invoice, values: &Values) {
    let terms = &values.format.terms;
    let start = values.date(&terms.start_date).or(invoice.issue_date.clone()).map(|it| it.value);
    invoice.settlement = settlement(invoice, values);
    invoice.instalments = instalments(invoice, values);
    invoice.discount = discount(invoice, values, start);
    invoice.due_date = match &invoice.instalments {
        Some(parts) => parts.value.first().map(|first| Cited::new(first.due_date, parts)),
        None => values.date(&terms.due_date).or_else(|| {
            let days = values.first(&terms.days_to_pay)?;
            Some(days.cite(days_after(start?, days.text())?))
        }),
    };
}

/// Where a transfer is offered beside a direct debit, the supplier waits for us.
fn settlement(invoice: &Invoice, values: &Values) -> Option<Cited<Settlement>> {
    let terms = &values.format.terms;
    let nothing_due = invoice.amount_due.as_ref().filter(|due| due.value.is_zero());
    let paid = values.first(&terms.paid).map(|sign| sign.cite(Settlement::Paid));
    paid.or(nothing_due.map(|due| Cited::new(Settlement::Paid, due))).or_else(|| {
        let collected: Vec<_> = values.all(&terms.collected).collect();
        let is_only_way = collected.len() >= values.all(&terms.means).count();
        collected.first().filter(|_| is_only_way).map(|sign| sign.cite(Settlement::Collected))
    })
}

fn instalments(invoice: &Invoice, values: &Values) -> Option<Cited<Vec<Instalment>>> {
    let terms = &values.format.terms;
    let instalment = |amount| {
        let date = values.beside(amount, &terms.instalment_date).find_map(Element::date)?;
        let instalment = Instalment { amount: values.number_in(amount)?, due_date: date.value };
        Some((instalment, date.sources.and(&amount.cite(()))))
    };
    let amounts = values.all(&terms.instalment).take(MOST_INSTALMENTS);
    let mut parts: Vec<_> = amounts.map(instalment).collect::<Option<_>>()?;
    parts.sort_by_key(|(part, _)| part.due_date);
    let (parts, sources): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let are_whole = parts.len() > 1
        && parts.iter().all(|part| part.amount > Decimal::ZERO)
        && parts.iter().map(|part| part.amount).sum::<Decimal>() == invoice.payable()?.value;
    let sources = sources.into_iter().reduce(Sources::and)?;
    are_whole.then(|| Cited::new(parts, sources))
}

/// The first that is offered, which is the largest and the soonest to lapse.
fn discount(invoice: &Invoice, values: &Values, start: Option<Date>) -> Option<Cited<Discount>> {
    let (terms, payable) = (&values.format.terms, invoice.payable()?.value);
    let share = |base: Option<Decimal>, percent: Decimal| {
        let saving = base.unwrap_or(payable).checked_mul(percent)? / Decimal::ONE_HUNDRED;
        Some(saving.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero))
    };
    let in_elements = || {
        let anchor = values.first(&terms.discount_percent).or(values.first(&terms.discount))?;
        let beside = |queries| values.beside(anchor, queries).next();
        let number = |queries| values.number_in(beside(queries)?);
        let saving = number(&terms.discount)
            .or_else(|| share(number(&terms.discount_base), number(&terms.discount_percent)?))?;
        let until = match beside(&terms.discount_until) {
            Some(date) => date.date()?.value,
            None => days_after(start?, beside(&terms.discount_days)?.text())?,
        };
        Some(anchor.cite(Discount { saving, until }))
    };
    let in_note = |note: &Element| {
        let line = note.text().split_once("#SKONTO#")?.1.lines().next()?;
        let value = |key: &str| line.split('#').find_map(|pair| pair.strip_prefix(key));
        let base = value("BASISBETRAG=").and_then(|base| base.parse().ok());
        let saving = share(base, value("PROZENT=")?.parse().ok()?)?;
        Some(note.cite(Discount { saving, until: days_after(start?, value("TAGE=")?)? }))
    };
    let offered = in_elements().or_else(|| values.all(&terms.discount_note).find_map(in_note));
    offered.filter(|it| it.value.saving > Decimal::ZERO && it.value.saving < payable)
}

fn days_after(start: Date, days: &str) -> Option<Date> {
    start.checked_add(Span::new().try_days(days.parse::<u16>().ok()?).ok()?).ok()
}
