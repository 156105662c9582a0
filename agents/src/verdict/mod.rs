//! Compares the case with the supplier's file and history, and fuses every claim into a level.

mod advances;
mod debt;
mod duplicates;
mod fuse;
mod history;
mod orders;
mod precedent;
mod statements;
#[cfg(test)]
mod tests;
mod watch;

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    invoice::Invoice,
    signal::{
        Level,
        verdict::{TOTAL_BELOW_SUM, TOTALS_DO_NOT_ADD_UP},
    },
    token::Token,
    tools::records::{ReadHistory, ReadOrder, ReadWatches},
};
pub use debt::settlement;
pub use duplicates::is_booked_as;
pub use fuse::fuse;
pub use orders::OrderedBill;
pub use precedent::{Precedent, precedents, repeats};
use rust_decimal::Decimal;
pub use watch::{outsiders, watched};

use crate::{accounts, extractor::Extracted, habits, prelude::*};

/// Totals are rounded, in some countries to a whole unit.
const ROUNDING: Decimal = Decimal::ONE;

pub struct Tokens {
    pub read_history: Token<ReadHistory>,
    pub read_order: Token<ReadOrder>,
    pub read_watches: Token<ReadWatches>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub level: Level,
    /// One sentence that says why.
    pub reason: String,
    pub next_step: String,
}

/// It reports only its own claims. The host keeps everyone's, and applies [`fuse`] to them.
pub async fn run(case: &Case, extracted: &Extracted, tokens: &Tokens) -> Findings {
    let mut findings = accounts::judge(case, &extracted.invoice, &extracted.identity);
    findings.merge(history::judge(case, extracted, &tokens.read_history).await);
    findings.merge(debt::judge(case, extracted, &findings, &tokens.read_order).await);
    findings.claims.extend(habits::in_past_mail(extracted, &findings));
    findings.merge(habits::judge(case, extracted));
    findings.merge(watch::judge(case, extracted, &tokens.read_watches).await);
    if let Some(claim) = arithmetic(&extracted.invoice) {
        findings.claim(claim);
    }
    findings
}

/// A total that was raised by hand leaves the lines above it as they were. One that is lower costs
/// us nothing, and usually has a deposit or a withholding behind it.
fn arithmetic(invoice: &Invoice) -> Option<Claim> {
    let (net, total) = (invoice.net.as_ref()?, invoice.total.as_ref()?);
    let tax = invoice.tax.as_ref().map_or(Decimal::ZERO, |tax| tax.value);
    let sum = net.value.abs().checked_add(tax.abs())?;
    let signal = match total.value.abs() - sum {
        excess if excess > ROUNDING => &TOTALS_DO_NOT_ADD_UP,
        excess if excess < -ROUNDING => &TOTAL_BELOW_SUM,
        _ => return None,
    };
    let currency = invoice.currency.as_ref().map(|it| it.value.to_string());
    let [stated, tax, sum, asked] =
        [net.value, tax, sum, total.value].map(|it| sum_in(it, &currency));
    let text = match invoice.tax {
        Some(_) => format!(
            "The net amount of {stated} and the tax of {tax} come to {sum}, but the total is {asked}."
        ),
        None => {
            format!("The net amount is {stated} and no tax is shown, but the total is {asked}.")
        }
    };
    Some(invoice.tax.iter().fold(Claim::new(signal, text, total).citing(net), Claim::citing))
}

/// As in "500.00 GBP".
fn sum_in(amount: Decimal, currency: &Option<String>) -> String {
    currency.as_ref().map_or_else(|| amount.to_string(), |currency| format!("{amount} {currency}"))
}
