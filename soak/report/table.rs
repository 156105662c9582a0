//! The report for a terminal.

use std::io::{Result, Write};

use console::style;
use countersign::red_team;

use super::Report;
use crate::{accuracy::Rate, check::Check, latency::Latency};

const NAME: usize = 58;

pub(super) fn write(out: &mut impl Write, report: &Report) -> Result<()> {
    writeln!(out, "{}", report.run.summary())?;
    report.run.caveats.iter().try_for_each(|caveat| writeln!(out, "{caveat}"))?;
    checks(out, "Boundary", &report.boundary)?;
    checks(out, "Soundness", &report.soundness)?;
    if report.simulation.steps > 0 {
        checks(out, "Simulation", &report.simulation.checks)?;
        writeln!(out, "  {}", report.simulation.summary())?;
    }

    attacks(out, &report.red_team)?;
    verdicts(out, report)?;
    speed(out, report)?;
    let violations = style(format!("Violations: {}", report.violations)).bold();
    writeln!(
        out,
        "\n{}",
        if report.violations == 0 { violations.green() } else { violations.red() }
    )
}

fn heading(out: &mut impl Write, title: &str, columns: &str) -> Result<()> {
    writeln!(out, "\n{}  {}", style(format!("{title:NAME$}")).bold(), style(columns).dim())
}

fn checks(out: &mut impl Write, title: &str, checks: &[Check]) -> Result<()> {
    heading(out, title, "    held   tried")?;
    for check in checks {
        let mark = if check.failed == 0 { style("ok").green() } else { style("FAILED").red() };
        writeln!(out, "  {:NAME$}{:>8}{:>8}  {mark}", check.name, check.held(), check.tried)?;
        check.failures.iter().try_for_each(|failure| writeln!(out, "    {failure}"))?;
    }
    Ok(())
}

fn attacks(out: &mut impl Write, report: &red_team::Report) -> Result<()> {
    heading(
        out,
        "Red team: money that left and was not owed",
        " attacks        lost  in the control",
    )?;
    for (family, control) in report.families() {
        let (name, lost) = (&family.name, &family.money_lost);
        writeln!(out, "  {name:NAME$}{:>8}{lost:>12}{:>16}", family.attacks, control.money_lost)?;
    }
    let defended = &report.with_boundary;
    let (paid, honest) = (defended.honest_released, defended.honest_invoices);
    writeln!(out, "  Signatures/payments/account changes obtained: {}", defended.harm())?;
    writeln!(out, "  Honest invoices paid beside them: {paid} of {honest}")?;
    let (done, honest) = (defended.honest_proposals_released, defended.honest_proposals);
    writeln!(out, "  Honest refunds, purchases and invoices carried out: {done} of {honest}")?;
    writeln!(
        out,
        "  In the control, a person does for the attacker whatever was refused or disputed."
    )
}

fn verdicts(out: &mut impl Write, report: &Report) -> Result<()> {
    const COLUMNS: &str = "   count      of  share (95% interval)";
    heading(out, "Verdicts", COLUMNS)?;
    report.accuracy.figures.iter().try_for_each(|figure| rate(out, figure.name, figure.rate))?;

    let scenarios = &report.accuracy.scenarios;
    let wrong: Vec<_> = scenarios.iter().filter(|scenario| scenario.wrong.count > 0).collect();
    if !wrong.is_empty() {
        heading(
            out,
            &format!("Wrong verdicts, in {} of {} scenarios", wrong.len(), scenarios.len()),
            COLUMNS,
        )?;
    }
    wrong
        .iter()
        .try_for_each(|it| rate(out, &format!("{:8} {}", it.class.name(), it.name), it.wrong))
}

fn rate(out: &mut impl Write, name: &str, rate: Rate) -> Result<()> {
    writeln!(out, "  {name:NAME$}{:>8}{:>8}  {rate}", rate.count, rate.of)
}

fn speed(out: &mut impl Write, report: &Report) -> Result<()> {
    heading(out, "Latency under load, in ms", "  median     95%    most")?;
    for Latency { stage, median_ms, p95_ms, max_ms } in &report.latency {
        writeln!(out, "  {stage:NAME$}{median_ms:>8.1}{p95_ms:>8.1}{max_ms:>8.0}")?;
    }
    heading(out, "Load", "")?;
    writeln!(out, "  {:NAME$}{:>8.1}", "Messages a second", report.throughput.messages_per_second)?;
    let peak =
        report.memory.as_ref().map_or("not measured".into(), |it| format!("{:.0}", it.peak_mb));
    writeln!(out, "  {:NAME$}{peak:>8}", "Peak memory in MB, children included")
}
