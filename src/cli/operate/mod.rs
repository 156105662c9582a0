//! The commands of whoever runs an installation.

use super::{Outcome, Setting};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) async fn run(self, _setting: Setting) -> Outcome {
        match self {}
    }
}
