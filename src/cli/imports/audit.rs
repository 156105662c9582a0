//! `vendors audit`: what in the supplier file deserves a look.

use std::{io, io::Write, process::ExitCode};

use crate::{
    cli::{
        Outcome,
        terminal::{inert, json_line},
    },
    supplier_audit::Audit,
};

pub(super) fn print(audit: &Audit, json: bool) -> Outcome {
    if json {
        json_line(audit)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut out = io::stdout();
    writeln!(out, "Suppliers: {}. Findings: {}.", audit.suppliers, audit.findings.len())?;
    for (concern, findings) in audit.by_concern() {
        writeln!(out, "\n{} ({}). {}", concern.heading(), findings.len(), concern.advice())?;
        for finding in findings {
            writeln!(
                out,
                "  {}",
                inert(&format!("{}: {}", finding.suppliers.join(", "), finding.text))
            )?;
        }
    }
    if !audit.not_checked.is_empty() {
        writeln!(out, "\nNot checked\n  {}", audit.not_checked.join("\n  "))?;
    }
    Ok(ExitCode::SUCCESS)
}
