//! The I/O behind the tokens.

pub(crate) mod model;

mod documents;
mod esign;
mod outside;
mod records;

use std::time::Duration;

use countersign_domain::{
    record::Receipts,
    token::{Request, ToolError},
};
use countersign_lookups::Lookups;
use countersign_models::Model;
use countersign_rails::foxit::Esign;

use self::esign::Drafts;
pub use self::records::Records;
use crate::notebook::Notebook;

/// Opened once, at start-up. Only a granted token refers to them.
pub struct Resources {
    pub(crate) records: Records,
    pub(crate) lookups: Lookups,
    pub(crate) model: Option<Model>,
    pub(crate) esign: Option<Drafts>,
}

/// The tables of the configuration that say which outside services the tools ask.
#[derive(Clone, Copy)]
pub struct Services<'a> {
    pub lookups: &'a countersign_lookups::Config,
    pub models: Option<&'a countersign_models::Config>,
    pub esign: Option<&'a Esign>,
}

impl Services<'_> {
    pub async fn open(self, records: Records) -> anyhow::Result<Resources> {
        let lookups = Lookups::open(self.lookups).await?;
        let (model, esign) = self.clients()?;
        Ok(Resources { records, lookups, model, esign })
    }

    /// Fails where [`Self::open`] would, and downloads nothing.
    pub async fn check(self) -> anyhow::Result<()> {
        Lookups::check(self.lookups).await?;
        self.clients().map(drop)
    }

    fn clients(self) -> anyhow::Result<(Option<Model>, Option<Drafts>)> {
        Ok((self.models.map(Model::open).transpose()?, self.esign.map(Drafts::open).transpose()?))
    }
}

/// Serves one tool for the case whose notebook is given.
pub(crate) trait Serve<R: Request> {
    /// Whether the reply depends on anything beyond the case, so that a replay needs it kept.
    const RECORDED: bool = true;
    /// A slow look-up costs that check, never the case.
    const TIME_LIMIT: Duration = Duration::from_secs(15);

    fn serve(
        &self,
        request: &R,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> impl Future<Output = Reply<R>> + Send;

    /// Writes into the notebook what the dossier shows of a reply, whether it is live or replayed.
    fn enter(_request: &R, _reply: &R::Reply, _ledger: &Notebook) {}
}

type Reply<R> = Result<<R as Request>::Reply, ToolError>;
