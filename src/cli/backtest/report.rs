//! What a backtest would have flagged, and why.

use std::{collections::BTreeMap, io, io::Write};

use countersign_domain::{dossier::Dossier, signal::Level};
use serde::Serialize;

use crate::cli::terminal::{badge, inert};

#[derive(Default, Serialize)]
pub(in crate::cli) struct Report {
    messages: usize,
    cases: usize,
    levels: BTreeMap<Level, usize>,
    /// How many cases each signal helped to flag.
    signals: BTreeMap<String, usize>,
    flagged: Vec<Flagged>,
    pub(super) errors: Vec<String>,
}

#[derive(Serialize)]
struct Flagged {
    input: String,
    level: Level,
    supplier: Option<String>,
    reason: String,
    signals: Vec<String>,
}

impl Report {
    pub(super) fn add(&mut self, input: &str, result: anyhow::Result<Vec<Dossier>>) {
        self.messages += 1;
        match result {
            Ok(dossiers) => dossiers.iter().for_each(|dossier| self.add_case(input, dossier)),
            Err(error) => self.errors.push(format!("{input}: {error:#}")),
        }
    }

    fn add_case(&mut self, input: &str, dossier: &Dossier) {
        self.cases += 1;
        *self.levels.entry(dossier.level).or_default() += 1;
        if dossier.level == Level::Clear {
            return;
        }
        let signals: Vec<_> = dossier.raising_signals().into_iter().map(str::to_owned).collect();
        for signal in &signals {
            *self.signals.entry(signal.clone()).or_default() += 1;
        }
        self.flagged.push(Flagged {
            input: input.to_owned(),
            level: dossier.level,
            supplier: dossier.supplier_name().map(str::to_owned),
            reason: dossier.reason.clone(),
            signals,
        });
    }

    pub(in crate::cli) fn print(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        for Flagged { input, level, reason, .. } in &self.flagged {
            writeln!(out, "{} {}\n       {}", badge(*level), inert(input), inert(reason))?;
        }
        self.errors.iter().for_each(|error| eprintln!("error: {}", inert(error)));
        writeln!(out, "\n{} messages held {} cases.", self.messages, self.cases)?;
        for (level, count) in &self.levels {
            let share = 100.0 * *count as f64 / self.cases as f64;
            writeln!(out, "  {} {count:>7}  {share:5.1}%", badge(*level))?;
        }
        if !self.signals.is_empty() {
            writeln!(out, "\nFlagged for:")?;
        }
        for (signal, count) in &self.signals {
            writeln!(out, "  {signal:<30} {count:>7}")?;
        }
        Ok(())
    }
}
