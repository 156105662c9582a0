//! Holds an invoice against the way that its supplier's are made.

mod differences;
mod series;
mod specimen;
#[cfg(test)]
mod tests;

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::Sources,
    habits::{Billed, FEWEST},
    invoice::Kind,
    signal::{habits::*, verdict::DUPLICATE_INVOICE},
};

use self::differences::{Cause, Difference};
pub use self::specimen::specimen;
use crate::{extractor::Extracted, identity::Identity, prelude::*};

/// Differences with this many separate causes hold the invoice.
const SEVERAL: usize = 2;

/// Past mail makes no case, so the history knows its invoices only if the ERP's export had them.
pub(crate) fn in_past_mail(extracted: &Extracted, earlier: &Findings) -> Option<Claim> {
    let habits = extracted.identity.habits_on(&extracted.invoice)?;
    let number = extracted.invoice.invoice_number.as_ref()?;
    let is_news = habits.value.bills.contains(&Billed::from(&extracted.bill()))
        && !earlier.has(&DUPLICATE_INVOICE);
    let text =
        format!("Invoice {} was in the past mail too, so it may have been paid.", number.value);
    is_news.then(|| Claim::new(&IN_PAST_MAIL, text, number).citing(habits))
}

pub(crate) fn judge(case: &Case, extracted: &Extracted) -> Findings {
    let mut findings = Findings::default();
    let Identity { supplier, habits, .. } = &extracted.identity;
    let Some(supplier) = supplier.as_ref().filter(|_| extracted.invoice.kind() == Kind::Invoice)
    else {
        return findings;
    };
    let Some(habits) = habits.as_ref().filter(|it| it.value.bills.len() >= FEWEST) else {
        findings.skip(
            "habits",
            format!("people have vouched for fewer than {FEWEST} of the supplier's invoices"),
        );
        return findings;
    };
    let specimen = specimen::without_wording(case, extracted);
    let (name, count) = (&supplier.value.name, habits.value.bills.len());
    let differences = differences::between(&specimen, &habits.value, case, &extracted.invoice);
    for Difference { cause, text, sources, .. } in &differences {
        let signal = if *cause == Cause::Software { &MADE_DIFFERENTLY } else { &HABIT_DIFFERS };
        findings.claim(Claim::new(signal, text, sources.clone()).citing(habits));
    }
    if differences.is_empty() {
        let text = format!("It is like the {count} invoices of {name} that people vouched for.");
        findings.claim(Claim::new(&HABITS_KEPT, text, habits));
    } else if separate_causes(&differences) >= SEVERAL {
        let matters: Vec<_> = differences.iter().map(|it| it.matter).collect();
        let text =
            format!("It is unlike the invoices of {name} in its {}.", listed(&matters, "and"));
        let sources = differences.into_iter().map(|it| it.sources);
        findings.claim(Claim::new(
            &UNLIKE_THE_SUPPLIER,
            text,
            sources.fold(habits.into(), Sources::and),
        ));
    }
    findings
}

/// New billing software brings its own mail and its own numbers, and is still only one change.
fn separate_causes(differences: &[Difference]) -> usize {
    let mut causes: Vec<_> = differences.iter().map(|it| it.cause).collect();
    if causes.contains(&Cause::Software) {
        causes.retain(|cause| ![Cause::Mail, Cause::Numbering].contains(cause));
    }
    causes.sort_unstable();
    causes.dedup();
    causes.len()
}

fn listed(items: &[impl ToString], conjunction: &str) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}
