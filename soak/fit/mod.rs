//! `soak fit`: fits the extractor's weights to labelled invoices, and tries them on layouts that
//! the fit did not see.

mod descent;
mod examples;
mod outcome;
mod table;
#[cfg(test)]
mod tests;

use std::{fs, path::PathBuf};

use anyhow::Context;
use countersign_agents::extractor::scoring::{WEIGHTS, Weights};

use self::{examples::Example, outcome::Outcomes};

/// Fit the extractor's weights to labelled invoices, and compare them with the built-in ones
///
/// A third of the layouts are set aside, by the digest of their names. The weights are fitted to
/// the rest, and win only if they do better on those.
#[derive(clap::Args)]
pub(crate) struct Fit {
    /// Folders of invoices, each with a labels.jsonl
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Read scans too, with tesseract
    #[arg(long)]
    ocr: bool,
    /// Where to write the fitted weights if they win, such as
    /// agents/src/extractor/scoring/weights.toml
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
}

impl Fit {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut all = Vec::new();
        for folder in &self.folders {
            all.extend(examples::read(folder, self.ocr)?);
        }
        let (set_aside, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(Example::is_set_aside);
        anyhow::ensure!(
            !set_aside.is_empty() && !rest.is_empty(),
            "there are too few layouts to set some aside: label more invoices"
        );
        let fitted = descent::fit(&WEIGHTS, &rest);
        println!(
            "{:<10} {:<9} {:>6} {:>6} {:>9}",
            "Layouts", "Weights", "Right", "Wrong", "Left out"
        );
        compare("fitted to", &rest, &fitted);
        if !compare("set aside", &set_aside, &fitted) {
            println!(
                "The fitted weights do not win on the layouts set aside, so the built-in ones stay."
            );
        } else if let Some(file) = &self.write {
            fs::write(file, table::of(&fitted)?)
                .with_context(|| format!("could not write {}", file.display()))?;
            println!("The fitted weights win, and are in {}.", file.display());
        } else {
            println!("The fitted weights win. Give --write to keep them.");
        }
        Ok(())
    }
}

/// Prints how both sets of weights do, and says whether the fitted ones win.
fn compare(layouts: &str, examples: &[Example], fitted: &Weights) -> bool {
    let (before, after) = (Outcomes::of(examples, &WEIGHTS), Outcomes::of(examples, fitted));
    for (weights, Outcomes { right, wrong, left_out }) in [("built-in", before), ("fitted", after)]
    {
        println!("{layouts:<10} {weights:<9} {right:>6} {wrong:>6} {left_out:>9}");
    }
    after.beat(before)
}
