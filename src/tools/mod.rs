//! The I/O behind the tokens.

pub(crate) mod model;

mod documents;
mod outside;
mod records;

use std::time::Duration;

use countersign_agents::{
    evidence::Receipts,
    token::{Request, ToolError},
};
use countersign_lookups::Lookups;
use countersign_models::Model;

use crate::{esign::Drafts, fleet::Ledger, store::Store};

/// Opened once, at start-up. Only a granted token refers to them.
pub(crate) struct Resources {
    pub(crate) store: Store,
    pub(crate) lookups: Lookups,
    pub(crate) model: Option<Model>,
    pub(crate) esign: Option<Drafts>,
}

/// Serves one tool for the case whose ledger is given.
pub(crate) trait Serve<R: Request> {
    /// Whether the reply depends on anything beyond the case, so that a replay needs it kept.
    const RECORDED: bool = true;
    /// A slow look-up costs that check, never the case.
    const TIME_LIMIT: Duration = Duration::from_secs(15);

    fn serve(
        &self,
        request: &R,
        ledger: &Ledger,
        receipts: &mut Receipts,
    ) -> impl Future<Output = Reply<R>> + Send;

    /// Writes into the ledger what the dossier shows of a reply, whether it is live or replayed.
    fn enter(_request: &R, _reply: &R::Reply, _ledger: &Ledger) {}
}

type Reply<R> = Result<<R as Request>::Reply, ToolError>;
