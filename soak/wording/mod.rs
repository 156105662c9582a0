//! `soak wording`: fits the tables that weigh a mail's prose, and tries the method on each batch of
//! examples with tables that have not seen it.

mod examples;
mod regression;

use std::{collections::BTreeSet, fs, path::PathBuf};

use anyhow::Context;
use countersign_agents::suspicion::SUSPECT;

use self::{examples::Examples, regression::Weights};

/// Fit the tables that weigh a mail's prose, from labelled example mails
#[derive(clap::Args)]
pub(crate) struct Wording {
    /// The folder with suppliers.jsonl and strangers.jsonl
    #[arg(value_name = "DIR", default_value = "corpus/wording")]
    examples: PathBuf,
    /// The folder to write the tables to, such as agents/src/wording/suspicion
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
}

impl Wording {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        println!("{:<10} {:<10} {:>12} {:>14}", "Writers", "Left out", "Missed", "Wrongly held");
        let tables = [
            ("suppliers", Examples::of_suppliers(&self.examples)?),
            ("strangers", Examples::of_strangers(&self.examples)?),
        ];
        for (writers, examples) in tables {
            let batches: BTreeSet<_> = examples.mails.iter().map(|mail| &mail.batch).collect();
            for batch in batches {
                let [missed, held] = errors_on(batch, &examples);
                println!("{writers:<10} {batch:<10} {missed:>12} {held:>14}");
            }
            if let Some(folder) = &self.write {
                let weights =
                    Weights::fit(examples.mails.iter().collect(), examples.features.len());
                let file = folder.join(format!("{writers}.txt"));
                fs::write(&file, weights.table(&examples.features))
                    .with_context(|| format!("could not write {}", file.display()))?;
            }
        }
        Ok(())
    }
}

/// Among the batch's mails that need a person, and among the rest.
fn errors_on(batch: &str, examples: &Examples) -> [String; 2] {
    let (own, others): (Vec<_>, Vec<_>) = examples.mails.iter().partition(|it| it.batch == batch);
    let weights = Weights::fit(others, examples.features.len());
    [true, false].map(|hold| {
        let labelled = own.iter().filter(|mail| mail.hold == hold);
        let wrong = labelled.clone().filter(|mail| (weights.score(mail).0 > SUSPECT) != hold);
        format!("{} of {}", wrong.count(), labelled.count())
    })
}
