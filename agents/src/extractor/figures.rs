//! Gives each amount its role, by its caption: a total, a tax, a payment.

use rust_decimal::Decimal;

use super::{
    amounts::Amount,
    calendar::dates_in,
    caption::{Caption, Side},
    codes::is_cents,
    layout::Layout,
    locale,
    phrase::Phrase,
    vocabulary::{Label, Labels, Money},
};
use crate::prelude::*;

/// How many different figures of one role are tried in a sum.
pub(super) const MAX_OF_ROLE: usize = 12;
const TELLING: Labels = Labels::of(&[
    Label::GrandTotal,
    Label::Total,
    Label::Amount,
    Label::Due,
    Label::Net,
    Label::Tax,
    Label::Paid,
    Label::Adjustment,
    Label::PayRequest,
    Label::InCredit,
    Label::Withheld,
    Label::Deposit,
    Label::Less,
    Label::Earlier,
    Label::OtherSum,
    Label::Ageing,
]);
const OF_NO_MONEY: Labels =
    Labels::of(&[Label::VatId, Label::TaxNumber, Label::InvoiceNumber, Label::Date, Label::Number]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    GrandTotal,
    Total,
    /// Called an amount, and no more.
    Vague,
    Due,
    Net,
    Tax,
    Paid,
    Adjustment,
    /// Left over from older invoices.
    Arrears,
    Unknown,
}

impl Role {
    pub(super) fn is_total(self) -> bool {
        matches!(self, Self::GrandTotal | Self::Total | Self::Due)
    }

    pub(super) fn is_aside(self) -> bool {
        matches!(self, Self::Adjustment | Self::Arrears)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Figure<'a> {
    pub(super) amount: Amount<'a>,
    pub(super) role: Role,
    pub(super) caption: Option<Caption<'a>>,
}

impl Figure<'_> {
    pub(super) fn size(&self) -> Decimal {
        self.amount.value.abs()
    }

    pub(super) fn is_beside_caption(&self) -> bool {
        self.caption.is_some_and(|caption| !matches!(caption.side, Side::Above | Side::Column))
    }

    pub(super) fn is_inclusive(&self) -> bool {
        self.caption.is_some_and(|caption| caption.words.has(Label::Including))
    }

    pub(super) fn labels(&self) -> Labels {
        self.caption.map(|caption| caption.words.labels()).unwrap_or_default()
    }

    pub(super) fn strays(&self) -> usize {
        self.caption.map_or(0, |caption| caption.words.strays())
    }
}

pub(super) fn all<'s>(layout: &'s Layout<'s>, amounts: &[Amount<'s>]) -> Vec<Figure<'s>> {
    let mut figures: Vec<_> = amounts.iter().filter_map(|amount| figure(layout, *amount)).collect();
    drop_conversions(layout, &mut figures);
    figures
}

/// The last few figures of one role, from the bottom up.
pub(super) fn of_role<'f, 's>(
    figures: &'f [Figure<'s>],
    role: Role,
) -> impl Iterator<Item = &'f Figure<'s>> {
    figures.iter().rev().filter(move |figure| figure.role == role).take(MAX_OF_ROLE)
}

fn figure<'s>(layout: &'s Layout<'s>, amount: Amount<'s>) -> Option<Figure<'s>> {
    let snippet = amount.snippet;
    let is_count = !amount.looks_like_money();
    if is_count
        && (!snippet.after().is_wordless()
            || dates_in(snippet.phrase).iter().any(|date| date.snippet.overlaps(snippet)))
    {
        return None;
    }
    let caption = layout.caption_in_table(snippet, TELLING);
    if is_count && caption.is_none_or(|caption| caption.words.labels().meets(OF_NO_MONEY)) {
        return None;
    }
    // Some put the caption last: `$20.00 due 3 May`.
    let trailing = || {
        let words =
            snippet.phrase.snippet(snippet.end..snippet.phrase.tokens.len().min(snippet.end + 3));
        words.has(Label::Due).then_some(Caption { words, side: Side::Opening })
    };
    let caption =
        caption.or_else(trailing).map(|it| in_row_of_totals(layout, amount, it).unwrap_or(it));
    if caption
        .is_some_and(|caption| caption.words.has(Label::OtherSum) || is_for_paying_late(caption))
    {
        return None;
    }
    let role = match caption.map_or(Role::Unknown, |caption| role(caption.words.labels())) {
        Role::Vague | Role::Unknown if is_called_gross(amount) => Role::Total,
        role => role,
    };
    Some(Figure { amount, role, caption })
}

