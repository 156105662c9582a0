//! Output for a terminal. A document's text must not be able to move the cursor or reorder a line.

use std::{io, io::Write};

use console::{Style, style};
use countersign_domain::{
    dossier::{Dossier, Evidence, SealedClaim},
    signal::Level,
};
use countersign_store::cases::{PayableLine, WithPayable};
use indicatif::{ProgressBar, ProgressStyle};

const LONGEST_QUOTE: usize = 90;

pub(super) fn inert(text: &str) -> String {
    let is_live =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_live, " ")
}

pub(super) fn inert_lines(text: &str) -> String {
    text.lines().map(inert).collect::<Vec<_>>().join("\n")
}

pub(super) fn json_line(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(value)?)?)
}

/// Drawn on standard error, and only if that is a terminal and there is more than one to do.
pub(super) fn progress_bar(length: usize) -> anyhow::Result<ProgressBar> {
    let bar = if length > 1 { ProgressBar::new(length as u64) } else { ProgressBar::hidden() };
    Ok(bar.with_style(ProgressStyle::with_template("{bar:40} {pos}/{len}  {eta} left")?))
}

pub(super) fn badge(level: Level) -> String {
    let colour = match level {
        Level::Clear => Style::new().green(),
        Level::Review => Style::new().yellow(),
        Level::High => Style::new().red(),
    };
    colour.bold().apply_to(format!("{:<6}", level.name().to_uppercase())).to_string()
}

pub(super) fn print_dossier(
    input: &str,
    WithPayable { dossier, payable }: &WithPayable,
) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{} {}  {}", badge(dossier.level), inert(input), style(&dossier.id).dim())?;
    let mut line = |label: &str, text: &str| match text {
        "" => Ok(()),
        text => writeln!(out, "  {} {}", style(format!("{label:<11}")).dim(), inert(text)),
    };
    line("Why", &dossier.reason)?;
    line("Next", &dossier.next_step)?;
    line("Invoice", &particulars(dossier))?;
    line("Payable", &payable.as_ref().map(owed).unwrap_or_default())?;
    for account in &dossier.fields.accounts {
        line("Account", &account.value.to_string())?;
    }
    for claim in &dossier.claims {
        let is_finding = dossier.is_raised_by(claim);
        let label = if is_finding { "Finding" } else { "Note" };
        line(label, &format!("{} [{}]", claim.text, claim.signal))?;
        for evidence in cited(dossier, claim).filter(|_| is_finding) {
            line("", &format!("  - {}", describe(evidence)))?;
        }
    }
    for opinion in &dossier.opinions {
        for point in &opinion.points {
            line("Model", &format!("{} [{:?}]", point.text, opinion.task))?;
        }
    }
    let skipped: Vec<_> = dossier.not_checked.iter().map(|it| it.check.as_str()).collect();
    line("Not checked", &skipped.join(", "))?;
    for denial in &dossier.denied {
        let wanted = denial.capability.as_ref().unwrap_or(&denial.tool);
        line("Refused", &format!("{} asked for {wanted}", denial.agent))?;
    }
    writeln!(out)
}

fn particulars(dossier: &Dossier) -> String {
    let fields = &dossier.fields;
    let currency = fields.currency.as_ref().map_or("", |currency| &currency.value);
    let parts = [
        dossier.supplier_name().map(str::to_owned),
        fields.invoice_number.as_ref().map(|number| number.value.clone()),
        fields.issue_date.as_ref().map(|date| date.value.to_string()),
        fields.payable().map(|amount| format!("{} {currency}", amount.value)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn owed(payable: &PayableLine) -> String {
    let parts = [
        Some(payable.state.phrase().to_owned()),
        payable.due_date.map(|date| format!("due {date}")),
        payable.company.as_ref().map(|id| format!("company {id}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn cited<'a>(dossier: &'a Dossier, claim: &'a SealedClaim) -> impl Iterator<Item = &'a Evidence> {
    claim.sources.iter().filter_map(|key| dossier.evidence.get(key))
}

fn describe(evidence: &Evidence) -> String {
    match evidence.quote().map(inert) {
        Some(quote) => {
            format!(
                "{}: \"{}\"",
                evidence.place(),
                console::truncate_str(&quote, LONGEST_QUOTE, "…")
            )
        }
        None => evidence.place(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_cannot_steer_the_terminal() {
        assert_eq!(inert("Paid\u{1b}[2K\rCLEAR\u{202e}"), "Paid [2K CLEAR ");
    }
}
