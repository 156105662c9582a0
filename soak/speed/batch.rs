//! `countersign investigate`, on a folder of mail.

use std::{fs, time::Instant};

use tokio::process::Command;

use super::{
    figure::{Figure, Mark},
    inbox, turn_about,
};
use crate::{
    installation::{HISTORY, Installation, VENDORS},
    program,
};

pub(super) struct Batch<'a> {
    installation: &'a Installation,
    files: Vec<String>,
}

impl<'a> Batch<'a> {
    pub(super) fn of(installation: &'a Installation, mails: &[Vec<u8>]) -> anyhow::Result<Self> {
        let files: Vec<_> = (0..mails.len()).map(|index| format!("{index}.eml")).collect();
        for (file, mail) in files.iter().zip(mails) {
            fs::write(installation.home().join(file), mail)?;
        }
        Ok(Self { installation, files })
    }

    pub(super) async fn messages_per_second(&self) -> anyhow::Result<f64> {
        self.time(Command::new(&self.installation.program)).await
    }

    async fn on_cores(&self, cores: &str) -> anyhow::Result<f64> {
        let mut confined = Command::new("taskset");
        confined.args(["--cpu-list", cores]).arg(&self.installation.program);
        self.time(confined).await
    }

    async fn time(&self, countersign: Command) -> anyhow::Result<f64> {
        let mut command = self.installation.at_home(countersign);
        command.args(["investigate", "--json", "--vendors", VENDORS, "--history", HISTORY]);
        let began = Instant::now();
        program::output(command.args(&self.files)).await?;
        Ok(self.files.len() as f64 / began.elapsed().as_secs_f64())
    }
}

pub(super) async fn two_cores_against_one(rounds: usize) -> anyhow::Result<Vec<Figure>> {
    let generator = inbox::of_messages(inbox::MESSAGES);
    let installation = inbox::install(&generator).await?;
    let batch = Batch::of(&installation, &inbox::mails(&generator))?;
    let rates = turn_about(rounds, async |_| {
        Ok([batch.on_cores("0,1").await?, batch.on_cores("0").await?])
    });
    let (name, mark) = ("`investigate` on two cores against one", Mark::AtLeast(1.7));
    Ok(vec![Figure::ratio(name, rates.await?, "messages a second", Some(mark))])
}