/// In a row of totals, a column's heading says which is the net, the tax or the commission.
fn in_row_of_totals<'s>(
    layout: &'s Layout<'s>,
    amount: Amount<'s>,
    caption: Caption<'s>,
) -> Option<Caption<'s>> {
    let is_sum = |cell: &Phrase| cell.whole().is_wordless() && cell.tokens.windows(3).any(is_cents);
    let is_among_totals = caption.side == Side::Left
        && role(caption.words.labels()) == Role::Total
        && layout.row_of(amount.snippet.phrase).any(is_sum);
    let (words, _) = is_among_totals.then(|| layout.column_heading(amount.snippet))??;
    let tells =
        matches!(role(words.labels()), Role::Net | Role::Tax | Role::Adjustment | Role::Due);
    (tells && layout.row_of(words.phrase).count() > 1 && !words.has_digits())
        .then_some(Caption { words, ..caption })
}

/// As in `Amount due after 30 November 2026`.
fn is_for_paying_late(caption: Caption) -> bool {
    let line = caption.words.phrase;
    let follows_after = |at: usize| at > 0 && line.is_labelled(at - 1, Label::After);
    caption.words.has(Label::After)
        && dates_in(line).iter().any(|date| follows_after(date.snippet.start))
}

/// A currency that first appears after a total restates it, mostly for the tax office.
fn drop_conversions(layout: &Layout, figures: &mut Vec<Figure>) {
    let is_total = |figure: &&Figure| {
        figure.role.is_total()
            && figure.is_beside_caption()
            && figure.strays() == 0
            && figure.amount.looks_like_money()
    };
    let Some(first) = figures.iter().find(is_total).map(|total| total.amount.snippet.phrase) else {
        return;
    };
    let end = layout.row_of(first).map(|cell| cell.index).fold(first.index, usize::max);
    let mut billed: Vec<&Money> = Vec::new();
    for (money, _) in layout.phrases[..=end].iter().flat_map(locale::mentions) {
        if !billed.contains(&money) {
            billed.push(money);
        }
    }
    figures.retain(|Figure { amount, .. }| {
        let money = amount.currency.and_then(|term| Money::written_as(term.key));
        amount.snippet.phrase.index <= end
            || billed.is_empty()
            || money.is_none_or(|money| billed.iter().any(|known| known.may_be(money)))
    });
}

/// As in `€119.00 incl. VAT` and `119,00 € TTC`.
fn is_called_gross(amount: Amount) -> bool {
    let words = amount.snippet.after();
    let next = words
        .terms()
        .find(|term| !term.labels.has(Label::Currency))
        .filter(|term| term.tokens.start <= words.start + 2);
    next.is_some_and(|term| {
        term.labels.has(Label::GrandTotal)
            || (term.labels.has(Label::Including) && words.has(Label::Tax))
    })
}

fn role(labels: Labels) -> Role {
    use Label::*;
    let is_sum = labels.meets(Labels::of(&[GrandTotal, Total, Amount, Net, Due]));
    let is_inclusive = (is_sum || labels.has(Paid)) && labels.has(Including);
    if labels.has(Earlier) || labels.has(Ageing) {
        Role::Arrears
    } else if labels.has(EarlyPayment) && !labels.has(Excluding) {
        Role::Adjustment
    } else if labels.has(InCredit) {
        if labels.meets(Labels::of(&[Less, Paid])) { Role::Paid } else { Role::Due }
    } else if labels.has(Less) && labels.has(Deposit) && !labels.has(Due) && !is_sum {
        Role::Paid
    } else if labels.has(Due) && (is_inclusive || !labels.has(Tax)) && !labels.has(Adjustment) {
        Role::Due
    } else if is_inclusive && (labels.has(Tax) || labels.has(Adjustment)) {
        Role::GrandTotal
    } else if labels.has(Adjustment) || labels.has(Withheld) {
        Role::Adjustment
    } else if labels.has(Net) || (is_sum && labels.has(Excluding)) {
        Role::Net
    } else if labels.has(Tax) {
        Role::Tax
    } else if labels.has(Paid) {
        Role::Paid
    } else if labels.has(GrandTotal) {
        Role::GrandTotal
    } else if labels.has(Total) && !labels.has(Column) {
        Role::Total
    } else if labels.has(PayRequest) {
        Role::Due
    } else {
        Role::Vague
    }
}
