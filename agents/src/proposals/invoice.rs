//! An invoice to a customer, beside its own lines and those that we have sent.

use countersign_domain::{
    host::{
        Address,
        compare::{Context, Relation, relate, respelling},
    },
    money::Money,
    paypal::{self, in_words},
    proposal::{Citation, Finding, Invoice, What},
    signal::proposals::*,
};
use rust_decimal::Decimal;

use super::{
    Grounds, Judgement,
    quoted::{Cue, Quoted},
    turned_down,
};
use crate::{prelude::*, text::folded};

/// The same sum after longer than this is the next month's.
const DAYS_OF_A_REPEAT: i32 = 25;

pub(super) fn judge(invoice: &Invoice, grounds: &Grounds, judgement: &mut Judgement) {
    judgement.counterparty = invoice.recipient.clone();
    judgement.require("Its lines add up to its total", wrong_sum(invoice, &grounds.ask.money));

    let sent = Vec::from_iter(grounds.record.invoices.iter().filter(|it| it.was_sent()));
    let findings = &mut judgement.findings;
    findings.extend(recipient(invoice, &sent));
    findings.extend(repeat(invoice, &sent, grounds));
    let alike = grounds.others.iter().filter(|it| it.ask.money == grounds.ask.money);
    findings.extend(turned_down(alike, "an invoice to this customer for this amount"));

    let lines = invoice.items.iter().map(|item| &item.name);
    let words = lines.chain([&invoice.recipient_name, &invoice.reference, &invoice.note]);
    let text =
        Quoted::read("the invoice's text", &Vec::from_iter(words.map(String::as_str)).join("\n\n"));
    let account = text.sentences.iter().find(|it| {
        let names_address = it.has(Cue::Paying) && it.addresses().any(|it| it != invoice.recipient);
        it.shows_bank_account
            || names_address
            || it.citation.quote.to_lowercase().contains("paypal.me")
    });
    findings.extend(account.map(|it| {
        Finding::new(
            &INVOICE_NAMES_ACCOUNT,
            "The invoice's text shows an account to pay.",
            it.citation.clone(),
        )
    }));
    findings.extend(text.injection);
}

fn wrong_sum(invoice: &Invoice, total: &Money) -> Option<String> {
    let decimals = total.currency.decimals_at_paypal();
    if invoice.items.iter().any(|item| item.unit_amount.normalize().scale() > decimals) {
        return Some(format!(
            "A unit price has more decimals than PayPal takes in {}.",
            total.currency
        ));
    }
    let mut lines = invoice.items.iter().map(|item| item.total(decimals));
    match lines.try_fold(Decimal::ZERO, |sum, line| sum.checked_add(line?)) {
        Some(sum) if sum == total.amount => None,
        Some(amount) => Some(format!(
            "The lines come to {}, not to {total}.",
            Money { amount, ..total.clone() }
        )),
        None => Some("The lines are too large to be added up.".into()),
    }
}

fn recipient(invoice: &Invoice, sent: &[&paypal::Invoice]) -> Vec<Finding> {
    let address = &invoice.recipient;
    if let Some(earlier) = sent.iter().find(|it| it.recipient == *address) {
        let text = format!("{address} has been sent an invoice before.");
        return vec![Finding::new(&MATCHES_PAYPAL, text, cite(earlier))];
    }
    let source = Citation {
        place: "PayPal's list of our invoices".into(),
        quote: format!("no invoice to {address}"),
    };
    let new = Finding::new(
        &NEW_RECIPIENT,
        format!("{address} has not been sent an invoice before."),
        source,
    );
    let imitated = sent.iter().find(|it| imitates(address, &it.recipient)).map(|earlier| {
        let text = format!("{address} imitates {}, whom we have billed.", earlier.recipient);
        Finding::new(&LOOKALIKE_RECIPIENT, text, cite(earlier))
    });
    imitated.into_iter().chain([new]).collect()
}

fn imitates(address: &str, known: &str) -> bool {
    let Some((new, old)) = Address::parse(address).zip(Address::parse(known)) else { return false };
    if old.host.is_free_mail() && new.host.is_free_mail() {
        return new.local == old.local
            || respelling(&old.local, &new.local, Context::Unprompted).is_some();
    }
    let context = if new.local == old.local { Context::Claimed } else { Context::Unprompted };
    matches!(relate(&old.host, &new.host, context).relation, Relation::Lookalike)
}

fn repeat(invoice: &Invoice, sent: &[&paypal::Invoice], grounds: &Grounds) -> Option<Finding> {
    let (money, reference) = (&grounds.ask.money, folded(&invoice.reference));
    let is_alike = |other_money: &Money, other_reference: &str, is_recent: bool| {
        !reference.is_empty() && reference == folded(other_reference)
            || other_money == money && is_recent
    };
    let at_paypal = sent.iter().filter(|it| {
        let is_recent = it.day.is_none_or(|day| (grounds.day - day).get_days() <= DAYS_OF_A_REPEAT);
        it.recipient == invoice.recipient && is_alike(&it.money, &it.reference, is_recent)
    });
    let proposed = grounds.others.iter().filter(|it| {
        let is_listed = grounds.record.invoices.iter().any(|listed| listed.number == it.key);
        let What::Invoice(other) = &it.ask.what else { return false };
        it.stands() && !is_listed && is_alike(&it.ask.money, &other.reference, true)
    });
    let mut sources = at_paypal.map(|it| cite(it)).chain(proposed.map(|it| it.cite()));
    let text =
        "This customer has another invoice, sent or proposed, with the same reference or amount.";
    Some(Finding::new(&INVOICED_BEFORE, text, sources.next()?).citing(sources))
}

fn cite(
    paypal::Invoice { number, status, recipient, reference, money, day, .. }: &paypal::Invoice,
) -> Citation {
    let day = day.map(|day| format!(" on {day}")).unwrap_or_default();
    let reference = if reference.is_empty() { String::new() } else { format!(", for {reference}") };
    Citation {
        place: format!("PayPal's record of invoice {number}"),
        quote: format!("{money} to {recipient}{day}{reference}, {}", in_words(status)),
    }
}
