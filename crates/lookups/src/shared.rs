//! What every service's client is built from.

use std::{path::PathBuf, sync::Arc};

use countersign_outbound::Clients;

#[derive(Clone, Default)]
pub(crate) struct Shared {
    pub clients: Arc<Clients>,
    /// Where answers and budgets are kept between runs, if anywhere.
    pub folder: Option<PathBuf>,
}

impl Shared {
    /// For a part that keeps its own answers and budget.
    pub(crate) fn within(&self, part: &str) -> Self {
        Self { clients: Arc::clone(&self.clients), folder: self.path(part) }
    }

    pub(crate) fn keeping_nothing(&self) -> Self {
        Self { clients: Arc::clone(&self.clients), folder: None }
    }

    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name))
    }
}
